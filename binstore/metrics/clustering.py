"""Scores of two groupings of the same items, from their contingency table."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple, Self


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

    tp: int
    fp: int
    fn: int
    tn: int


def count_pairs(table: Contingency) -> Pairs:
    """Count exactly, however large the table.

    >>> count_pairs(Contingency([3, 1, 2], bin_totals=[4, 2], genome_totals=[3, 3]))
    Pairs(tp=4, fp=3, fn=2, tn=6)
    """
    total = sum(table.bin_totals)
    same_both, same_bin, same_genome, every = (
        (_sum_of_squares(sizes, total) - total) // 2 for sizes in (*table, [total])
    )
    neither = every - same_bin - same_genome + same_both
    return Pairs(same_both, same_bin - same_both, same_genome - same_both, neither)


def _sum_of_squares(sizes: Sequence[int], total: int) -> int:
    import numpy as np

    counts = np.asarray(sizes)
    if int(counts.max(initial=0)) * total >= 2**63:  # Pairs of bases can overflow int64.
        counts = np.array(sizes, dtype=object)
    return int(counts @ counts)


def rand_index(pairs: Pairs) -> float | None:
    """Return the share of pairs on which the groupings agree; None without pairs."""
    return ratio(pairs.tp + pairs.tn, sum(pairs))


def adjusted_rand_index(pairs: Pairs) -> float | None:
    """Return chance-corrected pair agreement (Hubert and Arabie, 1985).

    Identical groupings score 1 and random ones about 0. Without pairs the result is None.

    >>> adjusted_rand_index(Pairs(tp=4, fp=3, fn=2, tn=6))
    0.32432432432432434
    """
    tp, fp, fn, tn = pairs
    if not any(pairs):
        return None
    if fp == fn == 0:  # Identical; the formula may be 0/0.
        return 1.0
    return 2 * (tp * tn - fp * fn) / ((tp + fn) * (fn + tn) + (tp + fp) * (fp + tn))


def normalized_mutual_information(table: Contingency) -> float | None:
    """Return 2 I / (H(bins) + H(genomes)), from 0 to 1; None for an empty table.

    >>> normalized_mutual_information(Contingency([1, 1, 1, 1], [2, 2], [2, 2]))
    0.0
    """
    if len(table.cells) == 0:
        return None
    if len(table.cells) == len(table.bin_totals) == len(table.genome_totals):
        return 1.0  # Identical; the formula may be 0/0.
    joint, of_bins, of_genomes = map(_entropy, table)
    return max(0.0, 2 - 2 * joint / (of_bins + of_genomes))


def _entropy(sizes: Sequence[int]) -> float:
    import numpy as np

    counts = np.sort(np.array(sizes, dtype=float))  # Sorted, so that their order plays no part.
    total = counts.sum()
    return float((counts * np.log(total / counts)).sum() / total)


def ratio(part: float | None, whole: float | None) -> float | None:
    """Divide, with None for an undefined result."""
    return part / whole if whole and part is not None else None


def harmonic_mean(a: float | None, b: float | None) -> float | None:
    """Return an F-score. It is 0 if either side is 0, even when the other is undefined.

    >>> harmonic_mean(0.5, 1.0), harmonic_mean(None, 0.0), harmonic_mean(None, 0.5)
    (0.6666666666666666, 0.0, None)
    """
    if a == 0 or b == 0:
        return 0.0
    return None if a is None or b is None else 2 * a * b / (a + b)
