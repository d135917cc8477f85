"""The scores of taxonomic binnings, and truths whose genomes are taxa."""

from collections import defaultdict
from importlib.resources import files

from binstore.metrics import clustering
from binstore.metrics.cami import Matches, Scores, cami_scores
from binstore.metrics.unifrac import Clade, unifrac
from binstore.scoring.contingency import count_cells, refer_to_bins
from binstore.store import Record, Session
from binstore.taxonomy.stored import require_lineages


def score_taxa(session: Session, settings: Record) -> None:
    """Score the runs in the table ``pair`` at every rank that their truth has."""
    require_lineages(session, settings["dataset"])
    refer_to_bins(session)
    count_cells(session, settings["min_length"])
    session.script(__package__, "taxon_cells.sql", **settings)
    n_unknown = dict(
        session.rows(
            """SELECT a, sum(n_seq) FROM cell
            SEMI JOIN unknown_bin ON (binning_id, bin_id) = (a, bin_a) GROUP BY a"""
        )
    )
    rows: dict[tuple[int, str], Record] = defaultdict(dict)
    query = files(__package__).joinpath("taxon_counts.sql").read_text("utf-8")
    for unit in ("bp", "seq"):
        ranks = session.records(query.format(unit=unit))
        clades: dict[int, list[Clade]] = defaultdict(list)
        for counts in ranks:
            counts["clades"] = [Clade(*clade) for clade in counts["clades"]]
            clades[counts["a"]] += counts["clades"]
        distances = {a: unifrac(tree) for a, tree in clades.items()}
        for counts in ranks:
            a, rank = counts["a"], counts["rank"]
            found = _at_rank(counts) | {"unifrac": distances[a]}
            rows[a, rank] |= {f"{name}_{unit}": value for name, value in found.items()}
            rows[a, rank] |= {"binning_id": a, "rank": rank, "depth": counts["depth"]}
            rows[a, rank] |= {"n_bins": len(counts["bin_sizes"]), "n_unknown": n_unknown.get(a, 0)}
    scoring = {"scoring": settings["scoring"]}
    session.insert("_store.taxon_score", [scoring | row for row in rows.values()])
    session.run(
        """INSERT INTO _store.score (scoring, binning_id, n_bins)
        SELECT $scoring, a, count(DISTINCT bin_a) FROM pair LEFT JOIN cell USING (a) GROUP BY a""",
        **settings,
    )


def _at_rank(counts: Record) -> Scores:
    bins = Matches(counts["bin_shared"], counts["bin_sizes"])
    taxa = Matches([c.correct for c in counts["clades"]], [c.true for c in counts["clades"]])
    table = clustering.Contingency(counts["cells"], bins.sizes, counts["true_totals"])
    pairs = clustering.count_pairs(table)
    return cami_scores(bins, bins, taxa) | {
        "binned": clustering.ratio(sum(bins.sizes), sum(taxa.sizes)),
        "rand": clustering.rand_index(pairs),
        "ari": clustering.adjusted_rand_index(pairs),
    }


def refer_to_truth(session: Session, settings: Record) -> None:
    """Do as ``refer_to_bins``, but make genomes of taxa where a truth or the scoring has a rank."""
    refer_to_bins(session)
    if lift_truths(session, settings["dataset"], settings["truth_rank"]):
        session.script(__package__, "taxon_reference.sql")


def lift_truths(session: Session, dataset: str, truth_rank: str | None) -> bool:
    """Fill the table ``lifted_genome`` for a dataset, unless its truths stand as they are."""
    is_lifted = session.value(
        """SELECT bool_or(coalesce($rank, label_rank) IS NOT NULL) FROM _store.named_binning
        WHERE dataset = $dataset AND kind = 'genome' AND role = 'truth'""",
        dataset=dataset,
        rank=truth_rank,
    )
    if is_lifted:
        require_lineages(session, dataset)
        session.script(__package__, "taxon_genomes.sql", dataset=dataset, rank=truth_rank)
    return bool(is_lifted)


def known_genomes(session: Session, dataset: str | None, truth_rank: str | None) -> set[str]:
    """Collect the names of the true genomes, which at a rank are those of their taxa."""
    known: set[str] = set()
    for name, bins in session.rows(
        """SELECT dataset, list(DISTINCT bin)
        FROM _store.bin JOIN _store.named_binning USING (binning_id)
        WHERE role = 'truth' AND kind != 'taxon' AND coalesce(dataset = $dataset, true)
        GROUP BY dataset""",
        dataset=dataset,
    ):
        is_lifted = lift_truths(session, name, truth_rank)
        known.update(session.column("SELECT genome FROM lifted_genome") if is_lifted else bins)
    return known
