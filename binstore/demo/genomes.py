"""A simulated metagenome benchmark: related strains, uneven depth, and binners with habits."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable
from math import log
from pathlib import Path
from typing import NamedTuple

_SAMPLES = {f"gut-{n}": "infant" if n <= 3 else "adult" for n in range(1, 7)}
GENERA = "Alistipes Bacteroides Blautia Collinsella Dorea Prevotella Roseburia Veillonella".split()  # noqa: SIM905


class Genome(NamedTuple):
    name: str
    species: str
    size: int


class Contig(NamedTuple):
    name: str
    genome: Genome
    length: int
    depth: float


class Binner(NamedTuple):
    """An invented tool. The rates are chances, which grow as depth or length falls."""

    tool: str
    version: str
    min_length: int
    merges_strains: float
    splits: float
    misplaces: float
    minutes: float
    memory_mib: float
    samples_used: int | None = None


BINNERS = {
    "tetrabin": Binner("TetraBin", "2.1", 2500, 0.85, 0.15, 0.02, 4, 900),
    "covclust": Binner("CovClust", "1.4", 1000, 0.45, 0.20, 0.12, 25, 3500),
    "markerseed": Binner("MarkerSeed", "3.0", 1500, 0.60, 0.05, 0.09, 70, 2200),
    "consensus": Binner("Consensus", "0.9", 1500, 0.25, 0.12, 0.025, 190, 9000),
    "latentbin-1": Binner("LatentBin", "5.2", 2000, 0.80, 0.45, 0.08, 30, 5200, 1),
    "latentbin-3": Binner("LatentBin", "5.2", 2000, 0.45, 0.28, 0.05, 42, 6100, 3),
    "latentbin-6": Binner("LatentBin", "5.2", 2000, 0.22, 0.18, 0.035, 60, 7400, 6),
}


def write_benchmark(folder: Path, seed: int) -> None:
    """Write a sheet of runs, and per sample the truth, the depths and the runs' files."""
    rng = random.Random(seed)
    genomes = _community(rng)
    sheet = []
    for sample in _SAMPLES:
        contigs = _assemble(rng, rng.sample(genomes, 36))
        home = folder / sample
        write_table(home / "truth.tsv", "contig genome", ((c.name, c.genome.name) for c in contigs))
        depths = ((c.name, c.length, f"{c.depth:.2f}") for c in contigs)
        write_table(home / "depth.txt", "contigName contigLen totalAvgDepth", depths)
        for run, binner in BINNERS.items():
            members = simulate_bins(rng, contigs, binner)
            write_table(home / f"{run}.tsv", "contig bin", ((c.name, bin) for c, bin in members))
            estimates = _estimate(random.Random(f"{seed} {sample} {run}"), members)
            write_table(
                home / "checkm2" / f"{run}.tsv", "Name Completeness Contamination", estimates
            )
            write_table(
                home / "benchmarks" / f"{run}.txt",
                "s h:m:s max_rss cpu_time",
                [simulate_cost(rng, binner)],
            )
            about = binner.tool, binner.version, binner.samples_used or ""
            sheet.append((run, sample, f"{sample}/{run}.tsv", *about))
    write_table(folder / "runs.tsv", "run sample path tool version samples_used", sheet)
    write_table(folder / "samples.tsv", "sample host", _SAMPLES.items())
    groups = ((g.name, "unique" if g.name == g.species else "strain") for g in genomes)
    write_table(folder / "genomes.tsv", "genome group", groups)


def _community(rng: random.Random) -> list[Genome]:
    genomes = []
    for species in (f"{genus}_sp{n}" for genus in GENERA for n in range(1, 6)):
        size = rng.uniform(1.8e6, 5.5e6)
        names = [f"{species}_{strain}" for strain in "ab"] if rng.random() < 0.3 else [species]
        genomes += [Genome(name, species, int(size * rng.uniform(0.95, 1.05))) for name in names]
    return genomes


def _assemble(rng: random.Random, genomes: list[Genome]) -> list[Contig]:
    """Cut each genome into contigs, which are shorter and fewer where depth is low."""
    pieces = []
    for genome in genomes:
        depth = rng.lognormvariate(2.6, 1.0)
        left = genome.size * min(1, depth / 6)
        while left > 0:
            length = 500 + int(rng.lognormvariate(log(min(900 * depth, 30_000)), 1.1))
            pieces.append((genome, length, depth * rng.lognormvariate(0, 0.08)))
            left -= length
    rng.shuffle(pieces)
    return [Contig(f"k141_{n}", *piece) for n, piece in enumerate(pieces, 1)]


def simulate_bins(
    rng: random.Random, contigs: list[Contig], binner: Binner
) -> list[tuple[Contig, str]]:
    homes: dict[Genome, list[str]] = {}
    merged = {c.genome.species: rng.random() < binner.merges_strains for c in contigs}
    for _, genome, _, depth in contigs:
        if genome not in homes:
            home = genome.species if merged[genome.species] else genome.name
            is_split = rng.random() < binner.splits * (1 + 8 / depth)
            homes[genome] = [home] * rng.randint(1, 4) + [f"{home}/2"] * is_split
    every_home = [home for options in homes.values() for home in options]
    numbers: dict[str, int] = {}
    rows = []
    for contig in contigs:
        _, genome, length, depth = contig
        difficulty = (8000 / length) ** 0.5 * (1 + 3 / depth)
        if length >= binner.min_length and rng.random() > 0.04 * difficulty:
            is_misplaced = rng.random() < binner.misplaces * difficulty
            home = rng.choice(every_home if is_misplaced else homes[genome])
            rows.append((contig, f"bin.{numbers.setdefault(home, len(numbers) + 1)}"))
    return rows


def _estimate(rng: random.Random, members: list[tuple[Contig, str]]) -> list[tuple[str, str, str]]:
    """Judge the bins as marker genes would: with some noise, and overlooking some contamination."""
    bins: dict[str, Counter[Genome]] = defaultdict(Counter)
    for contig, name in members:
        bins[name][contig.genome] += contig.length
    estimates = []
    for name, parts in bins.items():
        ((genome, own_bp),) = parts.most_common(1)
        completeness = min(1, own_bp / genome.size * rng.gauss(1.02, 0.03))
        contamination = (parts.total() - own_bp) / genome.size * rng.uniform(0.5, 1.1)
        estimates.append((name, f"{100 * completeness:.2f}", f"{100 * contamination:.2f}"))
    return estimates


def simulate_cost(rng: random.Random, binner: Binner) -> tuple[object, ...]:
    seconds = int(60 * binner.minutes * rng.lognormvariate(0, 0.2))
    clock = f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    return seconds, clock, int(binner.memory_mib * rng.lognormvariate(0, 0.1)), seconds * 6


def write_table(path: Path, titles: str, rows: Iterable[Iterable[object]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join("\t".join(map(str, row)) + "\n" for row in [titles.split(), *rows]))
