"""Notice pairs that are none, as when two files of single reads both count from read1.

Keeping such mates together would mix all the genomes.
"""

import numpy as np

from binstore.metrics.arrays import Floats, Ids, Integers
from binstore.operations.overlaps.edges import edge_keys
from binstore.operations.overlaps.graph import Graph

MIN_SPAN = 10  # In read lengths. A shorter piece may be too short to hold both true mates.
MIN_PARTED_PAIRS = 100  # Fewer say nothing about the rest.
MAX_PARTED_SHARE = 0.75  # Of the pairs that chance would part.


def are_false_mates(graph: Graph, pieces: Ids, depths: Floats, mates: Ids) -> bool:
    """Tell whether mates lie in two distant pieces about as often as any two reads do."""
    labels = pieces + 1  # The reads that are in no piece get 0.
    n_reads = np.bincount(labels)
    is_long = n_reads >= MIN_SPAN * np.bincount(labels, depths) / np.maximum(n_reads, 1)
    is_long[0] = False
    ends = labels[mates]
    first, second = ends[is_long[ends].all(axis=1)].T
    strangers = np.random.default_rng(0).permutation(second)

    def are_parted_by_chance(touching: Integers) -> bool:
        n_parted, n_by_chance = (
            np.isin(edge_keys(first, others), touching, invert=True).sum()
            for others in (second, strangers)
        )
        return bool(n_parted >= max(MIN_PARTED_PAIRS, MAX_PARTED_SHARE * n_by_chance))

    # The pieces of a very deep genome can lie on top of each other, so those that touch count as
    # one. Finding them takes a pass over all edges, which the first test nearly always saves.
    return are_parted_by_chance(np.empty(0, np.int64)) and are_parted_by_chance(
        edge_keys(*graph.contacts(labels))
    )
