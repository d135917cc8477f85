"""Edge analysis: bin the reads of a graph by MAD-filtering their edge counts."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from binstore.log import note, progress
from binstore.metrics.arrays import Counts, Floats, Ids, Integers
from binstore.metrics.mad import Filtered, Round, Rule, mad_filter
from binstore.operations.clame.false_mates import are_false_mates
from binstore.operations.clame.joining import PIECE_READS, UNBINNED, join_pieces
from binstore.operations.overlaps.bases import Bases
from binstore.operations.overlaps.graph import Graph

LOG_UNITS = 1 << 30  # Logarithms are summed as integers, so that their order does not matter.
NO_MATES = np.empty((0, 2), np.int32)


@dataclass(frozen=True)
class Method:
    """How to bin a graph."""

    rule: Rule
    smooth: bool  # Filter the edge counts of a read's neighbours instead of its own.
    join: bool  # Join the pieces of each genome, and keep mates together.

    def changed(self, **settings: Any) -> Method:
        """Return the method with those settings of its rule that are not None."""
        given = {name: value for name, value in settings.items() if value is not None}
        return replace(self, rule=replace(self.rule, **given))


PRESETS = {
    "default": Method(Rule(tolerance=-0.25, min_size=1000), smooth=True, join=True),
    "paper": Method(Rule(min_size=1000), smooth=False, join=False),
}


@dataclass(frozen=True)
class Analysis:
    """The bins of a graph, and how they came about."""

    bins: Ids  # One per node: 0 is the largest bin, and UNBINNED none.
    origins: Ids  # One per node, the same for all that were connected before any cut.
    degrees: Counts
    values: Floats  # What was filtered, one per node.
    rounds: list[Round]
    bin_of_round: dict[int, int]  # Where each finished subgraph went, which may be UNBINNED.
    has_false_mates: bool  # The pairs were no pairs, and were ignored.


def analyse_edges(
    graph: Graph, method: Method, mates: Ids = NO_MATES, bases: Bases | None = None
) -> Analysis:
    """Filter every connected subgraph, then those of the outliers, and make bins of the pieces."""
    degrees, rule = graph.degrees(), method.rule
    values = _smoothed(graph, degrees) if method.smooth else degrees.astype(np.float64)
    # A piece that is too small for a bin may still be part of one.
    min_piece = min(rule.min_size, PIECE_READS) if method.join else rule.min_size
    rounds = _drain_pool(graph, values, replace(rule, min_size=min_piece))
    finished = [place for place, each in enumerate(rounds) if each.kept]
    pieces = np.full(graph.n_reads, UNBINNED, np.int32)
    for number, place in enumerate(finished):
        pieces[rounds[place].members] = number
    if has_false_mates := are_false_mates(graph, pieces, values, mates):
        note(
            "reads of the same name lie together no more often than any two reads, so they are "
            "taken for single reads and not for mates"
        )
        mates = NO_MATES
    if method.join and finished:
        progress(f"joining {len(finished):,} pieces")
        bins, fates, origins = join_pieces(graph, pieces, values, mates, bases, rule.min_size)
    else:
        bins, fates = pieces, np.arange(len(finished), dtype=np.int32)
        origins = graph.subgraphs(np.arange(graph.n_reads))
    ranks = _rank_by_size(bins, len(finished))
    bin_of_round = dict(zip(finished, ranks[fates].tolist(), strict=True))
    return Analysis(ranks[bins], origins, degrees, values, rounds, bin_of_round, has_false_mates)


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
    pool: Any = np.arange(len(values), dtype=np.int32)  # Half of what rounds would take in intp.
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


def _filter(graph: Graph, pool: Integers, values: Floats, rule: Rule) -> Filtered:
    return mad_filter(values[pool], rule, lambda places: graph.subgraphs(pool[places]))


def _rank_by_size(bins: Ids, n_labels: int) -> Ids:
    """Return each label's new number, from the largest bin. The last place is for UNBINNED."""
    sizes = np.bincount(bins[bins != UNBINNED], minlength=n_labels + 1)
    largest_first = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    ranks = np.full(len(sizes), UNBINNED, np.int32)
    ranks[largest_first] = np.arange(len(largest_first))
    return ranks
