"""The record of a filtered run: every round, and each bin's histogram before and after."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from math import ceil, floor

import numpy as np

from binstore.errors import BinstoreError
from binstore.metrics.mad import STATISTICS, Floats, Ordered, Round, in_order
from binstore.store import Session

N_BARS = 30
_BAR_COLUMNS = ("round", "bar_low", "bar_high", "n_before", "n_after")


@dataclass
class History:
    """The rounds of one binning, the bin that each is listed under, and the bins' histograms."""

    rounds: Sequence[Round]
    bin_of_round: dict[int, str]
    bars: list[tuple[int, float, float, int, int]] = field(default_factory=list)

    def add_histogram(
        self, place: int, sorted_before: Ordered, after: list[float] | Floats
    ) -> None:
        """Count a bin's values, in bars around the cut of its round at the given place."""
        low, width, n_bars = _bar_layout(sorted_before, self.rounds[place].limits)
        sorted_after = in_order(after)
        n_below = n_below_after = 0
        bar = -1
        while n_below < len(sorted_before):  # Leap from one bar with values to the next.
            # Rounding may put a value one bar too high here, so the leap stops short.
            bar = max(bar + 1, int(min((sorted_before[n_below] - low) / width, n_bars)) - 1)
            if bar < n_bars - 1 and sorted_before[n_below] >= low + (bar + 1) * width:
                continue
            start, end = low + bar * width, low + (bar + 1) * width
            limit = end if bar < n_bars - 1 else np.inf
            n_up_to = bisect_left(sorted_before, limit, n_below)
            n_up_to_after = bisect_left(sorted_after, limit, n_below_after)
            self.bars.append((place, start, end, n_up_to - n_below, n_up_to_after - n_below_after))
            n_below, n_below_after = n_up_to, n_up_to_after

    def store(self, session: Session, binning_id: int, variable: str) -> None:
        store_histories(session, {binning_id: self}, variable)


def store_histories(session: Session, histories: Mapping[int, History], variable: str) -> None:
    """Store the history of each binning, given by its key, in place of an earlier one."""
    rounds = (
        (binning_id, place, each.parent, *each.statistics())
        for binning_id, history in histories.items()
        for place, each in enumerate(history.rounds)
    )
    labels = (
        (history.bin_of_round.get(place), each.stop and each.stop.value)
        for history in histories.values()
        for place, each in enumerate(history.rounds)
    )
    bars = ((binning_id, *bar) for binning_id, own in histories.items() for bar in own.bars)
    tables = {
        "new_round": _columns(("binning_id", "round", "parent_round", *STATISTICS), rounds, float)
        | _columns(("bin", "stop"), labels, object),
        "new_bar": _columns(("binning_id", *_BAR_COLUMNS), bars, float),
    }
    for name, columns in tables.items():
        session.connection.register(name, columns)
    session.script(__package__, "history.sql", binning_ids=[*histories], variable=variable)
    for name in tables:
        session.connection.unregister(name)


def _columns(
    names: Sequence[str], rows: Iterable[tuple[object, ...]], kind: type
) -> dict[str, Floats]:
    """Turn rows into arrays, which DuckDB reads in place. None becomes NaN, and then NULL."""
    table: Floats = np.fromiter(chain.from_iterable(rows), kind).reshape(-1, len(names))
    return dict(zip(names, np.ascontiguousarray(table.T), strict=True))


def _bar_layout(ordered: Ordered, limits: tuple[float, float] | None) -> tuple[float, float, int]:
    """Return where the first bar starts, the width of a bar, and the number of bars.

    They span the values, but not so far beyond the cut that an extreme one flattens the rest.
    """
    low, high = float(ordered[0]), float(ordered[-1])
    if limits:
        margin = 2 * (limits[1] - limits[0])
        low, high = max(low, limits[0] - margin), min(high, limits[1] + margin)
    width = (high - low) / N_BARS or abs(low) / N_BARS or 1
    # Whole numbers would fall unevenly into bars of a fractional width.
    if all(map(float.is_integer, ordered[:: len(ordered) // 100 + 1])):
        low, width = floor(low) - 0.5, (high - floor(low)) // N_BARS + 1
    return low, width, max(ceil((high - low) / width), 1)


def refuse_to_replace(
    session: Session, dataset: str, sample: str | None, run: str, tool: str
) -> None:
    """Let a command replace only a run that it made itself."""
    if session.rows(
        """FROM runs WHERE dataset = $dataset AND coalesce(sample = $sample, true) AND run = $run
            AND format IS DISTINCT FROM $tool""",
        dataset=dataset,
        sample=sample,
        run=run,
        tool=tool,
    ):
        cause = f"dataset {dataset!r} has a run {run!r} that `{tool}` did not make"
        raise BinstoreError(cause, "Choose another label, or remove that run first.")
