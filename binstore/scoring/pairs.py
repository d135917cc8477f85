"""The dissimilarity of each pair of binnings in the table ``pair``, on all cores."""

import json
import time
from collections.abc import Iterator
from dataclasses import fields
from itertools import chain
from shlex import quote
from typing import Any

from binstore.errors import counted
from binstore.log import note, progress
from binstore.metrics.dissimilarity import Overlap, Score, placed_copies, score_overlap
from binstore.metrics.matching import Repeat
from binstore.store import Record, Session

SCORE_COLUMNS = [field.name for field in fields(Score)]
# Worker processes take half a second to start, so easy pairs are solved here for a while first.
_SECONDS_ALONE = 1.0
_BUDGET_ALONE = 0.5

Row = tuple[Any, ...]
"""A row of pairs.sql."""
Solved = tuple[Record, list[list[int | None]]]


def store_dissimilarities(session: Session, settings: Record, budget: float) -> list[Record]:
    """Store a comparison and its matching for each pair, in place of earlier ones; return them."""
    n_pairs = session.value("SELECT count(*) FROM pair WHERE b != 0")
    n_cores = session.value("SELECT current_setting('threads')")
    result = session.script(__package__, "pairs.sql", **settings)
    comparisons, copies = [], []
    for comparison, own in _solve_all(iter(result.fetchone, None), settings, budget, n_cores):
        comparisons.append(comparison | {"scoring": settings["scoring"], "budget": budget})
        copies += own
        progress(f"comparing {settings['dataset']}: {len(comparisons):,} of {n_pairs:,} pairs")
    for table in ("comparison", "repeat_copy"):
        session.run(
            f"""DELETE FROM _store.{table} USING pair
            WHERE scoring = $scoring AND binning_a = a AND binning_b = b""",
            **settings,
        )
    session.insert("_store.comparison", comparisons)
    session.run(
        """INSERT INTO _store.repeat_copy
        SELECT $scoring, c[1], c[2], c[3], c[4], c[5]
        FROM (SELECT unnest($copies::JSON::INTEGER[][]) AS c)""",
        copies=json.dumps(copies),
        **settings,
    )
    _note_unproven(comparisons, settings, budget)
    return comparisons


def _solve_all(
    rows: Iterator[Row], settings: Record, budget: float, n_cores: int
) -> Iterator[Solved]:
    """Solve the pairs in order. The clock decides where a pair is solved, never its result."""
    alpha, deadline = settings["alpha"], time.monotonic() + _SECONDS_ALONE
    for row in rows:
        solved = _solve(row, alpha, min(budget, _BUDGET_ALONE))
        is_final = budget <= _BUDGET_ALONE or solved[0]["proven"]
        if is_final and time.monotonic() < deadline:
            yield solved
            continue
        from joblib import Parallel, delayed

        jobs = (delayed(_solve)(row, alpha, budget) for row in chain([row], rows))
        yield from Parallel(n_cores, return_as="generator")(jobs)


def _solve(row: Row, alpha: float, budget: float) -> Solved:
    a, b, has_lengths, cells, shared, *weights = row
    repeats = [Repeat(length, tuple(bins_a), tuple(bins_b)) for _, length, bins_a, bins_b in shared]
    overlap = Overlap({(bin_a, bin_b): size for bin_a, bin_b, size in cells}, repeats, *weights)
    score, matched = score_overlap(overlap, alpha, budget)
    comparison = vars(score) | {"divisor": overlap.divisor}
    copies = [
        [a, b, contig_id, *bins]
        for (contig_id, *_), repeat, pairs in zip(shared, repeats, matched, strict=True)
        for bins in placed_copies(repeat, pairs)
    ]
    known = comparison if has_lengths else dict.fromkeys(comparison)
    return {"binning_a": a, "binning_b": b} | known, copies


def _note_unproven(comparisons: list[Record], settings: Record, budget: float) -> None:
    if gaps := [
        c["dissimilarity"] - c["dissimilarity_lower"] for c in comparisons if c["proven"] is False
    ]:
        scoring = (
            "" if settings["scoring"] == "default" else f" --scoring {quote(settings['scoring'])}"
        )
        note(
            f"{settings['dataset']}: the dissimilarity of {counted(len(gaps), 'pair')} is unproven "
            f"and may be up to {max(gaps):.2g} too high. "
            f"To search for longer: binstore compare --budget {10 * max(budget, 1):g}{scoring}"
        )
