"""Writing the page: for the CAMI II challenge, for many runs and bins, and for many samples."""

from collections.abc import Iterator
from pathlib import Path

import duckdb

from benchmarks.harness import Bench, Command, Row, timed
from binstore.demo.plasmids import TOOLS, write_benchmark


def measure(bench: Bench) -> Iterator[Row]:
    if bench.data:
        data = bench.data / "cami2-strain-madness"
        _load(bench, "--truth", data / "truth.binning", "--sheet", data / "runs.tsv")
        yield _report(bench, "Report on CAMI II's 22 runs")
        yield _first_report(bench)

    n_runs, n_bins = (100, 5000) if bench.full else (100, 500)
    runs = write_many_runs(bench.work / "runs", n_runs, n_bins)
    _load(bench, "--truth", runs / "truth.tsv", runs / "{run}.tsv")
    yield _report(bench, f"Report on {n_runs} runs of {n_bins:,} bins")

    n_isolates, isolates = 1500 if bench.full else 150, bench.work / "isolates"
    twins = {f"{name}2": habits._replace(merges=0.5) for name, habits in TOOLS.items()}
    write_benchmark(isolates, 1, n_isolates, TOOLS | twins)
    _load(bench, "--truth", isolates / "{sample}/truth.tsv", isolates / "{sample}/{run}_bins.tsv")
    yield _report(bench, f"Report on {n_isolates:,} isolates by 8 tools")


def write_many_runs(folder: Path, n_runs: int, n_bins: int, contigs_per_bin: int = 6) -> Path:
    """Write a truth, and runs that misplace and leave out ever more of its contigs."""
    folder.mkdir()
    with duckdb.connect() as sql:
        sql.execute(
            """CREATE TABLE truth AS
            SELECT 'c' || n AS contig, 'g' || n % $n_bins AS genome,
                1000 + hash(n) % 90000 AS length
            FROM range($n_contigs) AS contigs(n)""",
            {"n_bins": n_bins, "n_contigs": n_bins * contigs_per_bin},
        )
        sql.table("truth").write_csv(str(folder / "truth.tsv"), sep="\t")
        for run in range(n_runs):
            sql.sql(
                f"""SELECT contig, if(
                    hash(contig, {run}) % 400 < {run}, 'g' || hash({run}, contig) % {n_bins}, genome
                ) AS bin
                FROM truth WHERE hash(contig, -1 - {run}) % 100 >= {run * 37 % 30}"""
            ).write_csv(str(folder / f"run-{run:03}.tsv"), sep="\t")
    return folder


def _load(bench: Bench, *inputs: object) -> None:
    bench.start_afresh()
    timed(bench.binstore("ingest", "--dataset", "bench", *inputs))


def _command(bench: Bench) -> Command:
    return bench.binstore("report", "-o", bench.work / "page.html")


def _report(bench: Bench, job: str) -> Row:
    ours = timed(_command(bench), repeats=3)
    megabytes = (bench.work / "page.html").stat().st_size / 1e6
    return Row(job, ours, note=f"The page has {megabytes:.1f} MB.")


def _first_report(bench: Bench) -> Row:
    ours = timed(["env", f"XDG_CACHE_HOME={bench.work / 'cache'}", *_command(bench)])
    return Row("The same, as a user's first report", ours, note="It bundles the chart library.")
