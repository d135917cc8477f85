"""Trying every matching of a group of repeats that has only a few.

Most groups are such, and preparing a search would take ten times as long.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import permutations, product
from math import fsum, inf, perm

from binstore.metrics.repeats import Bin, Cell, Repeat

MAX_MATCHINGS = 12
ROUNDING = 1e-12
"""Savings below this share of the values are ties."""


def has_few_matchings(repeats: Sequence[Repeat]) -> bool:
    n_matchings = 1
    for _, bins_a, bins_b in repeats:
        fewer, more = sorted((len(bins_a), len(bins_b)))
        n_matchings *= perm(more, min(fewer, MAX_MATCHINGS))
        if n_matchings > MAX_MATCHINGS:
            return False
    return True


def cheapest_matching(
    repeats: Sequence[Repeat], fixed_bp: Counter[Cell], largest_bp: Counter[Bin], alpha: float
) -> Sequence[list[Cell]]:
    """Return the cells of each repeat's copies. Of equally cheap matchings, the first is taken."""
    cells = {cell: fixed_bp[cell] for repeat in repeats for cell in repeat.cells()}
    floors = {bin_: largest_bp[bin_] for cell in cells for bin_ in enumerate(cell)}
    best: Sequence[list[Cell]] = ()
    cutoff = inf
    for matching in product(*map(_matchings, repeats)):
        sizes, tops = cells.copy(), floors.copy()
        for repeat, own in zip(repeats, matching, strict=True):
            for cell in own:
                sizes[cell] += repeat.length_bp
                for bin_ in enumerate(cell):
                    tops[bin_] = max(tops[bin_], sizes[cell])
        # Each cell is paid for by its two bins, except that the largest of a bin is free.
        paid = 2 * fsum([size**alpha for size in sizes.values() if size])
        cost = paid - fsum([size**alpha for size in tops.values() if size])
        if cost < cutoff:
            best, cutoff = matching, cost - ROUNDING * paid
    return best


def _matchings(repeat: Repeat) -> list[list[Cell]]:
    _, bins_a, bins_b = repeat
    if len(bins_a) <= len(bins_b):
        return [[*zip(bins_a, chosen, strict=True)] for chosen in permutations(bins_b, len(bins_a))]
    return [[*zip(chosen, bins_b, strict=True)] for chosen in permutations(bins_a, len(bins_b))]
