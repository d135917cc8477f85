"""Scores of two groupings of the same items, from their contingency table."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, NamedTuple, Self

lazy import numpy as np

Numbers = Any
"""A number, or an array with one for each run."""


class Contingency(NamedTuple):
    """A table's non-zero cells and its margins, all in contigs or all in bases."""

    cells: Sequence[int]
    bin_totals: Sequence[int]
    genome_totals: Sequence[int]

    @classmethod
    def of(cls, items: Iterable[tuple[Hashable, Hashable, int]]) -> Self:
        """Count items given as (bin, genome, weight)."""
        cells: Counter[Hashable] = Counter()
        bins: Counter[Hashable] = Counter()
        genomes: Counter[Hashable] = Counter()
        for bin_name, genome, weight in items:
            if weight:
                cells[bin_name, genome] += weight
                bins[bin_name] += weight
                genomes[genome] += weight
        return cls([*cells.values()], [*bins.values()], [*genomes.values()])


class Pairs(NamedTuple):
    """Pairs of items in the same bin and genome, bin only, genome only, and neither."""

    tp: Numbers
    fp: Numbers
    fn: Numbers
    tn: Numbers


def count_pairs(table: Contingency) -> Pairs:
    """Count exactly, however large the table.

    >>> count_pairs(Contingency([3, 1, 2], bin_totals=[4, 2], genome_totals=[3, 3]))
    Pairs(tp=4, fp=3, fn=2, tn=6)
    """
    total = sum(table.bin_totals)
    return pairs_of_squares(total, *(_sum_of_squares(sizes, total) for sizes in table))


def pairs_of_squares(total: Numbers, *squares: Numbers) -> Pairs:
    """Count pairs from a table's total and the summed squares of its cells, bins and genomes."""
    same_both, same_bin, same_genome, every = (
        (square - total) // 2 for square in (*squares, total * total)
    )
    neither = every - same_bin - same_genome + same_both
    return Pairs(same_both, same_bin - same_both, same_genome - same_both, neither)


def _sum_of_squares(sizes: Sequence[int], total: int) -> int:
    counts = np.asarray(sizes)
    if int(counts.max(initial=0)) * total >= 2**63:  # Pairs of bases can overflow int64.
        counts = np.array(sizes, dtype=object)
    return int(counts @ counts)


def rand_index(pairs: Pairs) -> float | None:
    """Return the share of pairs on which the groupings agree; None without pairs."""
    return ratio(*rand_fraction(pairs))


def rand_fraction(pairs: Pairs) -> tuple[Numbers, Numbers]:
    return pairs.tp + pairs.tn, sum(pairs)


def adjusted_rand_index(pairs: Pairs) -> float | None:
    """Return chance-corrected pair agreement (Hubert and Arabie, 1985).

    Identical groupings score 1 and random ones about 0. Without pairs the result is None.

    >>> adjusted_rand_index(Pairs(tp=4, fp=3, fn=2, tn=6))
    0.32432432432432434
    """
    return ratio(*ari_fraction(pairs))


def ari_fraction(pairs: Pairs) -> tuple[Numbers, Numbers]:
    tp, fp, fn, tn = pairs
    is_identical = (fp + fn == 0) & (tp + tn > 0)  # That scores 1, also where the formula is 0/0.
    above_chance = 2 * (tp * tn - fp * fn)
    headroom = (tp + fn) * (fn + tn) + (tp + fp) * (fp + tn)
    return above_chance + is_identical, headroom + is_identical


def normalized_mutual_information(table: Contingency) -> float | None:
    """Return 2 I / (H(bins) + H(genomes)), from 0 to 1; None for an empty table.

    >>> normalized_mutual_information(Contingency([1, 1, 1, 1], [2, 2], [2, 2]))
    0.0
    """
    if len(table.cells) == 0:
        return None
    if len(table.cells) == len(table.bin_totals) == len(table.genome_totals):
        return 1.0  # Identical; the formula may be 0/0.
    information, entropy = nmi_fraction(*map(_entropy, table))
    return max(0.0, float(information / entropy))


def nmi_fraction(joint: Numbers, of_bins: Numbers, of_genomes: Numbers) -> tuple[Numbers, Numbers]:
    """Take the entropies of the cells, the bins and the genomes."""
    return 2 * (of_bins + of_genomes - joint), of_bins + of_genomes


def _entropy(sizes: Sequence[int]) -> float:
    counts = np.sort(np.array(sizes, dtype=float))  # Sorted, so that their order plays no part.
    total = counts.sum()
    return float((counts * np.log(total / counts)).sum() / total)


def ratio(part: float | None, whole: float | None) -> float | None:
    """Divide, with None for an undefined result."""
    return part / whole if whole and part is not None else None
