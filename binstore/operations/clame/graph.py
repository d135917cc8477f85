"""A graph of reads, compact enough to hold the cliques that repeated sequence makes."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, triu
from scipy.sparse.csgraph import connected_components

Integers = NDArray[np.integer]
Counts = NDArray[np.int64]

SKELETON_EDGES_PER_NODE = 2


@dataclass(frozen=True)
class Graph:
    """An undirected graph without loops, in which dense parts are not listed edge by edge.

    100,000 reads with a poly-A tail have five billion edges between them, all for one reason. Reads
    that share such reasons form a *crowd*. One link between two crowds, or from a crowd to itself,
    stands for every edge between their reads.
    """

    edges: csr_array  # Reads by reads: once, each edge that no link stands for.
    crowd: Integers  # One per read.
    links: csr_array  # Crowds by crowds, symmetric.

    @classmethod
    def from_pairs(cls, n_reads: int, some: Integers, others: Integers) -> "Graph":
        """Join some[i] to others[i]. Direction, repeats and loops are dropped."""
        edges = edge_table(n_reads, edge_keys(some, others))
        return cls(edges, np.zeros(n_reads, np.int32), csr_array((1, 1), dtype=bool))

    def neighbour_sums(self, values: Counts) -> Counts:
        """Return for each read the sum of its neighbours' values."""
        totals = np.zeros(self.links.shape[0], np.int64)
        np.add.at(totals, self.crowd, values)
        sums: Counts = (self.links @ totals)[self.crowd] - self.links.diagonal()[
            self.crowd
        ] * values
        sums += self.edges @ values + self.edges.T @ values
        return sums

    def degrees(self) -> Counts:
        """Return each read's number of edges."""
        return self.neighbour_sums(np.ones(len(self.crowd), np.int64))

    def subgraphs(self, reads: Integers) -> Integers:
        """Label the given reads by the connected subgraphs that they form without the others."""
        crowds, crowd = np.unique(self.crowd[reads], return_inverse=True)
        present = np.isin(np.arange(self.links.shape[0]), crowds)
        linked = (self.links @ present)[self.crowd[reads]]
        by_crowd = _spread(self.links, crowds, np.arange(len(crowds), dtype=np.int32))[crowd]
        # A read whose crowd has no link left starts out alone.
        alone = len(crowds) + np.arange(len(reads), dtype=np.int32)
        return _spread(self.edges, reads, np.where(linked, by_crowd, alone))

    def contacts(self, labels: Integers) -> csr_array:
        """Return a symmetric table of which labels, one per read, have an edge between them."""
        n_labels = int(labels.max(initial=0)) + 1
        some, others = labels.repeat(np.diff(self.edges.indptr)), labels.take(self.edges.indices)
        apart = np.flatnonzero(some != others)
        touching = marks(some[apart], others[apart], (n_labels, n_labels))
        crowds = marks(labels, self.crowd, (n_labels, self.links.shape[0]))
        one_way = triu(touching + touching.T + crowds @ self.links @ crowds.T, 1, "csr")
        return one_way + one_way.T


def _spread(table: csr_array, nodes: Integers, labels: Integers) -> Integers:
    """Merge the labels of those nodes that the table joins. The new labels count from 0."""
    rows = table[nodes]
    # A few edges a node connect nearly everything, and leave little for the rest to do.
    for step in (rows.nnz // (SKELETON_EDGES_PER_NODE * len(nodes) + 1) + 1, 1):
        label_of = np.full(table.shape[0], -1, np.int32)
        label_of[nodes] = labels
        some = labels.repeat(np.diff(-(-rows.indptr // step)))
        others = label_of.take(rows.indices[::step])
        apart = np.flatnonzero((some != others) & (others >= 0))
        labels = connect(int(labels.max(initial=0)) + 1, some[apart], others[apart])[labels]
    return np.unique(labels, return_inverse=True)[1].astype(np.int32)


def connect(n_nodes: int, some: Integers, others: Integers) -> Integers:
    """Number the connected components of the graph in which some[i] is joined to others[i]."""
    labels: Integers = connected_components(marks(some, others, (n_nodes, n_nodes)), False)[1]
    return labels


def marks(rows: Integers, columns: Integers, shape: tuple[int, int]) -> csr_array:
    """Return a sparse table that is true at the given cells, which may repeat."""
    return csr_array((np.ones(len(rows), bool), (rows, columns)), shape)


def edge_keys(some: Integers, others: Integers) -> Counts:
    """Pack each pair of different reads into one number, the same in both directions."""
    keys: Counts = np.minimum(some, others).astype(np.int64) << 32 | np.maximum(some, others)
    return keys.compress(some != others)


def edge_table(n_reads: int, keys: Counts) -> csr_array:
    """Unpack edge keys, which may repeat. They are sorted in place."""
    keys.sort()
    fresh = np.ones(len(keys), bool)
    np.not_equal(keys[1:], keys[:-1], out=fresh[1:])
    keys = keys.compress(fresh)
    starts = keys.searchsorted(np.arange(n_reads + 1) << 32).astype(np.int32)
    return csr_array((np.ones(len(keys), bool), keys.astype(np.int32), starts), (n_reads, n_reads))
