"""From CheckM2 reports to the page, against DuckDB merely reading the same files."""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.harness import Bench, Row, timed

_HEADER = (
    "Name\tCompleteness\tContamination\tCompleteness_Model_Used\tTranslation_Table_Used\t"
    "Coding_Density\tContig_N50\tAverage_Gene_Length\tGenome_Size\tGC_Content\t"
    "Total_Coding_Sequences\tTotal_Contigs\tMax_Contig_Length\tAdditional_Notes\n"
)
_READ = """import duckdb, sys
duckdb.execute("CREATE TABLE bins AS FROM read_csv(?, filename = true)", sys.argv[1:])"""


def measure(bench: Bench) -> Iterator[Row]:
    n_samples, n_runs, n_bins = 1000 if bench.full else 100, 10, 100
    folder = bench.work / "reports"
    write_reports(folder, n_samples, n_runs, n_bins)
    size = f"{n_samples:,} samples by {n_runs} runs of {n_bins} bins"
    ingest = bench.binstore(
        "ingest", "--dataset", "d", "--quality", folder / "{sample}/{run}/quality_report.tsv"
    )
    report = bench.binstore("report", "-o", bench.work / "page.html")
    reading = timed([sys.executable, "-c", _READ, folder / "*/*/quality_report.tsv"], repeats=3)
    ours = timed(ingest, report, repeats=3, before=bench.start_afresh)
    megabytes = (bench.work / "page.html").stat().st_size / 1e6
    note = f"The page has {megabytes:.1f} MB."
    yield Row(f"{size}: reports to page", ours, "DuckDB's read_csv", reading, note)
    yield Row("The same: ingest with nothing changed", timed(ingest))
    yield Row("The same: leaderboard", timed(bench.binstore("leaderboard"), repeats=3))


def write_reports(folder: Path, n_samples: int, n_runs: int, n_bins: int) -> None:
    """Write a report in CheckM2's layout for each sample and run. Later runs are a little worse."""
    rng = np.random.default_rng(1)
    for sample in range(n_samples):
        for run in range(n_runs):
            completeness = 100 * rng.beta(0.9 - 0.03 * run, 0.6, n_bins)
            contamination = rng.lognormal(0.3 + 0.05 * run, 1.3, n_bins)
            sizes = (completeness * rng.uniform(2e4, 5e4, n_bins)).astype(int) + 200_000
            rows = [
                f"bin.{n}\t{complete:.2f}\t{foreign:.2f}\tNeural Network (Specific Model)\t11\t"
                f"0.874\t{size // 90}\t{300 + size % 997 / 13}\t{size}\t0.46\t{size // 1000}\t"
                f"{size // 15_000}\t{size // 20}\tNone\n"
                for n, (complete, foreign, size) in enumerate(
                    zip(completeness.tolist(), contamination.tolist(), sizes.tolist(), strict=True)
                )
            ]
            home = folder / f"sample{sample:04}" / f"binner{run}"
            home.mkdir(parents=True)
            (home / "quality_report.tsv").write_text(_HEADER + "".join(rows))
