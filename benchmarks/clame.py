"""Binning simulated reads, beside CLAME's own program."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Bench, Row, Timing, timed
from benchmarks.simulate_reads import simulate_reads

GENOME_BP = 700_000  # Three such genomes give 490,000 reads and 10 million edges.


def measure(bench: Bench) -> Iterator[Row]:
    reads = _write_reads(bench.work / "reads.fasta", GENOME_BP)
    ours = _time_binning(bench, reads, repeats=3)
    theirs = _time_clame(bench.clame, reads) if bench.clame else None
    note = "Both write their bins as FASTA; CLAME runs on all cores and does no MAD filtering."
    yield Row("Bin 490,000 reads of 150 bases", ours, "CLAME", theirs, note)
    if bench.full:
        for scale, n_communities in (10, 1), (41, 4):
            _write_reads(reads, scale * GENOME_BP // n_communities, n_communities)
            larger = _time_binning(bench, reads, "--memory", "8GB")
            note = (
                f"{scale} times the reads take {larger.seconds / ours.seconds:.1f} times as long."
            )
            yield Row(f"Bin {scale * 490_000:,} reads with `--memory 8GB`", larger, note=note)


def _write_reads(path: Path, genome_bp: int, n_communities: int = 1) -> Path:
    """Write the reads of three genomes per community. Many reads are simulated in parts."""
    with path.open("wb") as file:
        for seed in range(n_communities):
            reads = enumerate(simulate_reads(genome_bp, seed=seed)[0])
            file.writelines(b">r%d\n%s\n" % (n * n_communities + seed, read) for n, read in reads)
    return path


def _time_binning(bench: Bench, reads: Path, *options: str, repeats: int = 1) -> Timing:
    bins = bench.work / "bins"

    def start_afresh() -> None:
        bench.start_afresh()
        shutil.rmtree(bins, ignore_errors=True)

    command = bench.binstore(
        "clame", "--dataset", "sim", "--run", "clame", "--fasta", bins, *options, reads
    )
    return timed(command, repeats=repeats, before=start_afresh)


def _time_clame(program: Path, reads: Path) -> Timing:
    # CLAME exits with 1 whatever happens, so its first bin is the sign of success.
    script = '"$0" -multiFasta "$1" -nt "$2" -output "$3"; test -s "$3_0.fasta"'
    return timed(["sh", "-c", script, program, reads, os.cpu_count(), reads.with_name("clame")])
