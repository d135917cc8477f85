"""Print how well each preset bins simulated reads: python -m benchmarks.clame_accuracy."""

from typing import Any

import numpy as np

from benchmarks.simulate_reads import simulate_reads
from binstore.operations.clame.analysis import PRESETS, analyse_edges
from binstore.operations.clame.graph import Graph, Integers
from binstore.operations.clame.mending import UNBINNED
from binstore.operations.clame.overlaps import overlap_graph

SEEDS = range(1000, 1010)  # Not those that the defaults were chosen on.
GOALS = 0.95, 0.7, 0.85
RECIPES: dict[str, dict[str, Any]] = {
    "none": {},
    "100 kb genomes": {"genome_bp": 100_000},
    "depths 5, 10, 20": {"depths": (5, 10, 20)},
    "depths 10, 20, 40": {"depths": (10, 20, 40)},
    "depths 25, 35, 50": {"depths": (25, 35, 50)},
    "depths 30, 30, 30": {"depths": (30, 30, 30)},
    "depths 12, 50, 200": {"depths": (12, 50, 200)},
    "six depths, 15 to 90": {"depths": (15, 20, 30, 45, 60, 90)},
    "depths 30, 30; one copy each": {"depths": (30, 30), "copies": 1},
    "no errors": {"error_rate": 0},
    "0.5% errors": {"error_rate": 0.005},
    "1% errors": {"error_rate": 0.01},
    "250-base reads": {"read_bp": 250},
    "3% poly-G tails": {"tailed": 0.03},
    "40 kb genomes, four 1.5 kb copies": {"genome_bp": 40_000, "repeat_bp": 1500, "copies": 4},
}


def accuracy(graph: Graph, genomes: Integers, preset: str) -> tuple[float, float, float]:
    """Return precision_seq, recall_seq and binned_seq at a minimum size of 100."""
    bins = analyse_edges(graph, PRESETS[preset].changed(min_size=100)).bins
    binned = bins != UNBINNED
    shared = np.zeros((bins.max() + 2, genomes.max() + 1))
    np.add.at(shared, (bins[binned], genomes[binned]), 1 / max(binned.sum(), 1))
    return shared.max(axis=1).sum(), shared.max(axis=0).sum(), binned.mean()


def main() -> None:
    print("| Change to the recipe | Default | Runs at goal | Paper |\n|---|---|---|---|")
    for name, recipe in RECIPES.items():
        samples = [simulate_reads(**recipe, seed=seed) for seed in SEEDS]
        graphs = [(overlap_graph(reads, 70), genomes) for reads, genomes in samples]
        default, paper = (np.array([accuracy(*each, kind) for each in graphs]) for kind in PRESETS)
        means = [" / ".join(f"{x:.2f}" for x in runs.mean(axis=0)) for runs in (default, paper)]
        print(f"| {name} | {means[0]} | {(default >= GOALS).all(axis=1).sum()} | {means[1]} |")


if __name__ == "__main__":
    main()
