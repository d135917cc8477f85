"""Edge analysis: bin the reads of a graph by MAD-filtering their edge counts."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from binstore.log import progress
from binstore.metrics.mad import Filtered, Floats, Indices, Round, Rule, mad_filter
from binstore.operations.clame.graph import Counts, Graph, Integers
from binstore.operations.clame.mending import UNBINNED, adopt_neighbours, mend

LOG_UNITS = 1 << 30  # Logarithms are summed as integers, so that their order does not matter.


@dataclass(frozen=True)
class Method:
    """How to bin a graph."""

    rule: Rule
    smooth: bool  # Filter the edge counts of a read's neighbours instead of its own.
    mend: bool  # Drop bins that are repeats, rejoin pieces of a genome and adopt stray reads.

    def changed(self, **settings: Any) -> "Method":
        """Return the method with those settings of its rule that are not None."""
        given = {name: value for name, value in settings.items() if value is not None}
        return replace(self, rule=replace(self.rule, **given))


PRESETS = {
    "default": Method(Rule(tolerance=-0.25, min_size=1000), smooth=True, mend=True),
    "paper": Method(Rule(min_size=1000), smooth=False, mend=False),
}


@dataclass(frozen=True)
class Analysis:
    """The bins of a graph, and how they came about."""

    bins: Integers  # One per read: 0 is the largest bin, and UNBINNED none.
    degrees: Integers
    values: Floats  # What was filtered, one per read.
    rounds: list[Round]
    bin_of_round: dict[int, int]  # Where each finished subgraph went: UNBINNED if a repeat.


def analyse_edges(graph: Graph, method: Method) -> Analysis:
    """Filter every connected subgraph, then those of the outliers, until no more bins form."""
    degrees = graph.degrees()
    values = _smoothed(graph, degrees) if method.smooth else degrees.astype(np.float64)
    rounds = _drain_pool(graph, values, method.rule)
    finished = [place for place, each in enumerate(rounds) if each.kept]
    bins = np.full(len(degrees), UNBINNED)
    for number, place in enumerate(finished):
        bins[rounds[place].members] = number
    fates: Integers = np.arange(len(finished))
    if method.mend and finished:
        fates = mend(graph, bins, values)
        bins = adopt_neighbours(graph, _relabel(bins, fates))
    ranks = _rank_by_size(bins)
    bin_of_round = dict(zip(finished, _relabel(fates, ranks).tolist(), strict=True))
    return Analysis(_relabel(bins, ranks), degrees, values, rounds, bin_of_round)


def _smoothed(graph: Graph, degrees: Counts) -> Floats:
    """Return the geometric mean of each read's neighbours' edge counts, or 0 if it has none.

    A read with errors has few edges of its own, so it would pass for part of a shallow genome. An
    arithmetic mean would let one neighbour with a poly-G tail outweigh all the others.
    """
    counts = np.maximum(degrees, 1)
    logs = np.rint(np.log(counts) * LOG_UNITS).astype(np.int64)
    return np.where(degrees > 0, np.exp(graph.neighbour_sums(logs) / counts / LOG_UNITS), 0)


def _drain_pool(graph: Graph, values: Floats, rule: Rule) -> list[Round]:
    rounds: list[Round] = []
    pool = np.arange(len(values))
    while len(pool):
        progress(f"filtering the edge counts of {len(pool):,} reads")
        result = _filter(graph, pool, values, rule)
        first = len(rounds)
        again = np.zeros(len(pool), bool)
        for each in result.rounds:
            parent = None if each.parent is None else first + each.parent
            rounds.append(replace(each, parent=parent, members=pool[each.members]))
            # A subgraph that gave no bin would give none the next time either.
            if parent is None and not result.outliers[each.members].all():
                again[each.members] = True
        pool = pool[again & result.outliers]
    return rounds


def _filter(graph: Graph, pool: Indices, values: Floats, rule: Rule) -> Filtered:
    return mad_filter(values[pool], rule, lambda places: graph.subgraphs(pool[places]))


def _rank_by_size(bins: Integers) -> Integers:
    """Return each bin's new number: largest first, then by first read."""
    numbers, firsts, sizes = np.unique(
        bins[bins != UNBINNED], return_index=True, return_counts=True
    )
    ranks = np.full(numbers.max(initial=0) + 1, UNBINNED)
    ranks[numbers[np.lexsort((firsts, -sizes))]] = np.arange(len(numbers))
    return ranks


def _relabel(bins: Integers, labels: Integers) -> Integers:
    return np.append(labels, UNBINNED)[bins]  # UNBINNED is -1, the last place.
