"""The overlap graph: two reads are joined when an end word of one occurs in the other."""

import os
from collections.abc import Sequence
from concurrent.futures import Executor, ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from binstore.errors import BinstoreError
from binstore.operations.clame.graph import Counts, Graph, Integers, edge_keys, edge_table, marks
from binstore.operations.clame.words import Hits, find_end_words

DEFAULT_THREADS = 8  # Or fewer, on fewer cores.
CROWDED_PAIRS = 4096  # A word that joins more pairs of reads than this is crowded.
MAX_PAIRS = 1_000_000_000  # Listing that many takes about 25 GB.


def overlap_graph(sequences: Sequence[bytes], overlap_bp: int, threads: int | None = None) -> Graph:
    """Join reads where the first or last overlap_bp of one occur in the other, on either strand."""
    # Threads help because numpy releases the GIL.
    with ThreadPoolExecutor(threads or min(os.cpu_count() or 1, DEFAULT_THREADS)) as pool:
        return _overlap_graph(sequences, overlap_bp, pool)


def _overlap_graph(sequences: Sequence[bytes], overlap_bp: int, pool: Executor) -> Graph:
    ends, held = find_end_words(sequences, overlap_bp, pool)
    n_reads, n_words = len(sequences), int(ends.words.max(initial=0)) + 1
    n_pairs = _count(n_words, [ends]) * _count(n_words, held)
    crowded = n_pairs > CROWDED_PAIRS
    _check_size(n_pairs[~crowded].sum())
    crowd, links = _crowds(_table(n_reads, [ends], crowded), _table(n_reads, held, crowded))
    owners = _table(n_reads, [ends], ~crowded).T.tocsr()

    def listed_edges(hits: Hits) -> Counts:
        found = owners[hits.words]
        some, others = hits.reads.repeat(np.diff(found.indptr)), found.indices
        if links.nnz and len(some):
            listed = ~links[crowd[some], crowd[others]]
            some, others = some[listed], others[listed]
        return edge_keys(some, others)

    keys = np.concatenate([*pool.map(listed_edges, held)])
    del held
    return Graph(edge_table(n_reads, keys), crowd, links)


def _crowds(ends: csr_array, held: csr_array) -> tuple[Integers, csr_array]:
    """Group the reads that end in and hold the same words, and link the groups that overlap."""
    roles = held.astype(np.int8) + ends  # 1 holds the word, 2 also ends in it.
    roles.sort_indices()
    traits = roles.indices.astype(np.int64) * 2 + roles.data
    reads = np.flatnonzero(np.diff(roles.indptr))
    numbers: dict[bytes, int] = {}
    crowd = np.full(roles.shape[0], -1)
    crowd[reads] = [
        numbers.setdefault(traits[start:stop].tobytes(), len(numbers))
        for start, stop in zip(roles.indptr[reads], roles.indptr[reads + 1], strict=True)
    ]
    _, delegates, crowd = np.unique(crowd, return_index=True, return_inverse=True)
    ends, held = ends[delegates], held[delegates]
    _check_size(ends.sum(axis=0) @ held.sum(axis=0))
    one_way = held @ ends.T
    links = one_way + one_way.T
    links.sum_duplicates()  # Sorts each row, so that a cell is found by bisection.
    return crowd, links


def _count(n_words: int, batches: list[Hits]) -> Counts:
    counts = np.zeros(n_words, np.int64)
    for hits in batches:
        np.add.at(counts, hits.words, 1)
    return counts


def _table(n_reads: int, batches: list[Hits], wanted: NDArray[np.bool_]) -> csr_array:
    """Return the hits of the wanted words as a table of reads by words."""
    kept = [np.compress(wanted.take(hits.words), hits, axis=1) for hits in batches]
    reads, words = np.hstack(kept)
    return marks(reads, words, (n_reads, len(wanted)))


def _check_size(n_pairs: int) -> None:
    if n_pairs > MAX_PAIRS:
        cause = f"the reads have {n_pairs:,} overlaps, over the limit of {MAX_PAIRS:,}"
        raise BinstoreError(cause, "Ask for a longer --overlap, or give a subsample of the reads.")
