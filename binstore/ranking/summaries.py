"""The part of a leaderboard's rows that does not depend on the order: means, costs and gaps."""

from collections.abc import Iterable
from math import fsum
from typing import Any

import numpy as np

from binstore.metrics.arrays import NONE, divide, sums_by
from binstore.ranking.groups import Groups
from binstore.ranking.results import Results
from binstore.store import Record


def summarise(results: Results, groups: Groups) -> list[Record]:
    """Return a record for each group."""
    n_groups = len(groups.names)
    group_of = np.empty(len(results.attempts), dtype=int)
    rows = []
    for n, members in enumerate(groups.members):
        own = results.grid[members][results.grid[members] != NONE]
        group_of[own] = n
        rows.append(_describe(groups.names[n], [results.attempts[each] for each in own]))
    columns = {
        f"n_{status}": groups.means(results.has_status(status)).sum(axis=1) * groups.sizes
        for status in ("empty", "failed", "missing")
    }
    lists = {name: counts.round().astype(int).tolist() for name, counts in columns.items()}
    for name, values in results.columns.items():
        known = ~np.isnan(values)
        total = sums_by(group_of[known], values[known], n_groups)
        means = divide(total, np.bincount(group_of[known], minlength=n_groups))
        lists[name] = np.where(np.isnan(means), np.array(None), means).tolist()
    lists["proven"] = [None if share is None else share == 1 for share in lists["proven"]]
    for row, own_values in zip(rows, zip(*lists.values(), strict=True), strict=True):
        row |= dict(zip(lists, own_values, strict=True), n_samples=len(results.samples))
    return rows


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
