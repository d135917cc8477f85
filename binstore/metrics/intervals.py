"""Unions of stretches of sequence. Each runs from its start, counted from 0, up to its stop."""

import numpy as np

from binstore.metrics.arrays import Array, starts_group

MAX_POSITION = 10**10
"""With this limit, the stretches of 900 million groups fit on one axis of 64-bit integers."""


def added_in_order(is_first: Array, start: Array, stop: Array) -> Array:
    """Count the positions that each stretch adds to the earlier ones of its group.

    The rows are sorted by group and start, and ``is_first`` marks where a group begins.

    >>> is_first = np.array([True, False, False, True])
    >>> added_in_order(is_first, np.array([0, 2, 5, 1]), np.array([10, 4, 12, 3])).tolist()
    [10, 0, 2, 2]
    """
    # With the groups laid end to end, one running maximum serves them all.
    shift = np.cumsum(is_first)
    shift *= MAX_POSITION + 1
    reached: Array = stop + shift
    np.maximum.accumulate(reached, out=reached)
    shift += start
    np.maximum(shift[1:], reached[:-1], out=shift[1:])
    reached -= shift
    return reached


def added(group: Array, start: Array, stop: Array) -> Array:
    """Do the same for rows in any order. Their sum in each group is the size of its union."""
    order = np.lexsort((start, group))
    counts = np.empty(len(order), dtype=np.int64)
    counts[order] = added_in_order(starts_group(group[order]), start[order], stop[order])
    return counts
