"""Simulated reports on real samples: CheckM2, GUNC, GTDB-Tk and dRep, and no memberships."""

import random
from collections.abc import Iterable
from pathlib import Path

from binstore.demo.genomes import BINNERS, GENERA, Binner, simulate_cost, write_table

_SAMPLES = [f"stool-{n}" for n in range(1, 9)]
_RUNS = ("tetrabin", "covclust", "markerseed", "consensus", "latentbin-6")
_WITHOUT_REPORT = ("stool-8", "markerseed")


def write_reports(folder: Path, seed: int) -> None:
    """Write each run's reports and cost per sample, and dRep's clusters of all runs' bins."""
    rng = random.Random(seed)
    species = [f"{genus} sp{n}" for n in range(1, 31) for genus in GENERA]
    weights = [1 / (n + 4) for n in range(len(species))]  # The first are common, the last rare.
    for sample in _SAMPLES:
        present = dict.fromkeys(rng.choices(species, weights, k=60))
        difficulties = {name: rng.lognormvariate(0, 0.9) for name in present}
        clusters = []
        for run in _RUNS:
            if (sample, run) != _WITHOUT_REPORT:
                found = _write_run(rng, folder / sample / run, BINNERS[run], difficulties)
                clusters += [(name, f"{species.index(taxon) + 1}_1") for name, taxon in found]
        write_table(folder / sample / "Cdb.tsv", "genome secondary_cluster", clusters)


def _write_run(
    rng: random.Random, home: Path, binner: Binner, difficulties: dict[str, float]
) -> Iterable[tuple[str, str]]:
    """Write one run's reports, and return its bins, each with its species."""
    checkm2, gunc = [], []
    taxa: dict[str, str] = {}
    for taxon, difficulty in difficulties.items():
        if rng.random() < 0.2 * binner.merges_strains * difficulty:
            continue
        name = f"{home.name}_bin.{len(taxa) + 1}"
        lost = (
            rng.expovariate(1) * difficulty * (0.04 + binner.splits * 0.6 + binner.min_length / 4e4)
        )
        completeness = 100 * 0.5 ** (2 * lost)
        contamination = (
            100 * rng.expovariate(1) * (0.005 + 0.4 * binner.misplaces) * difficulty**0.5
        )
        size = int((completeness + contamination) * rng.uniform(2e4, 5e4)) + 200_000
        n_contigs = int(size * difficulty / 30_000) + 1
        checkm2.append((name, f"{completeness:.2f}", f"{contamination:.2f}", size, n_contigs))
        gunc.append((name, rng.random() > contamination / 25))
        taxa[name] = taxon
    write_table(
        home / "quality_report.tsv",
        "Name Completeness Contamination Genome_Size Total_Contigs",
        checkm2,
    )
    write_table(home / "GUNC.maxCSS_level.tsv", "genome pass.GUNC", gunc)
    lineages = (
        (name, f"d__Bacteria;p__;c__;o__;f__;g__{taxon.split()[0]};s__{taxon}")
        for name, taxon in taxa.items()
    )
    write_table(home / "gtdbtk.bac120.summary.tsv", "user_genome classification", lineages)
    write_table(home / "benchmark.txt", "s h:m:s max_rss cpu_time", [simulate_cost(rng, binner)])
    return taxa.items()
