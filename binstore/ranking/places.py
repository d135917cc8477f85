"""From values on samples, genomes or datasets to places, with intervals and tests."""

from collections.abc import Callable, Sequence
from math import isfinite
from typing import NamedTuple

import numpy as np

from binstore.metrics import resampling
from binstore.metrics.arrays import Array
from binstore.metrics.catalog import RANK_SUM, RANK_SUM_OF, RANKING_METRICS
from binstore.metrics.differences import Differences, differences_of_means
from binstore.metrics.resampling import places
from binstore.store import Record

MAX_TESTED = 200
"""Only so many of the best runs get intervals and tests, whose cost is quadratic."""


class Evidence(NamedTuple):
    """How the merits of some competitors vary, and how their differences do."""

    units: str
    resampled: Array
    differences: Differences


class Placed(NamedTuple):
    order: Array
    """The competitors, best first."""
    rows: list[Record]
    """Their places, scores, intervals and ties, in that order."""
    differences: Differences | None


def parts_of(metric: str) -> Sequence[str]:
    return RANK_SUM_OF if metric == RANK_SUM.metric else [metric]


def sign_of(metric: str) -> int:
    return 1 if RANKING_METRICS[metric].better == "higher" else -1


def merit_of(metric: str, values: Callable[[str], Array]) -> Array:
    """Turn a metric's values so that higher is better. The rank sum is made of four others'."""
    if metric != RANK_SUM.metric:
        return turned(metric, values(metric))
    parts = [values(part) for part in RANK_SUM_OF]
    each = [np.where(np.isnan(v), len(v) - 1, places(np.nan_to_num(v, nan=-1))) for v in parts]
    return -np.asarray(sum(each), dtype=float)


def turned(metric: str, values: Array) -> Array:
    """Make higher better, and fill each gap with the worst value that is possible."""
    known = RANKING_METRICS[metric]
    worst = known.minimum if known.better == "higher" else known.maximum or np.inf
    return sign_of(metric) * np.where(np.isnan(values), worst, values)


def evidence_of_means(units: str, merit: Array) -> Evidence | None:
    """Draw the columns of the merit, if there are several."""
    n_units = merit.shape[1]
    if n_units < 2:
        return None
    resampled = np.hstack([merit @ w / n_units for w in resampling.resample_weights(n_units)])
    return Evidence(units, resampled, differences_of_means(merit))


def place(
    metric: str, names: Sequence[str], merit: Array, evidence: Callable[[Array], Evidence | None]
) -> Placed:
    """Rank competitors by the mean of their row. ``evidence`` is asked about the best of them."""
    mean, sign = merit.mean(axis=1), sign_of(metric)
    rank = ranks(merit)
    order = np.argsort(rank, kind="stable")
    with np.errstate(invalid="ignore"):
        spread = merit.std(axis=1, ddof=1) if merit.shape[1] > 1 else np.full(len(names), np.nan)
    rows = [
        {"rank": int(rank[n]), "entry": names[n], "metric": metric}
        | {"score": number(sign * mean[n]), "score_sd": number(spread[n])}
        | dict.fromkeys(["score_low", "score_high", "rank_low", "rank_high"])
        | dict.fromkeys(["tier", "tied_with", "resampled"])
        for n in order
    ]
    tested = order[np.isfinite(mean[order])][:MAX_TESTED]
    found = evidence(tested) if len(tested) else None
    if found:
        _add_certainty(rows[: len(tested)], found, sign)
    return Placed(order, rows, found.differences if found else None)


def ranks(merit: Array) -> Array:
    return places(merit.mean(axis=1, keepdims=True))[:, 0] + 1


def _add_certainty(rows: list[Record], evidence: Evidence, sign: int) -> None:
    scores, own_ranks = (np.array([row[name] for row in rows]) for name in ("score", "rank"))
    score_ends = resampling.interval(scores, (sign * evidence.resampled).round(12))
    rank_ends = resampling.interval(own_ranks, places(evidence.resampled) + 1.0)
    tied = _ties(evidence.differences, len(rows))
    tier, last = 0, -1
    for n, row in enumerate(rows):
        if n > last and (n == 0 or row["rank"] != rows[n - 1]["rank"]):
            tier, last = tier + 1, int(np.flatnonzero(tied[n]).max(initial=n))
        row["score_low"], row["score_high"] = (number(end[n]) for end in score_ends)
        row["rank_low"], row["rank_high"] = (int(end[n]) for end in rank_ends)
        row["tied_with"] = [rows[other]["entry"] for other in np.flatnonzero(tied[n])]
        row["tier"], row["resampled"] = tier, evidence.units


def _ties(differences: Differences, n_runs: int) -> Array:
    """Mark the pairs of runs, which come best first, that the tests cannot tell apart."""
    pairs = np.triu_indices(n_runs, 1)
    tied, is_close = np.zeros((2, n_runs, n_runs), dtype=bool)
    tied[pairs] = differences.are_tied()
    is_close[pairs] = differences.p() >= resampling.LEVEL
    # To be first, a run must win every one of its tests, so these need no correction.
    is_clear_leader = np.logical_and.accumulate(~is_close.any(axis=1))
    tied[is_clear_leader] = False
    return tied | tied.T


def number(value: float) -> float | None:
    return float(value) + 0.0 if isfinite(value) else None  # Adding 0.0 turns -0.0 into 0.0.
