"""Large inputs, beside the library that merely reads them."""

import random
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Bench, Row, timed
from benchmarks.simulate_contigs import write_run

_READ_LINES = """
import pathlib, sys, xopen
for path in pathlib.Path(sys.argv[1]).iterdir():
    with xopen.xopen(path, threads=0) as file:
        for line in file: pass
"""
_READ_TABLES = """
import duckdb, sys
duckdb.execute('''CREATE TABLE rows AS FROM read_csv(?, skip = 3, auto_detect = false,
    header = false, delim = '\t', columns = {contig: 'VARCHAR', bin: 'VARCHAR'})''', sys.argv[1:])
"""
_ONLY_READ = """
import duckdb, pathlib, sys, tempfile
from binstore.ingest.attachments import Scope
from binstore.ingest.discover.finder import Finder
from binstore.ingest.options import ReadOptions
from binstore.ingest.read import identity, pending
from binstore.store import Session
with tempfile.TemporaryDirectory() as scratch:
    session = Session(duckdb.connect(), pathlib.Path(scratch))
    finder = Finder(Scope("d"), [], {})
    finder.add("run", sys.argv[1])
    unhashed = identity.Identity(None, None, ReadOptions(), ReadOptions(), False, ())
    (run,) = pending.read_sources(session, {finder.sources[0]: unhashed}, (), 1, False, [])
    session.run("CREATE TABLE pending AS SELECT 1 AS binning_id, 1 AS sample_id, '' AS prefix")
    session.run(f"CREATE TABLE rows AS SELECT written, bin FROM ({run.spool.rows()})")
"""


def measure(bench: Bench) -> Iterator[Row]:
    scale = 1 if bench.full else 10
    for n_files, n_records, n_lines in [(500 // scale, 400, 165), (10_000 // scale, 5, 30)]:
        folder = _write_bins(bench.work / "bins", n_files, n_records, n_lines)
        size = sum(path.stat().st_size for path in folder.iterdir())
        job = f"{n_files:,} FASTA bins, {size / 1e6:,.0f} MB"
        yield from _rows(bench, job, folder, "xopen, line by line", _READ_LINES)
        shutil.rmtree(folder)

    table, n_rows = bench.work / "run.binning", 10_000_000 // scale
    write_run(table, n_rows, 1000, percent=100, seed=0)
    yield from _rows(bench, f"A table of {n_rows:,} rows", table, "DuckDB's read_csv", _READ_TABLES)


def _rows(bench: Bench, job: str, path: Path, library: str, script: str) -> Iterator[Row]:
    theirs, ours = (timed([sys.executable, "-c", s, path], repeats=3) for s in (script, _ONLY_READ))
    yield Row(f"{job}: parse into DuckDB", ours, library, theirs)
    ingest = bench.binstore("ingest", "--dataset", "d", path)
    ours = timed(ingest, repeats=3, before=bench.start_afresh)
    yield Row(f"{job}: whole ingest", ours, library, theirs)


def _write_bins(folder: Path, n_files: int, n_records: int, n_lines: int) -> Path:
    rng = random.Random(0)
    lines = ["".join(rng.choices("ACGT", k=60)) + "\n" for _ in range(2 * n_lines)]
    folder.mkdir()
    for n in range(n_files):
        records = (
            f">k141_{n}_{k} flag=1\n" + "".join(lines[: rng.randint(1, len(lines))])
            for k in range(n_records)
        )
        (folder / f"bin.{n}.fa").write_text("".join(records))
    return folder
