"""Weighted UniFrac between a true taxonomic profile and the part of it that a run got right."""

from collections import Counter
from collections.abc import Hashable, Sequence
from math import fsum
from typing import NamedTuple


class Clade(NamedTuple):
    """A true taxon. Its masses include those of the taxa below it."""

    depth: int
    taxon: Hashable
    parent_depth: int
    """0 at the top. A rank that the lineage skips lengthens the branch."""
    parent: Hashable
    true: int
    correct: int


def unifrac(clades: Sequence[Clade]) -> float | None:
    """Return the earth mover's distance between both profiles, each scaled to 1.

    On a tree, the mass that crosses a branch is the difference between the masses below it.
    With nothing correct there is no profile, and the result is None.

    >>> unifrac([Clade(1, "genus", 0, None, 4, 4), Clade(2, "species", 1, "genus", 4, 1)])
    0.75
    """
    below: Counter[tuple[int, Hashable]] = Counter()
    masses = []
    for clade in sorted(clades, key=lambda clade: -clade.depth):
        # A taxon that was dropped as too small still holds what is correct further down.
        correct = max(clade.correct, below[clade.depth, clade.taxon])
        below[clade.parent_depth, clade.parent] += correct
        masses.append((clade.depth - clade.parent_depth, clade.true, correct))
    all_true = sum(clade.true for clade in clades if clade.parent_depth == 0)
    all_correct = sum(mass for (depth, _), mass in below.items() if depth == 0)
    if not (all_true and all_correct):
        return None
    return fsum(n * abs(true / all_true - correct / all_correct) for n, true, correct in masses)
