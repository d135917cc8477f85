"""The overlap graph: two reads are joined when an end word of one occurs in the other."""

from collections.abc import Iterator
from functools import partial
from itertools import starmap

import numpy as np

from binstore.errors import BinstoreError
from binstore.metrics.arrays import Counts
from binstore.operations.overlaps.arrays import slices_by_weight
from binstore.operations.overlaps.bases import Bases
from binstore.operations.overlaps.crowds import Crowds
from binstore.operations.overlaps.edges import Edges, Run, edge_keys, write_runs
from binstore.operations.overlaps.graph import Graph
from binstore.operations.overlaps.words import EndWords, Hits, n_limbs
from binstore.operations.overlaps.workspace import Workspace

CROWDED_OWNERS = 16  # The edges of a word that more reads than this end in are not listed.
MAX_LINKS = 1_000_000_000
TASK_BP = 1 << 22

# Memory, as measured. Listed edges are on disk and need none.
READ_BYTES = 170
LIMB_BYTES = 32  # A limb of both ends of a read, on both strands.
CROWDED_HIT_BYTES = 40
LINK_BYTES = 40


def memory_for(n_reads: int, n_bases: int, overlap_bp: int) -> int:
    """Return the bytes that it takes to overlap and bin reads, apart from their crowds."""
    return n_reads * (READ_BYTES + LIMB_BYTES * n_limbs(overlap_bp)) + n_bases // 4


def overlap_graph(bases: Bases, overlap_bp: int, work: Workspace) -> Graph:
    """Join reads where the first or last overlap_bp of one occur in the other, on either strand."""
    runs, crowds = _search(bases, overlap_bp, work)
    return Graph(bases.n_reads, Edges.merge(runs, work, crowds.implies), crowds)


def _search(bases: Bases, overlap_bp: int, work: Workspace) -> tuple[list[Run], Crowds]:
    """Write the edges of most words to disk, and make crowds of the others."""
    table = EndWords(bases, overlap_bp, CROWDED_OWNERS, work.pool)
    in_use = memory_for(bases.n_reads, 4 * len(bases.data), overlap_bp)
    crowded: list[Hits] = []
    n_crowded = 0

    def listed_edges(part: slice) -> Iterator[Counts]:
        for hits in table.scan(part):
            if len(table.crowded.words):
                is_crowded = table.is_crowded.take(hits.words)
                crowded.append(hits.where(is_crowded))
                hits = hits.where(~is_crowded)
            yield from starmap(edge_keys, table.owners(hits))

    runs: list[Run] = []
    parts = slices_by_weight(bases.stretches.lengths, TASK_BP)
    for written in work.pool.map(lambda part: write_runs(listed_edges(part), work), parts):
        runs += written
        n_crowded = sum(len(hits.reads) for hits in crowded)
        work.require_memory(in_use + n_crowded * CROWDED_HIT_BYTES, "these repetitive reads")
    crowds = Crowds.none(bases.n_reads)
    if n_crowded:
        held = Hits(*map(np.concatenate, zip(*crowded, strict=True)))
        check = partial(_check_links, work, in_use + n_crowded * CROWDED_HIT_BYTES)
        crowds = Crowds.find(bases.n_reads, *_renumbered(table.crowded, held), check)
    return runs, crowds


def _renumbered(ends: Hits, held: Hits) -> tuple[Hits, Hits]:
    """Number the held words afresh, and leave out the ends that no read holds."""
    words = np.unique(held.words)
    numbers = np.full(ends.words.max() + 1, -1, np.int32)
    numbers[words] = np.arange(len(words))
    ends, held = (Hits(reads, numbers[own]) for reads, own in (ends, held))
    return ends.where(ends.words >= 0), held


def _check_links(work: Workspace, in_use: int, n_links: int) -> None:
    if n_links > MAX_LINKS:
        cause = f"repetitive reads have {n_links:,} overlaps, over the limit of {MAX_LINKS:,}"
        raise BinstoreError(cause, "Ask for a longer --overlap, or give a subsample of the reads.")
    work.require_memory(in_use + n_links * LINK_BYTES, "these repetitive reads")
