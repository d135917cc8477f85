"""From files of reads to their bins, keeping only what is stored or written afterwards."""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from binstore.metrics.mad import split_by_label
from binstore.operations.clame.analysis import NO_MATES, Analysis, Method, analyse_edges
from binstore.operations.clame.joining import UNBINNED
from binstore.operations.overlaps.arrays import Counts, Ids
from binstore.operations.overlaps.reads import Reads, read_graph
from binstore.operations.overlaps.workspace import Workspace
from binstore.operations.refine.history import History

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
    rounds = analysis.rounds
    history = History(rounds, {})
    largest: dict[int, int] = {}
    for place in sorted(analysis.bin_of_round, key=lambda place: -len(rounds[place].members)):
        if (number := analysis.bin_of_round[place]) != UNBINNED:
            history.bin_of_round[place] = labels[number]
            largest.setdefault(number, place)
    origins = {
        number: analysis.origins[rounds[place].members[0]] for number, place in largest.items()
    }
    wanted = np.flatnonzero(np.isin(analysis.origins, [*origins.values()]))
    before = {
        analysis.origins[members[0]]: np.sort(analysis.values[members])
        for members in split_by_label(wanted, analysis.origins[wanted])
    }
    binned = np.flatnonzero(analysis.bins != UNBINNED)
    for members in split_by_label(binned, analysis.bins[binned]):
        number = analysis.bins[members[0]]
        history.add_histogram(largest[number], before[origins[number]], analysis.values[members])
    return history
