"""Ranking the runs of one dataset and scoring."""

from collections.abc import Callable, Sequence
from math import isfinite

import numpy as np

from binstore.metrics import resampling
from binstore.metrics.catalog import METRICS, RANK_SUM, RANK_SUM_OF
from binstore.metrics.resampling import Floats, places
from binstore.ranking.by_genome import GenomeTerms
from binstore.store import Record, Session

MAX_TESTED = 200
"""Only so many of the best runs get intervals and tests, whose cost is quadratic."""


def rank_runs(session: Session, board: Record, metric: str) -> list[Record]:
    """Return rows of the ranking table. A board is a dataset, its kind, a scoring and a rank."""
    parts = RANK_SUM_OF if metric == RANK_SUM else [metric]
    runs, values = _values(session, board, parts)
    if not runs:
        return []
    merit = _merit(metric, values)
    if np.isnan(values).all():  # There is nothing to rank by, not even a worst value.
        merit[:] = -np.inf
    mean = merit.mean(axis=1)
    place = places(mean[:, None])[:, 0]
    order = np.argsort(place, kind="stable")
    sign = _sign(metric)
    with np.errstate(invalid="ignore"):
        spread = merit.std(axis=1, ddof=1) if merit.shape[1] > 1 else np.full(len(runs), np.nan)
    rows = [
        {name: board[name] for name in ("dataset", "scoring", "taxon_rank")}
        | {"rank": int(place[n]) + 1, "run": runs[n], "metric": metric}
        | {"score": _number(sign * mean[n]), "score_sd": _number(spread[n])}
        | dict.fromkeys(["score_low", "score_high", "rank_low", "rank_high"])
        | dict.fromkeys(["tier", "tied_with", "resampled"])
        for n in order
    ]
    tested = order[np.isfinite(mean[order])][:MAX_TESTED]
    if len(tested) and merit.shape[1] > 1:
        n_samples = merit.shape[1]
        _add_certainty(rows, "samples", n_samples, lambda w: merit[tested] @ w / n_samples)
    elif len(tested) and board["kind"] == "genome":
        _add_certainty_by_genome(session, board, rows[: len(tested)], parts)
    return rows


def _values(
    session: Session, board: Record, metrics: Sequence[str]
) -> tuple[list[str], list[Floats]]:
    """Return the runs, and for each metric a matrix of runs by samples, with NaN for a gap."""
    runs = session.column(
        """SELECT DISTINCT run FROM _store.named_binning
        WHERE dataset = $dataset AND role = 'run' AND truth_id IS NOT NULL ORDER BY run""",
        **board,
    )
    # To find no plasmid where there is none has no F1, yet is the right answer.
    numbers = ", ".join(
        f"coalesce({name}, if(dissimilarity = 0, 1, NULL))" if name.startswith("plasmid_") else name
        for name in metrics
    )
    found = session.rows(
        f"""SELECT run, dense_rank() OVER (ORDER BY sample) - 1, {numbers}
        FROM _store.ranked_score
        WHERE dataset = $dataset AND scoring = $scoring
            AND taxon_rank IS NOT DISTINCT FROM $taxon_rank
            AND coalesce({numbers}) IS NOT NULL""",
        **board,
    )
    row_of = {run: n for n, run in enumerate(runs)}
    n_lost = session.value(
        """SELECT count(*) FROM _store.ranked_sample
        WHERE all_failed AND dataset = $dataset AND taxon_rank IS NOT DISTINCT FROM $taxon_rank""",
        **board,
    )
    n_samples = len({row[1] for row in found}) + n_lost
    values = np.full((len(runs), max(n_samples, 1), len(metrics)), np.nan)
    for run, column, *own in found:
        values[row_of[run], column] = own
    return runs, [values[:, :, n] for n in range(len(metrics))]


def _sign(metric: str) -> int:
    return 1 if metric != RANK_SUM and METRICS[metric].better == "higher" else -1


def _merit(metric: str, values: Sequence[Floats]) -> Floats:
    """Turn values so that higher is better, and fill each gap with the worst that is possible."""
    if metric == RANK_SUM:
        last = len(values[0]) - 1
        each = [np.where(np.isnan(v), last, places(np.nan_to_num(v, nan=-1))) for v in values]
        return -np.asarray(sum(each), dtype=float)
    known = METRICS[metric]
    worst = known.minimum if known.better == "higher" else known.maximum or np.inf
    return _sign(metric) * np.where(np.isnan(values[0]), worst, values[0])


def _add_certainty_by_genome(
    session: Session, board: Record, rows: list[Record], parts: Sequence[str]
) -> None:
    binnings = dict(
        session.rows(
            """SELECT run, arg_min(binning_id, (failed, sample)) FROM _store.named_binning
            SEMI JOIN (FROM _store.score WHERE scoring = $scoring) USING (binning_id)
            WHERE dataset = $dataset AND truth_id IS NOT NULL GROUP BY run""",
            **board,
        )
    )
    terms = GenomeTerms(session, board["scoring"], [binnings.get(row["run"]) for row in rows])

    def merit(weights: Floats) -> Floats:
        values = [terms.score(part, weights) for part in parts]
        return _merit(rows[0]["metric"], [value for value in values if value is not None])

    if len(terms) > 1 and terms.score(parts[0], np.ones((len(terms), 1))) is not None:
        _add_certainty(rows, "genomes", len(terms), merit)


def _add_certainty(
    rows: list[Record], units: str, n_units: int, merit: Callable[[Floats], Floats]
) -> None:
    """Add intervals and ties to the first rows, given their merit under weights for the units."""
    resampled = np.hstack([merit(weights) for weights in resampling.resample_weights(n_units)])
    rows = rows[: len(resampled)]
    sign = _sign(rows[0]["metric"])
    scores = np.array([sign * row["score"] for row in rows])
    score_ends = resampling.interval((sign * resampled).round(12))
    rank_ends = resampling.interval(places(resampled) + 1.0)
    tied = resampling.indistinguishable(scores, resampled, n_units)
    tier, last = 0, -1
    for n, row in enumerate(rows):
        if n > last and (n == 0 or row["rank"] != rows[n - 1]["rank"]):
            tier, last = tier + 1, int(np.flatnonzero(tied[n]).max(initial=n))
        row["score_low"], row["score_high"] = (_number(end[n]) for end in score_ends)
        row["rank_low"], row["rank_high"] = (int(end[n]) for end in rank_ends)
        row["tied_with"] = [rows[other]["run"] for other in np.flatnonzero(tied[n])]
        row["tier"], row["resampled"] = tier, units


def _number(value: float) -> float | None:
    return float(value) + 0.0 if isfinite(value) else None  # Adding 0.0 turns -0.0 into 0.0.
