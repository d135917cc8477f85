"""Files of reads, or a ready graph, as a graph with named nodes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, count, islice
from pathlib import Path
from typing import NamedTuple, TextIO

import numpy as np

from binstore.errors import BinstoreError, InputError, counted
from binstore.formats.graphs import read_edges
from binstore.formats.reads import format_of, read_batches
from binstore.log import note, progress
from binstore.metrics.arrays import Ids, Integers
from binstore.operations.overlaps.bases import Bases, gather, minimizers, pack
from binstore.operations.overlaps.edges import BLOCK_KEYS
from binstore.operations.overlaps.graph import Graph
from binstore.operations.overlaps.names import MATE_RULE, find_mates, lines_of
from binstore.operations.overlaps.search import memory_for, overlap_graph
from binstore.operations.overlaps.workspace import Workspace, workspace
from binstore.store import Store
from binstore.store.preloading import preload

DEFAULT_OVERLAP_BP = 70
MAX_OVERLAP_BP = 1000
MAX_READS = 500_000_000  # Four words of each are numbered in 31 bits.
NAME_BYTES = 300  # The memory for a node of a ready graph.
PAIRING_BYTES = 60  # The memory for a read, besides its bases, while mates are found.


@dataclass(frozen=True)
class Reads:
    """The reads, or the nodes of a ready graph, in the order of the files."""

    paths: Sequence[Path]
    headers: Path
    """A file with a line for each read."""
    suffixes: Integers
    """1 or 2 if the read's name gets /1 or /2, to tell it from its mate's, and else 0."""
    pairs: Ids
    """A row for each pair: the places of its first mate and its second."""
    lengths: Ids | None = None
    """None for a ready graph."""

    def named(self, table: str) -> str:
        """Return SQL that adds `contig`, the read's name, to a table with the column `suffix`."""
        return f"""
            SELECT split_part(line, ' ', 1) || ['', '/1', '/2'][suffix + 1] AS contig, {table}.*
            FROM {lines_of(self.headers)} POSITIONAL JOIN {table}"""


class ReadGraph(NamedTuple):
    reads: Reads
    graph: Graph
    nodes: Ids
    """Each read's number in the graph, which does not depend on the order of the files."""
    bases: Bases | None = None
    """The sequences by node, or None for a ready graph."""


def read_degrees(path: Path, store: Store) -> dict[str, float]:
    """Return the number of edges of each node of a graph, or of each read in a file."""
    with workspace(store) as work:
        reads, graph, nodes, _ = read_graph([path], DEFAULT_OVERLAP_BP, work)
        columns = {"suffix": reads.suffixes, "degree": graph.degrees()[nodes]}
        with work.session() as session:
            session.connection.register("node", columns)
            return dict(session.rows(f"SELECT contig, degree FROM ({reads.named('node')})"))


def read_graph(paths: Sequence[Path], overlap_bp: int, work: Workspace) -> ReadGraph:
    """Overlap the reads of FASTA or FASTQ files, or take the edges of one file of another kind."""
    if not 1 <= overlap_bp <= MAX_OVERLAP_BP:
        cause = f"the overlap {overlap_bp} is not from 1 to {MAX_OVERLAP_BP:,} bases"
        raise BinstoreError(cause, f"For short reads, {DEFAULT_OVERLAP_BP} is usual.")
    formats = [*map(format_of, paths)]
    for n, path in enumerate(paths):
        if formats[n] == "other" and len(paths) > 1:
            fix = "Give several files of reads, or one graph."
            raise InputError(path, None, "the file has no FASTA or FASTQ record", fix)
        if any(map(path.samefile, paths[:n])):
            raise InputError(path, None, "the file is given twice", "Give each file once.")
    if not {"FASTA", "FASTQ"} & {*formats}:
        return _ready(paths[0], overlap_bp, work)
    for path, content in zip(paths, formats, strict=True):
        if content == "empty":
            note(f"{path} has no reads")
    return _overlapped(paths, overlap_bp, work)


