"""How a contig's alignments divide it among genomes, and the labels that follow from that.

Alignments have the columns contig, genome, length (the contig's), contig_start and contig_stop.
Contigs and genomes are numbered from 0.
"""

import numpy as np

from binstore.metrics.arrays import (
    Array,
    Columns,
    best_by,
    distinct_pairs,
    paired,
    sums_by,
    where,
)
from binstore.metrics.intervals import added


def contig_parts(alignments: Columns) -> Columns:
    """Return what each alignment adds, so that sums over contigs count a base once.

    ``aligned_bp`` adds to the union of the contig's alignments, and ``part_bp`` to the union of
    those to one genome. ``contig_bp`` is the contig's length in its first alignment to a genome,
    and ``mapped_bp`` in its first of all.
    """
    contig, stretch = alignments["contig"], alignments["contig_stop"] - alignments["contig_start"]
    parts = {
        "aligned_bp": stretch,
        "part_bp": stretch.copy(),
        "contig_bp": alignments["length"].copy(),
        "mapped_bp": alignments["length"].copy(),
    }
    rows = _of_several(contig)
    several = where(alignments, rows)
    pair = paired(several["contig"], several["genome"])
    ends = several["contig_start"], several["contig_stop"]
    parts["aligned_bp"][rows] = added(several["contig"], *ends)
    parts["part_bp"][rows] = added(pair, *ends)
    for name, group in [("contig_bp", pair), ("mapped_bp", several["contig"])]:
        parts[name][np.delete(rows, np.unique(group, return_index=True)[1])] = 0
    return parts


def labels(alignments: Columns, min_part: float, min_aligned: float) -> Columns:
    """Label a contig with each genome whose part covers ``min_part`` percent of it.

    A contig without one is a chimera if its alignments cover ``min_aligned`` percent, and takes the
    genome of its largest part. ``is_first`` marks each contig's first label.
    """
    parts = contig_parts(alignments)
    contig, genome, pair = distinct_pairs(alignments["contig"], alignments["genome"])
    n_contigs = int(contig.max(initial=-1)) + 1
    part, length = (sums_by(pair, parts[name], len(contig)) for name in ("part_bp", "contig_bp"))
    aligned = sums_by(alignments["contig"], parts["aligned_bp"], n_contigs)[contig]
    is_largest = best_by(contig, part, n_contigs)[contig] == np.arange(len(contig))
    is_label = (100 * part >= min_part * length) | (
        is_largest & (100 * aligned >= min_aligned * length)
    )
    contig, genome = contig[is_label], genome[is_label]
    return {"contig": contig, "genome": genome, "is_first": np.diff(contig, prepend=-1) != 0}


def _of_several(contig: Array) -> Array:
    """Find the rows of the contigs that have several. Most have one, and need no sorting."""
    return np.flatnonzero(np.bincount(contig)[contig] > 1)
