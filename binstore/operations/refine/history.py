"""The record of a filtered run: every round, and each bin's histogram before and after."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil, floor

import numpy as np

from binstore.errors import BinstoreError
from binstore.metrics.mad import Floats, Round
from binstore.store import Record, Session

N_BARS = 30


@dataclass
class History:
    rounds: Sequence[Round]
    bin_of_round: dict[int, str]
    bars: list[Record] = field(default_factory=list)

    def add_histogram(self, place: int, sorted_before: Floats, after: Floats) -> None:
        """Count a bin's values, in bars around the cut of its round at the given place."""
        edges = _bar_edges(sorted_before, self.rounds[place].limits)
        n_before, n_after = (
            np.diff([0, *values.searchsorted(edges[1:-1]).tolist(), len(values)]).tolist()
            for values in (sorted_before, np.sort(after))
        )
        owner = {"bin": self.bin_of_round[place], "round": place}
        self.bars += [
            owner | {"bar_low": low, "bar_high": high, "n_before": before, "n_after": kept}
            for low, high, before, kept in zip(edges, edges[1:], n_before, n_after, strict=False)
            if before
        ]

    def store(self, session: Session, binning_id: int, variable: str) -> None:
        owner = {"binning_id": binning_id}
        session.insert("_store.mad_round", [owner | self._row(n) for n in range(len(self.rounds))])
        session.insert(
            "_store.mad_bar", [bar | owner | {"variable": variable} for bar in self.bars]
        )

    def _row(self, place: int) -> Record:
        return {
            "round": place,
            "parent_round": self.rounds[place].parent,
            "bin": self.bin_of_round.get(place),
            **self.rounds[place].statistics(),
        }


def _bar_edges(ordered: Floats, limits: tuple[float, float] | None) -> list[float]:
    """Span the values, but not so far beyond the cut that an extreme one flattens the rest."""
    low, high = float(ordered[0]), float(ordered[-1])
    if limits:
        margin = 2 * (limits[1] - limits[0])
        low, high = max(low, limits[0] - margin), min(high, limits[1] + margin)
    width = (high - low) / N_BARS or abs(low) / N_BARS or 1
    # Whole numbers would fall unevenly into bars of a fractional width.
    if not (ordered[:: len(ordered) // 100 + 1] % 1).any():
        low, width = floor(low) - 0.5, (high - floor(low)) // N_BARS + 1
    return [low + n * width for n in range(max(ceil((high - low) / width), 1) + 1)]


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
