"""Cutting work into slices, and sparse tables."""

from itertools import pairwise

import numpy as np
lazy from scipy.sparse import csr_array
lazy from scipy.sparse.csgraph import connected_components

from binstore.metrics.arrays import Ids, Integers


def slices(n_items: int, size: int) -> list[slice]:
    """Cut a number of items into slices of a size."""
    return [slice(start, min(start + size, n_items)) for start in range(0, n_items, size)]


def slices_by_weight(weights: Integers, total: int) -> list[slice]:
    """Cut items into slices whose weights add up to about a total."""
    sums = weights.cumsum(dtype=np.int64)
    cuts = sums.searchsorted(np.arange(total, weights.sum(dtype=np.int64), total))
    return [slice(*ends) for ends in pairwise(sorted({0, *cuts.tolist(), len(weights)}))]


def marks(rows: Integers, columns: Integers, shape: tuple[int, int]) -> csr_array:
    """Return a sparse table that is true at the given cells, which may repeat."""
    return csr_array((np.ones(len(rows), bool), (rows, columns)), shape)


def connect(n_nodes: int, some: Integers, others: Integers) -> Ids:
    """Number the connected components of the graph in which some[i] is joined to others[i]."""
    labels: Ids = connected_components(marks(some, others, (n_nodes, n_nodes)), False)[1]
    return labels
