"""A simulated plasmid benchmark: isolates, their true plasmids, and four invented binners."""

import random
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

Bins = dict[str, list[str]]


class Isolate(NamedTuple):
    plasmids: Bins
    chromosome: list[str]
    lengths: dict[str, int]


class Habits(NamedTuple):
    """How a binner errs."""

    overlooks: float  # Chance of missing a contig; three times as high for a short one.
    breaks: float  # Chance of starting a new bin in the middle of a plasmid, per contig.
    merges: float  # Chance of adding a plasmid to the previous bin.
    strays: int  # Most chromosomal contigs that it takes in.
    repeats: bool  # It can put a contig in several bins.


TOOLS = {
    "lookup": Habits(overlooks=0.06, breaks=0.01, merges=0.12, strays=2, repeats=False),
    "walker": Habits(overlooks=0.13, breaks=0.02, merges=0.35, strays=1, repeats=True),
    "flow": Habits(overlooks=0.09, breaks=0.10, merges=0.03, strays=4, repeats=True),
    "greedy": Habits(overlooks=0.02, breaks=0.16, merges=0.08, strays=18, repeats=True),
}


def write_benchmark(
    folder: Path, seed: int, n_isolates: int = 12, tools: Mapping[str, Habits] = TOOLS
) -> None:
    """Write {sample}/truth.tsv and {sample}/{run}_bins.tsv, in PlasEval's layout."""
    rng = random.Random(seed)
    for number in range(1, n_isolates + 1):
        home = folder / f"isolate_{number:02}"
        isolate = _isolate(rng)
        write_bins(home / "truth.tsv", isolate.plasmids, isolate.lengths)
        for name, habits in tools.items():
            write_bins(home / f"{name}_bins.tsv", _predict(rng, isolate, habits), isolate.lengths)


def write_bins(path: Path, bins: Bins, lengths: Mapping[str, int]) -> None:
    rows = (f"{name}\t{contig}\t{lengths[contig]}\n" for name in bins for contig in bins[name])
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("plasmid\tcontig\tcontig_len\n" + "".join(rows))


def _isolate(rng: random.Random) -> Isolate:
    """Draw large plasmids that insertion sequences break up and link, and small whole ones."""
    lengths: dict[str, int] = {}

    def contigs(n: int, shortest: int, longest: int) -> Iterator[str]:
        for _ in range(n):
            name = f"contig_{len(lengths) + 1}"
            lengths[name] = round(shortest * (longest / shortest) ** rng.random())
            yield name

    insertions = list(contigs(rng.randint(4, 12), 150, 2500))
    plasmids = {}
    for replicon in rng.sample(["IncF", "IncI1", "IncX4", "IncHI2", "IncN"], rng.randint(1, 3)):
        parts = [*contigs(rng.randint(5, 20), 300, 40_000)]
        parts += [name for name in insertions if rng.random() < 0.6]
        plasmids[replicon] = rng.sample(parts, len(parts))
    for replicon in rng.sample(["ColRNAI", "Col156", "Col440I"], rng.randint(0, 3)):
        plasmids[replicon] = list(contigs(1, 1500, 8000))
    return Isolate(plasmids, list(contigs(40, 200, 60_000)), lengths)


def _predict(rng: random.Random, isolate: Isolate, habits: Habits) -> Bins:
    bins: list[list[str]] = []
    seen: set[str] = set()
    for contigs in isolate.plasmids.values():
        if not bins or rng.random() >= habits.merges:
            bins.append([])
        for contig in contigs:
            if rng.random() < habits.breaks:
                bins.append([])
            is_lost = rng.random() < habits.overlooks * (3 if isolate.lengths[contig] < 1000 else 1)
            if not is_lost and contig not in (bins[-1] if habits.repeats else seen):
                bins[-1].append(contig)
                seen.add(contig)
    bins.append([])
    for contig in rng.sample(isolate.chromosome, rng.randint(0, habits.strays)):
        rng.choice(bins).append(contig)
    return {f"bin_{n}": contigs for n, contigs in enumerate(filter(None, bins), 1)}
