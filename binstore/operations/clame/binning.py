"""From files of reads to their bins, keeping only what is stored or written afterwards."""

import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from binstore.metrics.arrays import Columns, Counts, Floats, Ids, Integers
from binstore.metrics.mad import STATISTICS, split_by_label
from binstore.operations.clame.analysis import NO_MATES, Analysis, Method, analyse_edges
from binstore.operations.clame.joining import UNBINNED
from binstore.operations.overlaps.reads import Reads, read_graph
from binstore.operations.overlaps.workspace import Workspace
from binstore.operations.refine.groups import Groups
from binstore.operations.refine.history import History
from binstore.operations.refine.rounds import STOPS

HELD_BYTES = 100  # The memory that a ReadBinning takes for each read.


class ReadBinning(NamedTuple):
    reads: Reads
    bins: Ids
    """For each read a place among the labels, or UNBINNED."""
    labels: list[str]
    degrees: Counts
    history: History
    variable: str
    """What the filtered values are called."""
    wall_seconds: float
    cpu_seconds: float


def bin_reads(
    paths: Sequence[Path], overlap_bp: int, method: Method, work: Workspace
) -> ReadBinning:
    """Build the graph of the reads, and bin it."""
    started, cpu_started = time.perf_counter(), time.process_time()
    reads, graph, nodes, bases = read_graph(paths, overlap_bp, work)
    analysis = analyse_edges(graph, method, nodes[reads.pairs], bases)
    del graph, bases
    if analysis.has_false_mates:
        reads = replace(reads, pairs=NO_MATES)
    n_bins = int(analysis.bins.max()) + 1
    # Padded numbers make the order of the names the order of size.
    labels = [f"bin_{n:0{len(str(n_bins))}}" for n in range(1, n_bins + 1)]
    return ReadBinning(
        reads,
        analysis.bins[nodes],
        labels,
        analysis.degrees[nodes],
        _history(analysis, labels),
        "degree of neighbours" if method.smooth else "degree",
        time.perf_counter() - started,
        time.process_time() - cpu_started,
    )


def _history(analysis: Analysis, labels: Sequence[str]) -> History:
    """Show each bin against the subgraph that it came from, with its largest piece's cut."""
    rounds = _as_columns(analysis)
    by_size = np.argsort(-rounds["size"], kind="stable")
    numbers, firsts = np.unique(rounds["bin_number"][by_size], return_index=True)
    numbers, largest = numbers[numbers != UNBINNED], by_size[firsts[numbers != UNBINNED]]
    origins = analysis.origins[[analysis.rounds[place].members[0] for place in largest]]
    before = _values_of(origins, analysis.origins, analysis.values)
    after = _values_of(numbers, analysis.bins, analysis.values)
    return History.of(rounds, labels, largest, before, after)


def _as_columns(analysis: Analysis) -> Columns:
    names = "owner", "round", "parent_round", "bin_number", "stop", *STATISTICS
    bin_of = analysis.bin_of_round.get
    rows = (
        (0, place, each.parent, bin_of(place, UNBINNED), STOPS.index(each.stop), *each.statistics())
        for place, each in enumerate(analysis.rounds)
    )
    table = np.fromiter(chain.from_iterable(rows), float).reshape(-1, len(names))
    columns = dict(zip(names, np.ascontiguousarray(table.T), strict=True))
    return columns | {name: columns[name].astype(int) for name in ("owner", "bin_number", "stop")}


def _values_of(wanted: Integers, labels: Ids, values: Floats) -> Groups:
    """Return the values of each wanted label. Labels that repeat share their values."""
    places = np.flatnonzero(np.isin(labels, wanted))
    groups = sorted(split_by_label(places, labels[places]), key=lambda own: labels[own[0]])
    return Groups.of([values[own] for own in groups]).take(np.unique_inverse(wanted)[1])
