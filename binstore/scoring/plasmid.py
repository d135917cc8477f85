"""The scores of plasmid binnings against their truth."""

from binstore.metrics.clustering import harmonic_mean, ratio
from binstore.metrics.matching import DEFAULT_BUDGET
from binstore.scoring.pairs import SCORE_COLUMNS, store_dissimilarities
from binstore.store import Record, Session


def plasmid_scores(session: Session, settings: Record) -> dict[int, Record]:
    """Return the scores of each run in the table ``pair`` that has a truth."""
    scores = {
        comparison["binning_a"]: {name: comparison[name] for name in SCORE_COLUMNS}
        for comparison in store_dissimilarities(session, settings, DEFAULT_BUDGET)
    }
    for unit in ("bp", "seq"):
        sums = f"a, coalesce(sum(largest_{unit}), 0) AS best, sum(size_{unit}) AS size"
        for binning_id, *counts in session.rows(
            f"""SELECT a, bins.best, bins.size, plasmids.best, plasmids.size FROM pair
            LEFT JOIN (SELECT {sums} FROM bin_match GROUP BY a) AS bins USING (a)
            LEFT JOIN (SELECT {sums} FROM genome_match GROUP BY a) AS plasmids USING (a)
            WHERE b != 0"""
        ):
            precision, recall = ratio(*counts[:2]), ratio(*counts[2:])
            scores[binning_id] |= {
                f"plasmid_precision_{unit}": precision,
                f"plasmid_recall_{unit}": recall,
                f"plasmid_f1_{unit}": harmonic_mean(precision, recall),
            }
    return scores
