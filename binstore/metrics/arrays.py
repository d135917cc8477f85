"""Tables as named numpy arrays, and the few ways in which the metrics group their rows."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Integers = NDArray[np.integer]
Counts = NDArray[np.int64]
Ids = NDArray[np.int32]
Indices = NDArray[np.intp]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Columns = dict[str, Array]
NONE = -1
"""In a column of ids or row numbers: there is none."""


def where(table: Mapping[str, Array], rows: Array) -> Columns:
    if rows.dtype == bool and rows.all():
        return dict(table)
    return {name: column[rows] for name, column in table.items()}


def paired(high: Array, low: Array) -> Array:
    """Make one key of two ids, which sorts as the pair does."""
    keys: Array = high.astype(np.int64) << 32 | low
    return keys


def distinct_pairs(high: Array, low: Array) -> tuple[Array, Array, Array]:
    """Return both ids of each distinct pair, in order, and the pair's number for each row."""
    keys = paired(high, low)
    steps = np.diff(keys, prepend=NONE)
    if steps.min(initial=0) < 0:
        keys, numbers = np.unique(keys, return_inverse=True)
    else:
        keys, numbers = keys[steps > 0], np.cumsum(steps > 0) - 1
    return keys >> 32, keys & 0xFFFFFFFF, numbers


def starts_group(column: Array, *others: Array) -> Array:
    """Mark the first row, and each that differs from the row before it.

    >>> starts_group(np.array([4, 4, 7, 7]), np.array([0, 0, 0, 1])).tolist()
    [True, False, True, True]
    """
    is_first = np.ones(len(column), dtype=bool)
    np.not_equal(column[1:], column[:-1], out=is_first[1:])
    for other in others:
        is_first[1:] |= other[1:] != other[:-1]
    return is_first


def ranges(starts: Integers, counts: Integers) -> Counts:
    """Return several ranges of numbers, one after the other.

    >>> ranges(np.array([10, 3]), np.array([2, 3])).tolist()
    [10, 11, 3, 4, 5]
    """
    numbers: Counts = (starts - counts.cumsum(dtype=np.int64) + counts).repeat(counts)
    numbers += np.arange(len(numbers))
    return numbers


def sums_by(groups: Array, values: Array, n_groups: int) -> Array:
    """Sum the values of each group: integers exactly, and floats to the same bits in any order."""
    if values.dtype.kind != "f":
        sums = np.zeros(n_groups, dtype=object if values.dtype == object else np.int64)
        np.add.at(sums, groups, values.astype(sums.dtype, copy=False))
        return sums
    # Parts on a common grid add up without rounding, and the rest is too small to show its order.
    grid = 2 ** np.ceil(np.log2(np.abs(values).sum() + 1) + 1)
    coarse = values + grid - grid
    sums = np.bincount(groups, coarse, n_groups) + np.bincount(groups, values - coarse, n_groups)
    return sums.astype(float, copy=False)


def maxima_by(groups: Array, values: Array, n_groups: int) -> Array:
    """Return the largest value of each group, and 0 for an empty one. None may be negative."""
    maxima = np.zeros(n_groups, dtype=values.dtype)
    np.maximum.at(maxima, groups, values)
    return maxima


def best_by(groups: Array, values: Array, n_groups: int, ids: Array | None = None) -> Array:
    """Return the id, by default the row, of each group's largest value. Ties go to the lowest.

    >>> best_by(np.array([0, 0, 0, 2]), np.array([1, 5, 5, 0]), 3).tolist()
    [1, -1, 3]
    """
    rows = np.flatnonzero(values == maxima_by(groups, values, n_groups)[groups])
    unset = np.iinfo(np.int64).max
    best = np.full(n_groups, unset)
    np.minimum.at(best, groups[rows], rows if ids is None else ids[rows])
    return np.where(best == unset, NONE, best)


def take(values: Array, rows: Array, default: object = 0) -> Array:
    """Look up rows, with a default for NONE."""
    if rows.min(initial=0) >= 0:
        return values[rows]
    taken: Array = np.append(values, np.array(default, dtype=values.dtype))[rows]
    return taken


def running_sums(groups: Array, values: Array) -> Array:
    """Add up values so far, starting afresh with each of the sorted groups.

    >>> running_sums(np.array([0, 0, 4, 4]), np.array([1, 2, 3, 4])).tolist()
    [1, 3, 3, 7]
    """
    so_far = np.cumsum(values)
    sums: Array = so_far - (so_far - values)[np.searchsorted(groups, groups)]
    return sums


def exact_product(a: Array, b: Array) -> Array:
    """Multiply counts so that even their sum is exact: pairs of bases can overflow int64."""
    is_small = int(a.sum()) * int(b.max(initial=0)) < 2**63
    product: Array = a * b if is_small else a.astype(object) * b.astype(object)
    return product


def divide(part: ArrayLike, whole: ArrayLike, undefined: float = np.nan) -> Array:
    part, whole = np.broadcast_arrays(np.asarray(part, float), np.asarray(whole, float))
    quotient = np.full(part.shape, float(undefined))
    np.divide(part, whole, out=quotient, where=whole != 0)
    return quotient
