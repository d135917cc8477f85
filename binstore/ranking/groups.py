"""The competitors on a leaderboard: single runs, or groups of replicates."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from binstore.errors import BinstoreError, require_known
from binstore.metrics.arrays import Array
from binstore.metrics.resampling import N_RESAMPLES
from binstore.ranking.results import Results
from binstore.store import Record

_COLUMNS = ("tool", "version")


class Groups:
    """Groups of a board's entries, in the order of their names. Without keys, each is alone."""

    def __init__(self, results: Results, keys: Sequence[str]) -> None:
        labels = {attempt["entry"]: _label(attempt, keys) for attempt in results.attempts}
        members = defaultdict(list)
        taken = set(labels.values())
        for n, entry in enumerate(results.entries):
            members[labels[entry] or (f"{entry} (run)" if entry in taken else entry)].append(n)
        self.names = sorted(members)
        self.members = [np.array(members[name]) for name in self.names]
        self.sizes = np.array([len(each) for each in self.members])
        self._order = np.concatenate(self.members)

    def means(self, values: Array) -> Array:
        """Average the rows of each group's entries."""
        return means_in_turn(values[self._order], self.sizes)

    def spreads(self, scores: Array) -> Array:
        """Return the standard deviation between each group's replicates; NaN for a single one."""
        with np.errstate(invalid="ignore"):
            return np.array([scores[m].std(ddof=1) if len(m) > 1 else np.nan for m in self.members])


def means_in_turn(values: Array, sizes: Array) -> Array:
    """Average rows that come group by group."""
    means: Array = np.add.reduceat(values * 1.0, np.cumsum(sizes) - sizes) / sizes[:, None]
    return means


def drawn_replicates(deviations: Array, n_replicates: int, seed: int) -> Array:
    """Return how far a group's mean moves in each resample of its replicates."""
    drawn = np.random.RandomState(seed).choice(deviations, (N_RESAMPLES, n_replicates))
    moves: Array = drawn.mean(axis=1)
    return moves


def require_keys(attempts: Sequence[Record], keys: Sequence[str]) -> None:
    parameters = sorted({name for attempt in attempts for name in attempt["parameters"]})
    for key in keys:
        require_known("parameter to group by", key, [*_COLUMNS, *parameters])
        if not any(_value(attempt, key) for attempt in attempts):
            fix = "Give it to ingest as an option, or as a column of a sheet."
            raise BinstoreError(f"no run has a {key} to group by", fix)


def _value(attempt: Record, key: str) -> str | None:
    value: str | None = attempt[key] if key in _COLUMNS else attempt["parameters"].get(key)
    return value


def _label(attempt: Record, keys: Sequence[str]) -> str | None:
    """Name a run's group within its assembly. One without a tool, or any key, has none."""
    values = {key: value for key in keys if (value := _value(attempt, key))}
    if not values or ("tool" in keys and "tool" not in values):
        return None
    label = " ".join(
        value if key in _COLUMNS else f"{key}={value}" for key, value in values.items()
    )
    return f"{attempt['assembly']}/{label}" if attempt["assembly"] else label
