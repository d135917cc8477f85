"""Undo the harm that edge analysis does around repeats. None of this is in CLAME's paper.

Cutting out a repeat parts the genomes that share it, but also breaks each genome into pieces, takes
the repeat's flanks with it, and lets the repeat come back from the pool as a mixed bin.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from binstore.metrics.mad import Floats
from binstore.operations.clame.graph import Graph, Integers, connect, marks

Flags = NDArray[np.bool_]

UNBINNED = -1
REPEAT_SPAN = 15  # Reads over edges per read: about 2 kb of 150-base reads.
REPEAT_EXCESS = 1.3  # A repeat is this much deeper than all that it joins.
ALIKE_ERRORS = 3  # Depths this many standard errors apart, or fewer, may be one genome's.


def mend(graph: Graph, bins: Integers, depths: Floats) -> Integers:
    """Return for each bin the one that it becomes part of, or UNBINNED if it is a repeat."""
    n_bins = int(bins.max()) + 1
    # A part is a bin or a connected group of unbinned reads.
    parts, unbinned = bins.copy(), np.flatnonzero(bins == UNBINNED)
    parts[unbinned] = n_bins + graph.subgraphs(unbinned)
    touching = graph.contacts(parts)
    size = np.bincount(parts)
    depth = np.bincount(parts, depths) / size
    loose = np.arange(len(size)) >= n_bins
    loose |= _repeats(touching, loose | (size < REPEAT_SPAN * depth), depth)
    genome = connect(len(size), *_pieces_of_one_genome(touching, loose, size, depth))
    return np.where(loose, UNBINNED, genome)[:n_bins]


def adopt_neighbours(graph: Graph, bins: Integers) -> Integers:
    """Put each unbinned read whose binned neighbours are all in one bin into that bin."""
    places = np.maximum(bins, 0).astype(np.int64)
    n_binned = graph.neighbour_sums((bins != UNBINNED).astype(np.int64))
    total, squares = graph.neighbour_sums(places), graph.neighbour_sums(places**2)
    mean = total // np.maximum(n_binned, 1)
    unanimous = (n_binned > 0) & (squares == n_binned * mean**2)  # So their variance is 0.
    return np.where((bins == UNBINNED) & unanimous, mean, bins)


def _repeats(touching: csr_array, short: Flags, depth: Floats) -> Flags:
    """Flag short parts that lie between several long ones and are deeper than all of them."""
    junction, flanks = _junctions(touching, short)
    deepest = flanks.multiply(depth).max(axis=1).toarray()
    between: Flags = flanks.sum(axis=1) > 1
    deeper: Flags = depth > REPEAT_EXCESS * deepest[junction]
    return short & between[junction] & deeper


def _pieces_of_one_genome(
    touching: csr_array, loose: Flags, size: Integers, depth: Floats
) -> tuple[Integers, Integers]:
    """Pair bins of like depth that touch, or that are the only two of that depth at a junction.

    Three or more at a junction are left apart: they are as likely to be several genomes.
    """

    def alike(some: Integers, others: Integers) -> Flags:
        # The number of reads on a stretch of genome is Poisson.
        error = np.sqrt(1 / size[some] + 1 / size[others])
        close: Flags = np.abs(np.log(depth[some] / depth[others])) <= ALIKE_ERRORS * error
        return close

    junction, flank = _junctions(touching, loose)[1].nonzero()
    order = np.lexsort((depth[flank], junction))
    junction, flank = junction[order], flank[order]
    paired = np.pad((junction[1:] == junction[:-1]) & alike(flank[1:], flank[:-1]), 1)
    only = np.flatnonzero(paired[1:-1] & ~paired[2:] & ~paired[:-2])
    some, others = touching.nonzero()
    direct = ~loose[some] & ~loose[others] & alike(some, others)
    return np.append(flank[only], some[direct]), np.append(flank[only + 1], others[direct])


def _junctions(touching: csr_array, inside: Flags) -> tuple[Integers, csr_array]:
    """Group connected inside parts. Return each part's group, and what each group touches."""
    some, others = touching.nonzero()
    within, leaving = inside[some] & inside[others], inside[some] & ~inside[others]
    junction = connect(len(inside), some[within], others[within])
    return junction, marks(junction[some[leaving]], others[leaving], touching.shape)
