"""The PlasEval dissimilarity of two sets of bins (Mane et al., BMC Bioinformatics 2024)."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from math import fsum
from typing import Literal, NamedTuple, Self

import numpy as np

from binstore.metrics.arrays import Flags
from binstore.metrics.cells import Cells
from binstore.metrics.matching import DEFAULT_BUDGET, MAX_BUDGET, Matching, match_repeats
from binstore.metrics.repeats import Cell, Repeat

Bins = Mapping[str, Iterable[str]]
Kind = Literal["split", "join", "extra", "missing"]


class Overlap(NamedTuple):
    """Two sets of bins, A and B, summed as far as is possible before repeats are matched.

    Bins are numbered in the order of their names. A weight is a sum of length ** alpha over copies.
    """

    cells: Cells  # The contigs with one copy on each side.
    repeats: Sequence[Repeat]  # The other contigs that both sides have.
    only_a_weight: float
    only_b_weight: float
    shared_weight: float  # Contigs that both sides have, their copies on both sides.

    @property
    def divisor(self) -> float:
        """Return the weight of all copies, or 1 if there is none, so that empty sets score 0."""
        return self.only_a_weight + self.only_b_weight + self.shared_weight or 1.0

    @property
    def needs_search(self) -> bool:
        """Tell whether the copies of some repeat can be matched in several ways."""
        return any(repeat.has_choice() for repeat in self.repeats)


@dataclass(frozen=True)
class Score:
    """A dissimilarity from 0 (the same bins) to 1 (no contig in common), and its four parts.

    `surplus` is the share of extra + missing that comes from contigs which both sides have. Unless
    `proven`, the true value lies between `dissimilarity_lower` and `dissimilarity`.
    """

    dissimilarity: float
    splits: float
    joins: float
    extra: float
    missing: float
    surplus: float
    dissimilarity_lower: float
    proven: bool


class Error(NamedTuple):
    """A part split off a bin of A or joined to a bin of B, or an extra or missing contig."""

    kind: Kind
    bin_a: str | None
    bin_b: str | None
    contigs: tuple[str, ...]
    cost: float


@dataclass(frozen=True)
class Dissimilarity(Score):
    """A score with the errors whose costs add up to it, the dearest first."""

    errors: tuple[Error, ...]


class Parts(NamedTuple):
    """What each two bins share once repeats are matched, and which parts lead their bins."""

    cells: Cells
    leads_a: Flags  # The others are split off their bin of A.
    leads_b: Flags  # The others are joined to their bin of B.

    @classmethod
    def of(cls, overlap: Overlap, pairs: Sequence[Sequence[Cell]]) -> Self:
        """Take, for each repeat, the pairs of bins in which its copies are matched."""
        cells = overlap.cells.plus(
            (*cell, repeat.length_bp)
            for repeat, matched in zip(overlap.repeats, pairs, strict=True)
            for cell in matched
        )
        return cls(cells, *cells.leading())

    def splits_and_joins(self, alpha: float) -> tuple[float, float]:
        # Sorted, so that the sums do not depend on how the bins are named.
        split, joined = (np.sort(self.cells.n_bp[~leads]) for leads in (self.leads_a, self.leads_b))
        return float((split ** float(alpha)).sum()), float((joined ** float(alpha)).sum())


class Solution(NamedTuple):
    """A score, and the matching behind it."""

    score: Score
    pairs: list[list[Cell]]  # For each repeat, the bins in which its copies are matched.
    parts: Parts


def dissimilarity(
    bins_a: Bins,
    bins_b: Bins,
    lengths: Mapping[str, int],
    alpha: float = 0.5,
    budget: float = DEFAULT_BUDGET,
) -> Dissimilarity:
    """Return what it costs to turn bins A into bins B, each given as bin name -> contigs.

    A contig may be in several bins, and several times in one. `alpha`, from 0 to 1, is how much
    length matters. `budget` limits the search for the best matching of repeats. It counts work, so
    results repeat; one unit is roughly a second.

    >>> predicted = {"p": ["x", "y", "z"]}
    >>> truth = {"t1": ["x"], "t2": ["y"]}
    >>> result = dissimilarity(predicted, truth, {"x": 900, "y": 100, "z": 400})
    >>> result.splits, result.extra, result.proven
    (0.1, 0.2, True)
    >>> result.errors[1]
    Error(kind='split', bin_a='p', bin_b='t2', contigs=('y',), cost=0.1)
    """
    copies = _copies(bins_a, bins_b, lengths)
    overlap, repeat_names = _overlap(copies, alpha)
    score, matched, parts = solve(overlap, alpha, budget)
    pairs = {name: contig.in_order() for name, contig in copies.items()}
    pairs.update(zip(repeat_names, matched, strict=True))
    names = sorted(bins_a), sorted(bins_b)
    errors = _errors(copies, pairs, parts, names, alpha, overlap.divisor)
    return Dissimilarity(**vars(score), errors=errors)


def dissimilarity_score(
    bins_a: Bins, bins_b: Bins, lengths: Mapping[str, int], alpha: float, budget: float
) -> Score:
    """Do as ``dissimilarity``, but save the time that listing the errors takes."""
    overlap, _ = _overlap(_copies(bins_a, bins_b, lengths), alpha)
    return solve(overlap, alpha, budget).score


def solve(overlap: Overlap, alpha: float, budget: float) -> Solution:
    """Match the repeats as cheaply as the budget allows, and add up the costs."""
    if not 0 <= budget <= MAX_BUDGET:
        raise ValueError(f"the budget must be between 0 and {MAX_BUDGET:,}, not {budget}")
    if overlap.needs_search:
        matching = match_repeats(overlap.cells.bp_by_cell(), overlap.repeats, alpha, budget)
    else:
        matching = Matching([repeat.in_order() for repeat in overlap.repeats], 0.0, frozenset())
    parts = Parts.of(overlap, matching.pairs)
    splits, joins = parts.splits_and_joins(alpha)
    excess = [(len(r.bins_a) - len(r.bins_b)) * r.length_bp**alpha for r in overlap.repeats]
    surplus_a = fsum(weight for weight in excess if weight > 0)
    surplus_b = fsum(-weight for weight in excess if weight < 0)
    extra, missing = overlap.only_a_weight + surplus_a, overlap.only_b_weight + surplus_b
    cost = fsum((splits, joins, extra, missing))
    gap = _gap(overlap, matching, alpha, splits + joins)

    def share(weight: float) -> float:
        return min(weight / overlap.divisor, 1.0)

    score = Score(
        dissimilarity=share(cost),
        splits=share(splits),
        joins=share(joins),
        extra=share(extra),
        missing=share(missing),
        surplus=share(surplus_a + surplus_b),
        dissimilarity_lower=share(cost - gap),
        proven=gap == 0,
    )
    return Solution(score, matching.pairs, parts)


def placed_copies(contig: Repeat, pairs: Sequence[Cell]) -> list[tuple[int | None, int | None]]:
    """Return the matched pairs of bins, and the bin of each unmatched copy paired with None."""
    side = len(contig.bins_a) < len(contig.bins_b)
    matched = sorted((cell[side] for cell in pairs), reverse=True)
    placed: list[tuple[int | None, int | None]] = [*pairs]
    for number in contig.bins_b if side else contig.bins_a:
        if matched and matched[-1] == number:
            matched.pop()
        else:
            placed.append((None, number) if side else (number, None))
    return placed


def _gap(overlap: Overlap, matching: Matching, alpha: float, cost: float) -> float:
    """Return the most by which a better matching could lower splits + joins, now at `cost`."""
    if not matching.unsearched:
        return min(matching.gap, cost)
    # Adding contigs never lowers the cost, so a bound without some repeats holds with them.
    searched = [[] if i in matching.unsearched else p for i, p in enumerate(matching.pairs)]
    lower = sum(Parts.of(overlap, searched).splits_and_joins(alpha)) - matching.gap
    return max(cost - max(lower, 0.0), 0.0)


def _copies(bins_a: Bins, bins_b: Bins, lengths: Mapping[str, int]) -> dict[str, Repeat]:
    """Return each contig's length and the numbers of the bins that hold its copies."""
    if any(isinstance(contigs, str) for bins in (bins_a, bins_b) for contigs in bins.values()):
        raise ValueError("each bin must be a list of contigs, not one name")
    homes: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, bins in enumerate((bins_a, bins_b)):
        for number, name in enumerate(sorted(bins)):
            for contig in bins[name]:
                homes[contig][side].append(number)
    for contig in homes:
        if contig not in lengths or not lengths[contig] >= 0:
            raise ValueError(f"contig {contig!r} needs a length of 0 or more")
    return {name: Repeat(lengths[name], tuple(a), tuple(b)) for name, (a, b) in homes.items()}


