"""The scores of plasmid binnings against their truth."""

from binstore.metrics.clustering import harmonic_mean, ratio
from binstore.scoring.pairs import Pair, dissimilarity_scores
from binstore.store import Record, Session


def plasmid_scores(session: Session, settings: Record) -> dict[int, Record]:
    """Return the scores of each run in the table ``pair`` that has a truth."""
    pairs = session.rows("SELECT a, b, sample_id FROM pair WHERE b != 0 ORDER BY sample_id, a")
    scores = dissimilarity_scores(session, [Pair(*ids) for ids in pairs], settings)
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
