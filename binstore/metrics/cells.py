"""What each bin of one binning, A, shares with each bin of another, B."""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np

from binstore.metrics.arrays import Counts, Flags, Integers, best_by
from binstore.metrics.clustering import Contingency
from binstore.metrics.repeats import Cell

Placed = tuple[int, int, int]
"""A contig's bin in A, its bin in B, and its length."""


class Cells(NamedTuple):
    """The cells of a contingency table that hold a contig, ordered by their bins' numbers."""

    bins_a: Counts
    bins_b: Counts
    n_bp: Counts
    n_seq: Counts

    @classmethod
    def summed(
        cls, bins_a: Integers, bins_b: Integers, n_bp: Counts, n_seq: Counts | None = None
    ) -> Self:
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
        return cls.summed(*np.array([*contigs], np.int64).reshape(-1, 3).T)

    def plus(self, contigs: Iterable[Placed]) -> Self:
        """Return the cells with these contigs added."""
        if not (added := [(*contig, 1) for contig in contigs]):
            return self
        return self.summed(*np.hstack([np.array(self), np.array(added).T]))

    def bp_by_cell(self) -> dict[Cell, int]:
        cells = zip(self.bins_a.tolist(), self.bins_b.tolist(), strict=True)
        return dict(zip(cells, self.n_bp.tolist(), strict=True))

    def leading(self) -> tuple[Flags, Flags]:
        """Tell for A and for B which cells are the largest of their bin. Ties go to the first."""
        positions = np.arange(len(self.n_bp))

        def leading_in(bins: Counts) -> Flags:
            largest = best_by(bins, self.n_bp, int(bins.max(initial=0)) + 1)
            return np.equal(largest[bins], positions)

        return leading_in(self.bins_a), leading_in(self.bins_b)

    def contingency(self, sizes: Counts) -> Contingency:
        """Return the table with its margins, for ``n_bp`` or ``n_seq`` as the sizes."""
        margins = (np.bincount(bins, sizes).astype(np.int64) for bins in (self.bins_a, self.bins_b))
        return Contingency(sizes[sizes > 0], *(m[m > 0].tolist() for m in margins))  # type: ignore[arg-type]
