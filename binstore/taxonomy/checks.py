"""What can be wrong with taxonomic labels that have a lineage, and what is worth a word."""

from binstore.errors import BinstoreError, InputError, counted, examples, raise_all
from binstore.log import note
from binstore.store import Session


def check_labels(session: Session, kind: str, after: int) -> None:
    """Check the dataset of ``require_lineages``. Binnings with ids above ``after`` are new."""
    if kind == "taxon":
        raise_all(_several_taxa(session, after) or _mixed_naming(session))
    raise_all(_truths_without_taxa(session, kind))
    for path, labels, n_contigs in session.rows(
        """SELECT source_path, list(DISTINCT label ORDER BY label), count(*)
        FROM unknown_bin JOIN _store.membership USING (binning_id, bin_id)
        WHERE binning_id > $after GROUP BY ALL ORDER BY ALL""",
        after=after,
    ):
        note(
            f"{path}: the taxonomy lacks {counted(len(labels), 'id')} ({examples(labels)}), "
            f"which leaves {counted(n_contigs, 'contig')} without a taxon"
        )
    for path, rank, n_labelled, n_contigs in session.rows(
        """SELECT source_path, label_rank, n_labelled, n_contigs
        FROM _store.binning
        JOIN (
            SELECT binning_id, rank AS label_rank, count(DISTINCT contig_id) AS n_labelled
            FROM ancestor JOIN _store.membership USING (binning_id, bin_id)
            WHERE $is_genome AND binning_id > $after GROUP BY ALL
        ) USING (binning_id, label_rank)
        JOIN (SELECT sample_id, count(*) AS n_contigs FROM _store.contig GROUP BY ALL)
            USING (sample_id)
        ORDER BY binning_id""",
        after=after,
        is_genome=kind == "genome",
    ):
        note(
            f"{path}: {n_labelled:,} of {counted(n_contigs, 'contig')} "
            f"({n_labelled / n_contigs:.1%}) have a {rank}, and only they are scored"
        )


def _several_taxa(session: Session, after: int) -> list[BinstoreError]:
    """Such a contig would count twice for the ancestors that its taxa share."""
    fix = "Give each contig one taxon, such as the lowest common ancestor of its hits."
    return [
        InputError(path, None, f"{counted(n, 'contig')} with several taxa: {examples(names)}", fix)
        for path, n, names in session.rows(
            """SELECT source_path, count(*), min(contig, 4)
            FROM (
                SELECT DISTINCT binning_id, contig_id FROM _store.membership
                WHERE binning_id > $after AND NOT is_first
                    AND binning_id IN (SELECT binning_id FROM labelled_bin)
            )
            JOIN _store.binning USING (binning_id) JOIN _store.contig USING (contig_id)
            GROUP BY ALL ORDER BY ALL""",
            after=after,
        )
    ]


def _mixed_naming(session: Session) -> list[BinstoreError]:
    """An id never equals a name, so every such assignment would count as wrong."""
    ways = session.rows(
        """SELECT lineage[1].taxid IS NULL, arg_max((source_path, label), (binning_id, bin_id))
        FROM labelled_bin JOIN taxon_in_use USING (label)
        WHERE len(lineage) > 0 GROUP BY ALL ORDER BY ALL"""
    )
    if len(ways) < 2:
        return []
    (id_path, taxid), (name_path, lineage) = (example for _, example in ways)
    cause = f"it has lineages such as {lineage[:80]!r}, but {id_path} has ids such as {taxid!r}"
    fix = "Name taxa one way throughout a dataset: names change between taxonomies and releases."
    return [InputError(name_path, None, cause, fix)]


def _truths_without_taxa(session: Session, kind: str) -> list[BinstoreError]:
    errors: list[BinstoreError] = []
    for path, rank, ranks in session.rows(
        """SELECT source_path, label_rank, ranks
        FROM _store.binning
        SEMI JOIN (FROM labelled_bin WHERE role = 'truth') USING (binning_id)
        LEFT JOIN (
            SELECT binning_id, list(rank ORDER BY depth, rank) AS ranks
            FROM (SELECT DISTINCT binning_id, rank, depth FROM ancestor WHERE binning_id IN (
                SELECT binning_id FROM labelled_bin WHERE role = 'truth'))
            GROUP BY ALL
        ) USING (binning_id)
        ORDER BY binning_id"""
    ):
        if not ranks and (rank or kind == "taxon"):
            fix = "Check that it classifies any contig, and that its ids are of this taxonomy."
            errors.append(InputError(path, None, "no contig of this truth has a known taxon", fix))
        elif rank and rank not in ranks:
            fix = f"Choose from: {examples(ranks, 12)}."
            errors.append(InputError(path, None, f"no label reaches the rank {rank!r}", fix))
    return errors
