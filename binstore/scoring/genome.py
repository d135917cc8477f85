"""The scores of genome binnings, from the matches of bins and genomes."""

from collections import defaultdict
from collections.abc import Sequence
from importlib.resources import files

from binstore.metrics import clustering
from binstore.metrics.cami import Matches, Scores, cami_scores, mean_and_sem
from binstore.metrics.clustering import Contingency, harmonic_mean, ratio
from binstore.store import Record, Session


def genome_scores(session: Session, settings: Record) -> dict[int, Record]:
    """Return the scores of each run in the table ``pair`` that has a truth."""
    scores: dict[int, Record] = defaultdict(dict)
    query = files(__package__).joinpath("genome_counts.sql").read_text("utf-8")
    for unit in ("bp", "seq"):
        cells = _cells(session, unit)
        for counts in session.stream(query.format(unit=unit)):
            totals = _lists(counts, "bin_totals", "genome_totals")
            table = Contingency(cells.get(counts["a"], []), *totals)
            pairs = clustering.count_pairs(table)
            found = _clustering(counts, table, pairs) | _cami(counts)
            scores[counts["a"]] |= {f"{name}_{unit}": value for name, value in found.items()}
            if unit == "seq":
                scores[counts["a"]] |= {f"pairs_{name}": n for name, n in pairs._asdict().items()}
    for binning_id, n_high, n_medium in session.rows(
        """SELECT a,
            count(DISTINCT genome_id) FILTER (quality = 'high'),
            count(DISTINCT genome_id) FILTER (quality IN ('high', 'medium'))
        FROM pair LEFT JOIN bin_match USING (a) WHERE b != 0 GROUP BY a"""
    ):
        scores[binning_id] |= {"high_quality_genomes": n_high, "medium_quality_genomes": n_medium}
    return scores


def _cells(session: Session, unit: str) -> dict[int, Sequence[int]]:
    """Fetch each run's cells as an array, since there may be millions."""
    found = session.arrays(
        f"SELECT a, list(shared_{unit}) AS cells FROM overlap WHERE shared_{unit} > 0 GROUP BY a"
    )
    return dict(zip(found["a"].tolist(), found["cells"], strict=True))


def _lists(counts: Record, *names: str) -> list[list[int]]:
    return [counts[name] or [] for name in names]


def _clustering(counts: Record, table: Contingency, pairs: clustering.Pairs) -> Scores:
    total = sum(table.bin_totals)
    precision = ratio(counts["largest_of_bins"], total)
    recall = ratio(counts["largest_of_genomes"], total)
    run_size = counts["run_size"]
    return {
        "precision": precision,
        "recall": recall,
        "f1": harmonic_mean(precision, recall),
        "rand": clustering.rand_index(pairs),
        "ari": clustering.adjusted_rand_index(pairs),
        "nmi": clustering.normalized_mutual_information(table),
        "binned": ratio(counts["binned"] or 0, counts["truth_size"]),
        "unlabelled": run_size and ratio(run_size - total, run_size),
    }


def _cami(counts: Record) -> Scores:
    bins, kept_bins, genomes = (
        Matches(*_lists(counts, f"{side}_shared", f"{side}_sizes"))
        for side in ("bin", "kept", "genome")
    )
    scores = cami_scores(bins, kept_bins, genomes)
    leading_no_bin = [0.0] * (len(genomes.sizes) - (counts["n_leading"] or 0))
    scores |= mean_and_sem(
        "cami1_completeness", (counts["bin_completeness"] or []) + leading_no_bin
    )
    return scores | {"cami1_f1": harmonic_mean(scores["avg_purity"], scores["cami1_completeness"])}
