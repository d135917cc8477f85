"""Seeded shotgun reads from random circular genomes that share a repeat."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

BASES = np.frombuffer(b"ACGT", np.uint8)


def simulate_reads(
    genome_bp: int = 12_000,
    depths: Sequence[float] = (15, 30, 60),
    read_bp: int = 150,
    repeat_bp: int = 600,
    copies: int = 2,
    error_rate: float = 0.002,
    tailed: float = 0,
    seed: int = 0,
) -> tuple[list[bytes], NDArray[np.intp]]:
    """Return shuffled reads from both strands, with substitutions, and the genome of each.

    The given share of reads is tailed: up to four fifths of each turn into poly-G.
    """
    random = np.random.default_rng(seed)
    repeat = random.integers(4, size=repeat_bp, dtype=np.uint8)
    counts = [round(depth * genome_bp / read_bp) for depth in depths]
    parts = []
    for count in counts:
        genome = random.integers(4, size=genome_bp - copies * repeat_bp, dtype=np.uint8)
        sites = random.integers(len(genome), size=copies)
        genome = np.insert(genome, sites.repeat(repeat_bp), np.tile(repeat, copies))
        windows = sliding_window_view(np.append(genome, genome[: read_bp - 1]), read_bp)
        parts.append(windows[random.integers(genome_bp, size=count)])
    reads = np.vstack(parts)
    reads[::2] = 3 - reads[::2, ::-1]
    errors = random.integers(reads.size, size=random.binomial(reads.size, error_rate))
    reads.flat[errors] = (reads.flat[errors] + random.integers(1, 4, size=len(errors))) % 4
    order = random.permutation(len(reads))
    for read in order[: round(tailed * len(reads))]:
        reads[read, random.integers(read_bp // 5, read_bp) :] = b"ACGT".index(b"G")
    genomes = np.arange(len(depths)).repeat(counts)
    return [BASES[read].tobytes() for read in reads[order]], genomes[order]
