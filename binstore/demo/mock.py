"""A simulated mock community: reference genomes, two assemblies of each sample, and their hits."""

import random
from collections.abc import Iterator
from math import log
from pathlib import Path

from binstore.demo.genomes import BINNERS, GENERA, Contig, Genome, simulate_bins, write_table

_SAMPLES = ("even", "staggered")
_ASSEMBLERS = {"short-k": (2.5, 0.05), "long-k": (4.5, 0.01)}
"""The depth that each needs for two thirds of a genome, and its chance of making a chimera."""
_RUNS = ("tetrabin", "covclust", "consensus")
_BASES = bytes(b"ACGT"[byte % 4] for byte in range(256))

Piece = tuple[Genome, int, int]
"""A stretch of a genome, by its start and its length."""


def write_benchmark(folder: Path, seed: int) -> None:
    """Write the references, and for each assembly its hits and runs.

    The genomes are small, and the hits are made up: only the lengths of the references matter.
    """
    rng = random.Random(seed)
    names = [f"{genus}_sp1" for genus in GENERA]
    genomes = [Genome(name, name, rng.randrange(250_000, 500_000)) for name in names]
    genomes += [g._replace(name=f"{g.name}_b", size=g.size + 9000) for g in genomes[:2]]
    (folder / "references").mkdir(parents=True, exist_ok=True)
    for genome in genomes:
        bases = rng.randbytes(genome.size).translate(_BASES).decode()
        (folder / f"references/{genome.name}.fa").write_text(f">{genome.name}.1\n{bases}\n")
    lineages = ((g.name, f"g__{g.species.partition('_')[0]};s__{g.species}") for g in genomes)
    write_table(folder / "genomes.tsv", "genome lineage", lineages)
    for sample, spread in zip(_SAMPLES, (0.3, 0.9), strict=True):
        depths = {genome: rng.lognormvariate(2.5, spread) for genome in genomes}
        for assembly, habits in _ASSEMBLERS.items():
            contigs = dict(_assemble(rng, depths, *habits))
            home = folder / sample / assembly
            for run in _RUNS:
                members = simulate_bins(rng, [*contigs], BINNERS[run])
                write_table(home / f"{run}.tsv", "contig bin", ((c.name, b) for c, b in members))
            lines = (line for contig, pieces in contigs.items() for line in _paf(contig, pieces))
            (home / "hits.paf").write_text("".join(lines))


def _assemble(
    rng: random.Random, depths: dict[Genome, float], needed: float, chimeras: float
) -> Iterator[tuple[Contig, list[Piece]]]:
    pieces = [piece for genome in depths for piece in _cut(rng, genome, depths[genome] / needed)]
    rng.shuffle(pieces)
    while pieces:
        joined = [pieces.pop() for _ in range(2 if pieces[1:] and rng.random() < chimeras else 1)]
        genome, length = max(joined, key=lambda piece: piece[2])[0], sum(p[2] for p in joined)
        yield Contig(f"contig_{len(pieces) + 1}", genome, length, depths[genome]), joined


def _cut(rng: random.Random, genome: Genome, ease: float) -> Iterator[Piece]:
    """Cut a genome into pieces that overlap a little, and lose more of them the lower its depth."""
    start = 0
    while (left := genome.size - start) > 500:
        length = min(left, 500 + int(rng.lognormvariate(log(2500 * min(ease, 4)), 0.8)))
        if rng.expovariate(1) < ease:
            yield genome, start, length
        start += length - 50


def _paf(contig: Contig, pieces: list[Piece]) -> Iterator[str]:
    at = 0
    for genome, start, length in pieces:
        query = contig.name, contig.length, at, at + length
        target = f"{genome.name}.1", genome.size, start, start + length
        yield "\t".join(map(str, (*query, "+", *target, length, length, 60))) + "\n"
        at += length
