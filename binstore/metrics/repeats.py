"""A contig with several copies in one of two sets of bins, A and B, whose bins are numbered."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

Cell = tuple[int, int]  # A bin of A and a bin of B.
Bin = tuple[int, int]  # A side (0 for A, 1 for B) and a bin of it.


class Repeat(NamedTuple):
    """A contig's length and the bin of each of its copies, in ascending order."""

    length_bp: int
    bins_a: tuple[int, ...]
    bins_b: tuple[int, ...]

    def cells(self) -> Iterator[Cell]:
        """Yield every cell in which copies could be matched."""
        return product(dict.fromkeys(self.bins_a), dict.fromkeys(self.bins_b))

    def in_order(self) -> list[Cell]:
        """Match the first copy with the first, the second with the second, and so on."""
        return list(zip(self.bins_a, self.bins_b, strict=False))

    def has_choice(self) -> bool:
        """Tell whether different matchings fill different cells."""
        spare = len(self.bins_a) - len(self.bins_b)
        forced_a = self.bins_a[0] == self.bins_a[-1] and spare >= 0
        forced_b = self.bins_b[0] == self.bins_b[-1] and spare <= 0
        return not (forced_a or forced_b)
