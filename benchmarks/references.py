"""Scoring by positions against a BinBencher reference, beside a bare DuckDB script."""

import json
import sys
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import duckdb

import binstore
from benchmarks.harness import Bench, Row, timed
from binstore.store.session import literal

N_GENOMES = 2000
_STEP = 2500
_COUNTS = "FROM binbencher_counts(0.6, 0.8)"


def measure(bench: Bench) -> Iterator[Row]:
    n_contigs = 1_500_000 if bench.full else 150_000
    reference, runs = write_study(bench.work, n_contigs)
    script, counts = Path(__file__).with_name("binbencher_bare.py"), bench.work / "counts.txt"
    for chosen in (runs[-1:], runs):
        ingest = bench.binstore("ingest", "--dataset", "d", "--truth", reference, *chosen)
        ours = timed(ingest, bench.binstore("sql", _COUNTS), repeats=3, before=bench.start_afresh)
        bare = timed([sys.executable, script, counts, reference, *chosen], repeats=3)
        found = binstore.connect(bench.db).sql(f"{_COUNTS} WHERE rank = 0 AND basis = 'genome'")
        if found.recovered.tolist() != [*map(int, counts.read_text().split())]:
            raise RuntimeError("binstore and the bare script count different genomes")
        job = f"{n_contigs:,} contigs, {len(chosen)} of 10 runs: from files to counts"
        yield Row(job, ours, "Bare DuckDB", bare, "Both count the same genomes.")


def write_study(folder: Path, n_contigs: int) -> tuple[Path, list[Path]]:
    """Write a reference whose contigs tile the genomes with gaps and overlaps, and ten runs."""
    genome, start = f"i % {N_GENOMES}", f"i // {N_GENOMES} * {_STEP} + 1"
    contigs = f"(SELECT i, 1500 + hash(i) % 2500 AS length FROM range({n_contigs}) AS contigs (i))"
    size = (n_contigs // N_GENOMES + 2) * _STEP
    about = {
        "version": 2,
        "genomes": [[f"g{n}", 1, [[f"g{n}.0", size]]] for n in range(N_GENOMES)],
        "taxmaps": [
            [[f"{child}{n}", f"{parent}{n // 4}"] for n in range(-(-N_GENOMES // 4**level))]
            for level, (child, parent) in enumerate(pairwise("gsGFOC"))
        ],
    }
    reference = folder / "reference.json"
    _copy(
        f"""SELECT format('{{}}["S1C{{}}",{{}},[["g{{}}.0",{{}},{{}}]]]', if(i = 0, '', ','),
            i, length, {genome}, {start}, {start} + length - 1) FROM {contigs}""",
        reference,
        json.dumps(about)[:-1] + ', "sequences": [',
        "]}",
    )
    runs = [folder / f"run{n}.tsv" for n in range(10)]
    for n, path in enumerate(runs):
        stray = f"hash(i, {n}, 'bin') % {N_GENOMES}"
        _copy(
            f"""SELECT 'bin' || if(hash(i, {n}, 'stray') % 10 = 0, {stray}, {genome}), 'S1C' || i
            FROM {contigs} WHERE hash(i, {n}) % 100 < {55 + 5 * n}
            ORDER BY hash(i, {n}, 'order')""",
            path,
            "clustername\tcontigname\n",
            "\n",
        )
    return reference, runs


def _copy(query: str, path: Path, before: str, after: str) -> None:
    options = f"DELIMITER '\t', QUOTE '', PREFIX {literal(before)}, SUFFIX {literal(after)}"
    duckdb.execute(f"COPY ({query}) TO {literal(path)} (FORMAT csv, HEADER false, {options})")
