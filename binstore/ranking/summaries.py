"""The part of a leaderboard's rows that does not depend on the order: means, costs and gaps."""

from collections.abc import Iterable
from math import fsum
from typing import Any

import numpy as np

from binstore.metrics.arrays import Array, Columns, divide, sums_by
from binstore.ranking.groups import Groups
from binstore.ranking.results import Results
from binstore.store import Record


def describe(results: Results, groups: Groups) -> list[Record]:
    """Return each group's names, costs and gaps."""
    counts = {
        f"n_{status}": (groups.means(results.has_status(status)).sum(axis=1) * groups.sizes)
        .round()
        .astype(int)
        .tolist()
        for status in ("empty", "failed", "missing")
    }
    attempts: list[list[Record]] = [[] for _ in groups.names]
    for attempt, group in zip(results.attempts, _group_of(results, groups).tolist(), strict=True):
        attempts[group].append(attempt)
    return [
        _describe(name, own) | dict(zip(counts, gaps, strict=True), n_samples=len(results.samples))
        for name, own, *gaps in zip(groups.names, attempts, *counts.values(), strict=True)
    ]


def means(results: Results, groups: Groups) -> Columns:
    """Return each metric's mean for each group, or NaN. For ``proven``, that is 1 or 0."""
    group_of, n_groups = _group_of(results, groups), len(groups.names)
    found: Columns = {}
    for name, values in results.columns.items():
        known = ~np.isnan(values)
        total = sums_by(group_of[known], values[known], n_groups)
        counts = np.bincount(group_of[known], minlength=n_groups)
        found[name] = divide(total, counts)
    return found | {"proven": np.floor(found["proven"])}


def _group_of(results: Results, groups: Groups) -> Array:
    numbers = {results.entries[n]: group for group, own in enumerate(groups.members) for n in own}
    return np.array([numbers[attempt["entry"]] for attempt in results.attempts])


def _describe(name: str, attempts: list[Record]) -> Record:
    def known(column: str) -> list[Any]:
        return [attempt[column] for attempt in attempts if attempt[column] is not None]

    assembly = attempts[0]["assembly"]
    return {
        "assembly": assembly,
        "run": name.removeprefix(f"{assembly}/") if assembly else name,
        "tool": _joined(known("tool")),
        "version": _joined(known("version")),
        "parent": min(known("parent"), default=None),
        "wall_seconds": _mean(known("wall_seconds")),
        "cpu_seconds": _mean(known("cpu_seconds")),
        "memory_mib": max(known("memory_mib"), default=None),
    }


def _joined(names: Iterable[str]) -> str | None:
    return ", ".join(sorted(set(names))) or None


def _mean(values: list[float]) -> float | None:
    return fsum(values) / len(values) if values else None
