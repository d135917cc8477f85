"""What each bin of one binning, A, shares with each bin of another, B."""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from binstore.metrics.clustering import Contingency
from binstore.metrics.repeats import Cell

Ints = NDArray[np.int64]
Placed = tuple[int, int, int]
"""A contig's bin in A, its bin in B, and its length."""


class Cells(NamedTuple):
    """The cells of a contingency table that hold a contig, ordered by their bins' numbers."""

    bins_a: Ints
    bins_b: Ints
    n_bp: Ints
    n_seq: Ints

    @classmethod
    def count(cls, bins_a: Ints, bins_b: Ints, n_bp: Ints, n_seq: Ints | None = None) -> Self:
        """Add up entries that have the same two bins. Without ``n_seq``, each is one contig."""
        width = int(bins_b.max(initial=0)) + 1
        slots = bins_a.astype(np.int64) * width + bins_b
        keys = None
        if slots.max(initial=0) > 8 * len(slots):  # Too sparse for a counter per possible cell.
            keys, slots = np.unique(slots, return_inverse=True)
        contigs, bases = np.bincount(slots, n_seq), np.bincount(slots, n_bp)
        used = np.flatnonzero(contigs > 0)
        keys = used if keys is None else keys
        rows = keys // width
        sums = bases[used].astype(np.int64), contigs[used].astype(np.int64)
        return cls(rows, keys - rows * width, *sums)

    @classmethod
    def of(cls, contigs: Iterable[Placed]) -> Self:
        """Count contigs that are given one by one."""
        return cls.count(*np.array([*contigs], np.int64).reshape(-1, 3).T)

    def plus(self, contigs: Iterable[Placed]) -> Self:
        """Return the cells with these contigs added."""
        if not (added := [(*contig, 1) for contig in contigs]):
            return self
        return self.count(*np.hstack([self, np.transpose(added)]))

    def bp_by_cell(self) -> dict[Cell, int]:
        cells = zip(self.bins_a.tolist(), self.bins_b.tolist(), strict=True)
        return dict(zip(cells, self.n_bp.tolist(), strict=True))

    def minor(self) -> tuple[Ints, Ints]:
        """Return for A and for B the positions of all cells but the largest of each bin.

        The first of equal cells counts as the largest. Larger cells are listed first, so that a sum
        over them does not depend on how the bins are named.
        """
        n_cells = len(self.n_bp)
        ranks = np.arange(n_cells)
        if int(self.n_bp.max(initial=0)) * n_cells < 2**62:
            order = np.sort(ranks - self.n_bp * n_cells) % n_cells  # Far faster than argsort.
        else:
            order = np.argsort(-self.n_bp, kind="stable")

        def minor_of(bins: Ints) -> Ints:
            first = np.full(bins.max(initial=0) + 1, n_cells)
            np.minimum.at(first, bins, ranks)
            return order[first[bins] != ranks]

        return minor_of(self.bins_a[order]), minor_of(self.bins_b[order])

    def contingency(self, sizes: Ints) -> Contingency:
        """Return the table with its margins, for ``n_bp`` or ``n_seq`` as the sizes."""
        margins = (np.bincount(bins, sizes).astype(np.int64) for bins in (self.bins_a, self.bins_b))
        return Contingency(sizes[sizes > 0], *(m[m > 0].tolist() for m in margins))  # type: ignore[arg-type]
