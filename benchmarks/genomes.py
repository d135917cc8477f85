"""Genome binnings beside AMBER: the CAMI II submissions, and jobs of CAMI II's scale and more."""

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.harness import Bench, Row, Timing, in_turn, median, timed
from benchmarks.simulate_contigs import write_study


def measure(bench: Bench) -> Iterator[Row]:
    if bench.data:
        data = bench.data / "cami2-strain-madness"
        runs = sorted((data / "runs").iterdir())
        yield from _beside_amber(bench, "CAMI II, 22 runs", data / "truth.binning", runs, repeats=5)
    if bench.full:
        truth, runs = write_study(bench.work / "large", 1_500_000)
        yield from _beside_amber(bench, "1.5 million contigs, 10 runs", truth, runs, repeats=3)
        shutil.rmtree(truth.parent)

        truth, runs = write_study(bench.work / "huge", 15_000_000)
        ingest = bench.binstore(
            "ingest", "--dataset", "d", "--truth", truth, "--memory", "4GB", *runs
        )
        yield Row(
            "15 million contigs, 10 runs: ingest with `--memory 4GB`",
            timed(ingest, before=bench.start_afresh),
        )


def _beside_amber(
    bench: Bench, job: str, truth: Path, runs: Sequence[Path], repeats: int
) -> Iterator[Row]:
    ingest = bench.binstore("ingest", "--dataset", "d", "--truth", truth, *runs)
    report = bench.binstore("report", "-o", bench.work / "page.html")

    # Both rows come from the same runs, half before AMBER and half after, in case the load drifts.
    def steps() -> list[tuple[Timing, Timing]]:
        return [(timed(ingest, before=bench.start_afresh), timed(report)) for _ in range(repeats)]

    ours, scoring, whole = steps(), None, None
    if bench.amber:
        script = Path(__file__).with_name("amber_scores.py")
        scoring = timed([bench.peer_python, script, bench.work / "amber.tsv", truth, *runs])
        options = ["-g", truth, "--skip_gs", "-o", bench.work / "amber"]
        whole = timed([bench.peer_python, bench.amber, *options, *runs])
    ours += steps()
    loading = median(first for first, _ in ours)
    yield Row(f"{job}: ingest", loading, "AMBER, to load and score", scoring)
    yield Row(f"{job}: files to page", median(map(in_turn, ours)), "AMBER", whole)
