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
        larger = _time_binning(bench, _write_reads(reads, 10 * GENOME_BP), repeats=1)
        note = f"Ten times the reads take {larger.seconds / ours.seconds:.1f} times as long."
        yield Row("Bin 4,900,000 reads of 150 bases", larger, note=note)


def _write_reads(path: Path, genome_bp: int) -> Path:
    with path.open("wb") as file:
        file.writelines(b">r%d\n%s\n" % read for read in enumerate(simulate_reads(genome_bp)[0]))
    return path


def _time_binning(bench: Bench, reads: Path, repeats: int) -> Timing:
    bins = bench.work / "bins"

    def start_afresh() -> None:
        bench.start_afresh()
        shutil.rmtree(bins, ignore_errors=True)

    command = bench.binstore("clame", "--dataset", "sim", "--run", "clame", "--fasta", bins, reads)
    return timed(command, repeats=repeats, before=start_afresh)


def _time_clame(program: Path, reads: Path) -> Timing:
    # CLAME exits with 1 whatever happens, so its first bin is the sign of success.
    script = '"$0" -multiFasta "$1" -nt "$2" -output "$3"; test -s "$3_0.fasta"'
    return timed(["sh", "-c", script, program, reads, os.cpu_count(), reads.with_name("clame")])
