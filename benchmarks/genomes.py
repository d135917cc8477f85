"""Genome binnings beside AMBER: the CAMI II submissions, and jobs of CAMI II's scale and more."""

import shutil
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.harness import Bench, Row, Timing, median, timed
from benchmarks.simulate_contigs import write_study


def measure(bench: Bench) -> Iterator[Row]:
    if bench.data:
        data = bench.data / "cami2-strain-madness"
        runs = sorted((data / "runs").iterdir())
        yield from _beside_amber(bench, "CAMI II, 22 runs", data / "truth.binning", runs, repeats=5)
        yield _evaluating(bench)
    if bench.full:
        truth, runs = write_study(bench.work / "large", 1_500_000)
        yield from _beside_amber(bench, "1.5 million contigs, 10 runs", truth, runs, repeats=2)
        shutil.rmtree(truth.parent)

        yield _beside_bare_duckdb(bench)


def _evaluating(bench: Bench) -> Row:
    script = Path(__file__).with_name("evaluator_calls.py")
    seconds = bench.work / "seconds.txt"
    whole = timed([sys.executable, script, bench.db, seconds])
    calls = whole._replace(seconds=float(seconds.read_text()))
    return Row("CAMI II: 100 calls of an evaluator", calls, note="Each run's labels in turn.")


def _beside_bare_duckdb(bench: Bench) -> Row:
    truth, runs = write_study(bench.work / "huge", 6_100_000, n_runs=20)
    options = "--truth", truth, "--memory", "4GB", "--report", bench.work / "page.html"
    ingest = bench.binstore("ingest", "--dataset", "d", *options, *runs)
    ours = timed(ingest, before=bench.start_afresh)
    bare = timed([sys.executable, Path(__file__).with_name("genomes_bare.py"), truth, *runs])
    job = "6.1 million contigs, 20 runs: files to page with `--memory 4GB`"
    return Row(job, ours, "Bare DuckDB", bare, "The script only loads and counts, in memory.")


def _beside_amber(
    bench: Bench, job: str, truth: Path, runs: Sequence[Path], repeats: int
) -> Iterator[Row]:
    ingest = bench.binstore("ingest", "--dataset", "d", "--truth", truth, *runs)
    to_page = [*ingest, "--report", bench.work / "page.html"]

    # Half of the repeats come before AMBER and half after, in case the load drifts.
    def steps() -> list[list[Timing]]:
        commands = ingest, to_page
        return [[timed(c, before=bench.start_afresh) for c in commands] for _ in range(repeats)]

    ours, scoring, whole = steps(), None, None
    if bench.amber:
        script = Path(__file__).with_name("amber_scores.py")
        scoring = timed([bench.peer_python, script, bench.work / "amber.tsv", truth, *runs])
        options = ["-g", truth, "--skip_gs", "-o", bench.work / "amber"]
        whole = timed([bench.peer_python, bench.amber, *options, *runs])
    ours += steps()
    loading, publishing = map(median, zip(*ours, strict=True))
    yield Row(f"{job}: ingest", loading, "AMBER, to load and score", scoring)
    yield Row(f"{job}: files to page", publishing, "AMBER", whole)
