"""Graphs of reads whose nodes are in the order given."""

from contextlib import contextmanager

import numpy as np

import binstore
from binstore.operations.overlaps.bases import gather, pack
from binstore.operations.overlaps.search import overlap_graph
from binstore.operations.overlaps.workspace import workspace


@contextmanager
def overlapped(reads, overlap_bp=70, memory=None):
    with workspace(binstore.connect(memory=memory)) as work:
        halves = reads[: len(reads) // 2], reads[len(reads) // 2 :]
        bases = gather(pack([*map(bytes.decode, half)], overlap_bp) for half in halves)[0]
        yield overlap_graph(bases, overlap_bp, work)


def edges_of(graph):
    """The edges as a set of pairs, the lower node first."""
    some, others = graph.contacts(np.arange(graph.n_reads, dtype=np.int32))
    return set(zip(some.tolist(), others.tolist(), strict=True))


def reverse_complement(read):
    return read.translate(bytes.maketrans(b"ACGT", b"TGCA"))[::-1]
