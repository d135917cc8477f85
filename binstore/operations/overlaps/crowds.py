"""The dense parts of a graph, which are counted exactly without being listed edge by edge.

100,000 reads with a poly-A tail have five billion edges between them, all for one reason. Reads
that share such reasons form a *crowd*. One link between two crowds, or from a crowd to itself,
stands for every edge between their reads.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
lazy from scipy.sparse import csr_array

from binstore.metrics.arrays import Counts, Flags, Ids, Integers
from binstore.operations.overlaps.arrays import marks
from binstore.operations.overlaps.words import Hits

NO_CROWD = -1

type Links = csr_array


@dataclass(frozen=True)
class Crowds:
    crowd_of_read: Ids
    members: Integers  # The reads that are in a crowd.
    links: Links  # Crowds by crowds, symmetric.

    @classmethod
    def none(cls, n_reads: int) -> Crowds:
        crowd_of_read, nobody = np.full(n_reads, NO_CROWD, np.int32), np.empty(0, np.intp)
        return cls(crowd_of_read, nobody, marks(nobody, nobody, (0, 0)))

    @classmethod
    def find(cls, n_reads: int, ends: Hits, held: Hits, check: Callable[[int], None]) -> Crowds:
        """Group the reads that end in and hold the same words, and link the groups that overlap.

        check is given the number of links before they are listed.
        """
        shape = n_reads, int(ends.words.max()) + 1
        owning, holding = marks(*ends, shape), marks(*held, shape)
        roles = holding.astype(np.int8) + 2 * owning.astype(np.int8)
        roles.sort_indices()
        traits = roles.indices.astype(np.int64) * 4 + roles.data
        members = np.flatnonzero(np.diff(roles.indptr))
        numbers: dict[bytes, int] = {}
        crowd_of_read = np.full(n_reads, NO_CROWD, np.int32)
        crowd_of_read[members] = [
            numbers.setdefault(traits[start:stop].tobytes(), len(numbers))
            for start, stop in zip(roles.indptr[members], roles.indptr[members + 1], strict=True)
        ]
        delegates = members[np.unique(crowd_of_read[members], return_index=True)[1]]
        owning, holding = owning[delegates], holding[delegates]
        check(int(owning.sum(axis=0) @ holding.sum(axis=0)))
        one_way = holding @ owning.T
        links = one_way + one_way.T
        links.sum_duplicates()  # Sorts each row, so that a cell is found by bisection.
        return cls(crowd_of_read, members, links)

    def implies(self, some: Ids, others: Ids) -> Flags:
        """Flag the pairs of reads that a link stands for."""
        implied = np.zeros(len(some), bool)
        if len(self.members):
            rows, columns = self.crowd_of_read.take(some), self.crowd_of_read.take(others)
            if len(both := np.flatnonzero((rows != NO_CROWD) & (columns != NO_CROWD))):
                implied[both] = self.links[rows[both], columns[both]]
        return implied

    def neighbour_sums(self, values: Counts) -> Counts:
        """Return for each member the sum of its neighbours' values."""
        crowd, own = self.crowd_of_read[self.members], values[self.members]
        totals = np.zeros(self.links.shape[0], np.int64)
        np.add.at(totals, crowd, own)
        sums: Counts = (self.links @ totals)[crowd] - self.links.diagonal()[crowd] * own
        return sums

    def skeleton(self, labels: Ids) -> tuple[Ids, Ids]:
        """Return a few pairs of labels that the links connect. Negative labels have no edges."""
        crowd, own = self._present(labels)
        delegate = np.full(self.links.shape[0], -1, np.int32)
        delegate[crowd] = own
        # The reads of a crowd are connected only as long as it has a link.
        linked = (self.links @ (delegate >= 0))[crowd]
        crowd, own = crowd[linked], own[linked]
        first, stop = self.links.indptr[crowd], self.links.indptr[crowd + 1]
        sampled = self.links.indices[np.stack([first, (first + stop) // 2, stop - 1])]
        others = delegate[np.vstack([crowd, sampled])]
        return np.broadcast_to(own, others.shape)[others >= 0], others[others >= 0]

    def contacts(self, labels: Ids) -> tuple[Ids, Ids]:
        """Return the pairs of labels that a link joins. Negative labels have no edges."""
        crowd, own = self._present(labels)
        crowds = marks(own, crowd, (int(own.max(initial=0)) + 1, self.links.shape[0]))
        some, others = (crowds @ self.links @ crowds.T).nonzero()
        return some, others

    def _present(self, labels: Ids) -> tuple[Ids, Ids]:
        """Return the crowd and the label of each member whose label is not negative."""
        present = self.members[labels[self.members] >= 0]
        return self.crowd_of_read[present], labels[present]
