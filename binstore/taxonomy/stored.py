"""Keeping the part of a taxonomy that a dataset uses."""

from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path

from binstore.errors import BinstoreError, InputError, counted, examples, raise_all
from binstore.log import note, progress
from binstore.store import Session
from binstore.store.removal import forget_scores
from binstore.taxonomy.lineage import Lineage, Taxon, parse_lineage, taxid_of
lazy from binstore.taxonomy.ncbi import Taxonomy


def require_lineages(session: Session, dataset: str, dump: Path | None = None) -> None:
    """Store the lineage of every label of the dataset, and make the views of labels.sql.

    Without a dump, an id that was never looked up is refused: it cannot be told from an unknown
    one. With a dump, all ids are looked up afresh, so a dataset never mixes two releases.
    """
    session.script(__package__, "labels.sql", dataset=dataset)
    labels = session.column(
        "SELECT DISTINCT label FROM labelled_bin WHERE $afresh OR label NOT IN "
        "(SELECT label FROM taxon_in_use) ORDER BY label",
        afresh=dump is not None,
    )
    if not labels:
        return
    taxids = {label: taxid for label in labels if (taxid := taxid_of(label))}
    lineages = {label: parse_lineage(label) for label in labels if label not in taxids}
    _refuse(
        session,
        [label for label, lineage in lineages.items() if lineage is None],
        "neither a taxon id nor a lineage",
        "Give NCBI ids, or names with their ranks, as in 'd__Bacteria;p__Bacillota'.",
    )
    _store(session, dataset, {**lineages, **_look_up(session, taxids, dump)})


def _look_up(
    session: Session, taxids: Mapping[str, int], dump: Path | None
) -> Mapping[str, Lineage | None]:
    if not (dump and taxids):
        fix = "Give an NCBI dump to ingest or score as --taxonomy; only the part in use is kept."
        _refuse(session, taxids, "not looked up in any taxonomy", fix)
        return {}
    progress(f"reading the taxonomy {dump}")
    taxonomy = Taxonomy(dump, session.scratch)
    return {label: taxonomy.lineage(taxid) for label, taxid in taxids.items()}


def _refuse(session: Session, labels: Collection[str], fault: str, fix: str) -> None:
    """Report each file that holds any of the labels."""
    if not labels:
        return
    errors: list[BinstoreError] = []
    for path, held in session.rows(
        """SELECT source_path, list(DISTINCT label ORDER BY label) FROM labelled_bin
        WHERE label IN (SELECT unnest($labels)) GROUP BY ALL ORDER BY ALL""",
        labels=[*labels],
    ):
        cause = f"{counted(len(held), 'label')} {'is' if len(held) == 1 else 'are'} {fault}"
        errors.append(InputError(path, None, f"{cause}: {examples(held)}", fix))
    raise_all(errors)


def _store(session: Session, dataset: str, lineages: Mapping[str, Lineage | None]) -> None:
    """Replace the lineages, drop those out of use, and forget the scores that rest on old ones."""
    session.run("CREATE OR REPLACE TEMP TABLE looked_up AS FROM taxon_in_use LIMIT 0")
    as_dict = cache(Taxon._asdict)
    session.insert(
        "looked_up",
        [
            {"label": label, "lineage": lineage and [*map(as_dict, lineage)]}
            for label, lineage in lineages.items()
        ],
    )
    n_changed = session.value(
        """SELECT count(*) FROM looked_up JOIN taxon_in_use USING (label)
        WHERE looked_up.lineage IS DISTINCT FROM taxon_in_use.lineage"""
    )
    session.run(
        """DELETE FROM _store.taxon WHERE dataset = $dataset AND (
            label IN (SELECT label FROM looked_up)
            OR label NOT IN (SELECT label FROM labelled_bin));
        INSERT INTO _store.taxon SELECT $dataset, * FROM looked_up ORDER BY label""",
        dataset=dataset,
    )
    if n_changed:
        note(f"this taxonomy changes {counted(n_changed, 'lineage')}; {dataset} is scored again")
        binnings = "SELECT binning_id FROM _store.named_binning WHERE dataset = $dataset"
        forget_scores(session, session.column(binnings, dataset=dataset))
        session.run("DELETE FROM _store.ranking WHERE dataset = $dataset", dataset=dataset)
