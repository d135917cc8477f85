"""Large genome benchmarks as CAMI files, written by DuckDB for speed."""

from pathlib import Path

import duckdb

from binstore.store.session import literal


def write_truth(path: Path, n_contigs: int, n_genomes: int) -> None:
    length = "200 + (exp(5 + hash(i, 'length') % 1000 / 250) * 2)::INTEGER"
    rows = f"SELECT 'k141_' || i, 'genome' || {_genome(n_genomes)}, {length}"
    _write(path, "\tLENGTH", f"{rows} FROM range({n_contigs}) AS contigs (i)")


def write_run(path: Path, n_contigs: int, n_genomes: int, percent: float, seed: int) -> None:
    """Bin that share of the contigs, in an order of its own, with one in ten misplaced."""
    stray = f"hash(i, {seed}, 'bin') % {n_genomes}"
    home = f"if(hash(i, {seed}, 'stray') % 10 = 0, {stray}, {_genome(n_genomes)})"
    _write(
        path,
        "",
        f"""SELECT 'k141_' || i, 'bin' || {home} FROM range({n_contigs}) AS contigs (i)
        WHERE hash(i, {seed}) % 1000 < {percent * 10} ORDER BY hash(i, {seed}, 'order')""",
    )


def write_study(
    folder: Path, n_contigs: int, n_genomes: int = 1000, n_runs: int = 10
) -> tuple[Path, list[Path]]:
    """Write a truth and runs that bin 30 to 100% of it."""
    (folder / "runs").mkdir(parents=True)
    runs = [folder / f"runs/run{n}.binning" for n in range(n_runs)]
    write_truth(folder / "truth.binning", n_contigs, n_genomes)
    for n, path in enumerate(runs):
        write_run(path, n_contigs, n_genomes, 30 + 70 * n / (n_runs - 1), seed=n)
    return folder / "truth.binning", runs


def _genome(n_genomes: int) -> str:
    return f"hash(i, 'genome') % {n_genomes}"


def _write(path: Path, more_columns: str, query: str) -> None:
    header = f"@Version:0.9.1\n@SampleID:s\n@@SEQUENCEID\tBINID{more_columns}\n"
    options = f"FORMAT csv, DELIMITER '\t', HEADER false, PREFIX {literal(header)}, SUFFIX '\n'"
    duckdb.execute(f"COPY ({query}) TO {literal(path)} ({options})")
