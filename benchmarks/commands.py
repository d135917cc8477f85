"""Everyday commands, on a database of many contigs and on one of many runs."""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Bench, Command, Row, timed
from benchmarks.simulate_contigs import write_run, write_study, write_truth


def measure(bench: Bench) -> Iterator[Row]:
    n_contigs, n_runs = (1_500_000, 10_000) if bench.full else (150_000, 1000)
    truth, _ = write_study(bench.work / "large", n_contigs)
    write_run(bench.work / "new.binning", n_contigs, 1000, percent=60, seed=99)
    yield from _commands(bench, f"{n_contigs:,} contigs", truth)

    truth = bench.work / "many/truth.binning"
    (truth.parent / "runs").mkdir(parents=True)
    write_truth(truth, 2000, 20)
    for n in range(100):
        write_run(bench.work / "new.binning", 2000, 20, percent=30 + n * 0.7, seed=n)
        for label in range(n, n_runs, 100):
            shutil.copy(bench.work / "new.binning", truth.parent / f"runs/run{label}.binning")
    yield from _commands(bench, f"{n_runs:,} runs", truth)


def _commands(bench: Bench, size: str, truth: Path) -> Iterator[Row]:
    ingest = bench.binstore(
        "ingest", "--dataset", "d", "--truth", truth, truth.parent / "runs/{run}.binning"
    )
    yield Row(f"{size}: first ingest", timed(ingest, before=bench.start_afresh))
    python = f"import binstore; binstore.connect({str(bench.db)!r}).leaderboard()"
    repeatable: dict[str, Command] = {
        "ingest with nothing changed": ingest,
        "leaderboard": bench.binstore("leaderboard"),
        "leaderboard by ARI": bench.binstore("leaderboard", "--rank-by", "ari_bp"),
        "diff": bench.binstore("diff", "run3", "run4"),
        "a simple query": bench.binstore("sql", "SELECT run, ari_bp FROM scores LIMIT 20"),
        "one run's memberships": bench.binstore(
            "sql", "FROM memberships WHERE run = 'run3'", "--format", "tsv"
        ),
        "the leaderboard in Python": [sys.executable, "-c", python],
    }
    for job, command in repeatable.items():
        yield Row(f"{size}: {job}", timed(command, repeats=3))
    copy = bench.work / "copy.duckdb"
    once = {
        "add one run": bench.binstore("ingest", "--dataset", "d", bench.work / "new.binning"),
        "export it": bench.binstore("export", "--run", "new"),
        "remove it": bench.binstore("remove", "--dataset", "d", "--run", "new"),
        "add a scoring": bench.binstore("score", "--name", "long", "--min-length", 1000),
        "compact": bench.binstore("compact"),
        "dump": bench.binstore("dump", truth.parent / "dump"),
        "merge into a new database": [*bench.binstore("merge", bench.db), "--db", copy],
    }
    for job, command in once.items():
        yield Row(f"{size}: {job}", timed(command))
    copy.unlink()
