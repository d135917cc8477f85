"""A file of reads, or a ready graph, as a graph whose nodes are in order of name.

That order breaks all ties, so the order of the file changes nothing.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

import numpy as np

from binstore.errors import BinstoreError, InputError
from binstore.formats.graphs import first_lines, read_edges
from binstore.formats.sequences import read_sequences
from binstore.log import progress
from binstore.operations.clame.graph import Graph
from binstore.operations.clame.overlaps import overlap_graph

DEFAULT_OVERLAP_BP = 70
MAX_OVERLAP_BP = 1000


class Reads(NamedTuple):
    graph: Graph
    names: Sequence[str]
    lines: Sequence[int]  # Where the file has each; 0 in a ready graph.
    headers: Sequence[str] = ()  # Like the sequences, empty for a ready graph.
    sequences: Sequence[bytes] = ()


def has_sequences(path: Path) -> bool:
    return "".join(first_lines(path)[:1]).startswith((">", "@"))


def read_graph(
    path: Path, overlap_bp: int = DEFAULT_OVERLAP_BP, threads: int | None = None
) -> Reads:
    """Overlap the reads of a FASTA or FASTQ file, or take the edges of any other file."""
    if not 1 <= overlap_bp <= MAX_OVERLAP_BP:
        cause = f"the overlap {overlap_bp} is not from 1 to {MAX_OVERLAP_BP:,} bases"
        raise BinstoreError(cause, f"For short reads, {DEFAULT_OVERLAP_BP} is usual.")
    progress(f"reading {path}")
    reads = (
        _overlapped(path, overlap_bp, threads) if has_sequences(path) else _ready(path, overlap_bp)
    )
    if not reads.names:
        raise InputError(path, None, "the file has no read or edge", "Check that it is whole.")
    return reads


def _overlapped(path: Path, overlap_bp: int, threads: int | None) -> Reads:
    # Columns, since the garbage collector would walk a million tuples over and over.
    names, lines, headers, sequences = [], [], [], []
    for record in read_sequences(path):
        names.append(record.name)
        lines.append(record.line)
        headers.append(record.header)
        sequences.append(record.bases.encode())
    order = sorted(range(len(names)), key=names.__getitem__)
    names, lines = [names[n] for n in order], [lines[n] for n in order]
    _require_distinct(path, names, lines)
    headers, sequences = [headers[n] for n in order], [sequences[n] for n in order]
    if (longest := max(map(len, sequences))) < overlap_bp:
        cause = f"the longest read has {longest} bases, too few for an overlap of {overlap_bp}"
        raise InputError(path, None, cause, "Ask for about half a read's length with --overlap.")
    progress(f"overlapping {len(names):,} reads")
    return Reads(overlap_graph(sequences, overlap_bp, threads), names, lines, headers, sequences)


def _require_distinct(path: Path, names: Sequence[str], lines: Sequence[int]) -> None:
    if not names[0]:
        raise InputError(path, lines[0], "the read has no name", "Give it one.")
    for n in range(1, len(names)):
        if names[n] == names[n - 1]:
            cause = f"the read at line {lines[n - 1]} is also named {names[n]!r}"
            fix = "A name ends at its first space. Tell mates apart before it, as with /1 and /2."
            raise InputError(path, lines[n], cause, fix)


def _ready(path: Path, overlap_bp: int) -> Reads:
    numbers: dict[str, int] = defaultdict(count().__next__)
    ends = np.fromiter(
        map(numbers.__getitem__, chain.from_iterable(read_edges(path, overlap_bp))), np.int32
    )
    names = sorted(numbers)
    ends = np.argsort([numbers[name] for name in names]).astype(np.int32)[ends]
    return Reads(Graph.from_pairs(len(names), ends[::2], ends[1::2]), names, [0] * len(names))
