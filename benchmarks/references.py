"""Scoring by positions against a BinBencher reference, beside BinBencher."""

import json
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import duckdb

import binstore
from benchmarks.harness import Bench, Command, Row, timed
from binstore.store.session import literal

N_GENOMES = 2000
_STEP = 2500
_THRESHOLDS = 0.6, 0.8
"""Of recall and precision. The driver knows only those among BinBencher's defaults."""
_COUNTS = f"SELECT run, rank, basis, recovered, passing_bins FROM binbencher_counts{_THRESHOLDS}"


def measure(bench: Bench) -> Iterator[Row]:
    if bench.binbencher:  # Julia precompiles a package when it is first used.
        timed(_julia(bench, "--eval", "using BinBencherBackend"))
    if bench.data:
        cami = bench.data / "binbencher/cami1-low"
        runs = [cami / f"{name}.tsv" for name in ("CONCOCT", "MaxBin", "MetaBAT")]
        yield _row(bench, "CAMI I low, 3 runs", cami / "reference.json", runs)
    n_contigs = 1_500_000 if bench.full else 150_000
    reference, runs = write_study(bench.work, n_contigs)
    for chosen in (runs[-1:], runs):
        yield _row(bench, f"{n_contigs:,} contigs, {len(chosen)} of 10 runs", reference, chosen)


def _row(bench: Bench, study: str, reference: Path, runs: Sequence[Path]) -> Row:
    named = [f"{run.stem}={run}" for run in runs]
    ingest = bench.binstore("ingest", "--dataset", "d", "--truth", reference, *named)
    ours = timed(ingest, bench.binstore("sql", _COUNTS), repeats=3, before=bench.start_afresh)
    job = f"{study}: from files to counts"
    if not bench.binbencher:
        return Row(job, ours)
    driver, result = Path(__file__).with_name("binbencher_peer.jl"), bench.work / "counts.tsv"
    theirs = timed(_julia(bench, driver, result, *_THRESHOLDS, reference, *runs), repeats=3)
    counts = binstore.connect(bench.db).sql(_COUNTS).to_csv(sep="\t", header=False, index=False)
    if differing := {*counts.splitlines()} ^ {*result.read_text().splitlines()}:
        raise RuntimeError(f"binstore and BinBencher count differently: {sorted(differing)}")
    return Row(job, ours, "BinBencher", theirs, "Both give the same counts at every rank.")


def _julia(bench: Bench, *arguments: object) -> Command:
    options = f"--project={bench.binbencher}", "--threads=auto", "--startup-file=no"
    return ["julia", *options, *arguments]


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