def _overlapped(paths: Sequence[Path], overlap_bp: int, work: Workspace) -> ReadGraph:
    headers = work.new_file()
    file_ends: list[int] = []

    def sequences(out: TextIO) -> Iterator[list[str]]:
        n_reads = n_bases = 0
        for path in paths:
            progress(f"reading {path}")
            for batch in read_batches(path):
                out.write("\n".join(batch.headers).replace("\t", " ") + "\n")
                n_reads, n_bases = n_reads + len(batch.bases), n_bases + sum(map(len, batch.bases))
                _check_size(n_reads, memory_for(n_reads, n_bases, overlap_bp), work)
                yield batch.bases
            file_ends.append(n_reads)

    with headers.open("w", encoding="utf-8", newline="\n") as out:
        packed = work.ahead(partial(pack, overlap_bp=overlap_bp), sequences(out))
        bases, lengths = gather(packed)
    if (longest := lengths.max()) < overlap_bp:
        cause = f"the longest read has {longest} bases, too few for an overlap of {overlap_bp}"
        raise InputError(
            paths[0], None, cause, "Ask for about half a read's length with --overlap."
        )
    progress(f"pairing {len(lengths):,} reads")
    # Pairing keeps only one core busy.
    hashes = minimizers(bases.data, lengths, work.pool)
    preload("scipy.sparse", "scipy.sparse.csgraph")
    with work.session(len(bases.data) + len(lengths) * PAIRING_BYTES) as session:
        order, pairs, suffixes = find_mates(headers, paths, np.array(file_ends), session)
    if (n_single := len(order) - pairs.size) and (len(pairs) or len(paths) > 1):
        note(f"no mate was found for {counted(n_single, 'read')}: {MATE_RULE}")
    nodes = _number_by_minimizer(order, np.concatenate([*hashes]))
    del order
    bases = bases.renumbered(nodes)
    progress(f"overlapping {len(lengths):,} reads")
    graph = overlap_graph(bases, overlap_bp, work)
    return ReadGraph(Reads(paths, headers, suffixes, pairs, lengths), graph, nodes, bases)


def _number_by_minimizer(by_name: Ids, hashes: Integers) -> Ids:
    """Give reads that overlap nearby numbers, so that their data share the processor's cache.

    Without that, time would grow much faster than the number of reads. Names break the ties.
    """
    keys = hashes[by_name] >> 16 << 32 | np.arange(len(by_name), dtype=np.uint64)
    keys.sort()
    nodes = np.empty(len(keys), np.int32)
    nodes[by_name[keys.astype(np.int32)]] = np.arange(len(keys), dtype=np.int32)
    return nodes


def _ready(path: Path, overlap_bp: int, work: Workspace) -> ReadGraph:
    progress(f"reading {path}")
    numbers: dict[str, int] = defaultdict(count().__next__)
    ends = map(numbers.__getitem__, chain.from_iterable(read_edges(path, overlap_bp)))
    files = []
    while len(batch := np.fromiter(islice(ends, 2 * BLOCK_KEYS), np.int32)):
        _check_size(len(numbers), len(numbers) * NAME_BYTES, work)
        files.append(work.new_file())
        batch.tofile(files[-1])
    if not numbers:
        raise InputError(path, None, "the file has no read or edge", "Check that it is whole.")
    names, headers = sorted(numbers), work.new_file()
    headers.write_text("\n".join(names) + "\n", "utf-8", newline="\n")
    ranks = np.argsort([*map(numbers.__getitem__, names)]).astype(np.int32)
    batches = (ranks[np.fromfile(file, np.int32)].reshape(-1, 2) for file in files)
    reads = Reads([path], headers, np.zeros(len(names), np.int8), np.empty((0, 2), np.int32))
    graph = Graph.from_pairs(len(names), batches, work)
    return ReadGraph(reads, graph, np.arange(len(names), dtype=np.int32))


def _check_size(n_reads: int, n_bytes: int, work: Workspace) -> None:
    if n_reads > MAX_READS:
        raise BinstoreError(f"there are over {MAX_READS:,} reads", "Give a subsample of them.")
    work.require_memory(n_bytes, f"the first {n_reads:,} reads already")