def _overlap(copies: Mapping[str, Repeat], alpha: float) -> tuple[Overlap, list[str]]:
    """Return what the two sides share, and the name of each of its repeats."""
    if not 0 <= alpha <= 1:
        raise ValueError(f"alpha must be between 0 and 1, not {alpha}")
    singles, repeats = [], {}
    only_a: list[float] = []
    only_b: list[float] = []
    shared: list[float] = []
    for name, contig in copies.items():
        length, bins_a, bins_b = contig
        weights = only_a if not bins_b else only_b if not bins_a else shared
        weights.append((len(bins_a) + len(bins_b)) * length**alpha)
        if len(bins_a) == len(bins_b) == 1:
            singles.append((bins_a[0], bins_b[0], length))
        elif bins_a and bins_b:
            repeats[name] = contig
    totals = fsum(only_a), fsum(only_b), fsum(shared)
    return Overlap(Cells.of(singles), [*repeats.values()], *totals), [*repeats]


def _errors(
    copies: Mapping[str, Repeat],
    pairs: Mapping[str, Sequence[Cell]],
    parts: Parts,
    names: tuple[Sequence[str], Sequence[str]],
    alpha: float,
    divisor: float,
) -> tuple[Error, ...]:
    errors = []
    contigs: dict[Cell, list[str]] = defaultdict(list)
    for name, contig in sorted(copies.items()):
        cost = contig.length_bp**alpha / divisor
        for a, b in placed_copies(contig, pairs[name]):
            if a is not None and b is not None:
                contigs[a, b].append(name)
            elif a is not None:
                errors.append(Error("extra", names[0][a], None, (name,), cost))
            elif b is not None:
                errors.append(Error("missing", None, names[1][b], (name,), cost))
    sizes = parts.cells.bp_by_cell().items()
    kinds: dict[Kind, Flags] = {"split": parts.leads_a, "join": parts.leads_b}
    for kind, leads in kinds.items():
        for (a, b), size in compress(sizes, ~leads):
            cost = size**alpha / divisor
            errors.append(Error(kind, names[0][a], names[1][b], tuple(contigs[a, b]), cost))
    return tuple(sorted(errors, key=lambda error: -error.cost))
