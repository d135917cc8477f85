"""An undirected graph of reads, without loops."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from binstore.metrics.arrays import Counts, Ids, Integers
from binstore.operations.overlaps.arrays import connect
from binstore.operations.overlaps.crowds import Crowds
from binstore.operations.overlaps.edges import Edges, distinct, edge_keys, ends_of, write_runs
from binstore.operations.overlaps.workspace import Workspace


@dataclass(frozen=True)
class Graph:
    """Each edge is either listed or implied by the crowds. It lives as long as its workspace."""

    n_reads: int
    edges: Edges
    crowds: Crowds

    @classmethod
    def from_pairs(cls, n_reads: int, batches: Iterable[Integers], work: Workspace) -> Graph:
        """Join the two reads in each row of the batches. Order, repeats and loops are dropped."""
        runs = write_runs((edge_keys(*pairs.T) for pairs in batches), work)
        crowds = Crowds.none(n_reads)
        return cls(n_reads, Edges.merge(runs, work, crowds.implies), crowds)

    def neighbour_sums(self, values: Counts) -> Counts:
        """Return for each read the sum of its neighbours' values."""
        sums = self.edges.neighbour_sums(values)
        sums[self.crowds.members] += self.crowds.neighbour_sums(values)
        return sums

    def degrees(self) -> Counts:
        """Return each read's number of edges."""
        return self.neighbour_sums(np.ones(self.n_reads, np.int64))

    def subgraphs(self, reads: Integers) -> Ids:
        """Number the connected subgraphs that the given reads form without the others."""
        labels = np.full(self.n_reads, -1, np.int32)
        labels[reads] = np.arange(len(reads), dtype=np.int32)
        # A few edges a read connect nearly everything, and leave little for the rest to do.
        skeleton = zip(self.crowds.skeleton(labels), *self.edges.skeleton(labels), strict=True)
        labels[reads] = rough = connect(len(reads), *map(np.concatenate, skeleton))
        return connect(int(rough.max(initial=-1)) + 1, *self.contacts(labels))[rough]

    def contacts(self, labels: Ids) -> tuple[Ids, Ids]:
        """Return, once each, the pairs of different labels, 0 or more, that an edge joins."""
        pairs = self.edges.contacts(labels), self.crowds.contacts(labels)
        return ends_of(distinct(edge_keys(*each) for each in pairs))
