"""Plasmid scores and comparisons: the PlasEval study, many isolates, hard repeats, many contigs."""

import json
from collections.abc import Iterator
from pathlib import Path

import duckdb

from benchmarks.harness import Bench, Command, Row, Timing, timed
from benchmarks.repeat_rich import repeat_rich_pair
from binstore.demo.plasmids import TOOLS, write_benchmark, write_bins
from binstore.ranking.refresh import ScoredStore
from binstore.store.session import literal

PEER_LIMIT_SECONDS = 10
"""PlasEval is timed only on the pairs that it finishes in this time, and binstore on all."""


def measure(bench: Bench) -> Iterator[Row]:
    if bench.data:
        yield _study(bench, bench.data / "plaseval-ecoli")
    yield _isolates(bench, 1500 if bench.full else 150)
    for n_repeats in (40, 60, 100) if bench.full else (40,):
        yield _repeats(bench, n_repeats)
    yield _contigs(bench, 1_000_000)


def _study(bench: Bench, data: Path) -> Row:
    commands = _ingest_and_compare(bench, data / "bins", "ground_truth_bins.tsv")
    ours = timed(*commands, repeats=5, before=bench.start_afresh)
    row = Row("Ingest and compare the PlasEval study's 54 isolates", ours, note=_proofs(bench))
    if not bench.plaseval:
        return row
    tries = sorted(_plaseval(bench, data, seed) for seed in range(5 if bench.full else 1))
    theirs, n_finished = tries[len(tries) // 2]
    return row._replace(
        peer="PlasEval",
        theirs=theirs,
        note=f"{row.note} PlasEval's time is for the {n_finished} that it finishes within "
        f"{PEER_LIMIT_SECONDS} s each, called in one process. It depends on Python's hash seed, "
        f"and is the median of {', '.join(f'{took.seconds:.1f}' for took, _ in tries)} s.",
    )


def _plaseval(bench: Bench, data: Path, hash_seed: int) -> tuple[Timing, int]:
    """Return the time for the pairs that PlasEval finishes, and their number."""
    peer, result = Path(__file__).with_name("plaseval_peer.py"), bench.work / "plaseval.json"
    python = "env", f"PYTHONHASHSEED={hash_seed}", bench.plaseval
    whole = timed([*python, peer, data, PEER_LIMIT_SECONDS, result])
    finished = json.loads(result.read_text())
    return whole._replace(seconds=sum(finished)), len(finished)


def _isolates(bench: Bench, n_isolates: int) -> Row:
    careless = {
        f"{name}2": h._replace(breaks=2 * h.breaks, merges=0.5) for name, h in TOOLS.items()
    }
    write_benchmark(bench.work / "isolates", 1, n_isolates, TOOLS | careless)
    commands = _ingest_and_compare(bench, bench.work / "isolates", "truth.tsv")
    ours = timed(*commands, before=bench.start_afresh)
    job = f"Ingest and compare {n_isolates:,} simulated isolates by 8 tools"
    return Row(job, ours, note=_proofs(bench))


def _repeats(bench: Bench, n_repeats: int) -> Row:
    folder = bench.work / f"repeats-{n_repeats}"
    for seed in range(4):
        predicted, true, lengths = repeat_rich_pair(seed, n_repeats)
        write_bins(folder / f"s{seed}" / "tool_bins.tsv", predicted, lengths)
        write_bins(folder / f"s{seed}" / "truth.tsv", true, lengths)
    ours = timed(_ingest_and_compare(bench, folder, "truth.tsv")[0], before=bench.start_afresh)
    job = f"Score 4 generated pairs with {n_repeats} contigs in up to 6 and 3 of 12 bins"
    return Row(job, ours, note=_proofs(bench))


def _contigs(bench: Bench, n_contigs: int) -> Row:
    for run in range(4):
        # Each run bins 90% of the contigs into 1,000 bins, and misplaces 5% of them.
        duckdb.execute(
            f"""COPY (
                SELECT 'c' || i AS contig, 1000 + hash(i) % 20000 AS length,
                    'b' || if(hash(i, {run}) % 100 < 5, hash(i, {run}, 1), i) % 1000 AS bin
                FROM range({n_contigs}) AS t (i) WHERE hash(i, {run}) % 100 < 90
            ) TO {literal(bench.work / f"genomes-{run}.csv")}"""
        )
    ingest = bench.binstore("ingest", "--dataset", "d", bench.work / "genomes-{run}.csv")
    timed(ingest, before=bench.start_afresh)
    ours = timed(bench.binstore("compare"))
    return Row(f"Compare 4 genome binnings of {n_contigs:,} contigs", ours, note=_proofs(bench))


def _ingest_and_compare(bench: Bench, folder: Path, truth: str) -> list[Command]:
    files = "--truth", folder / "{sample}" / truth, folder / "{sample}" / "{run}_bins.tsv"
    return [bench.binstore("ingest", "--dataset", "d", *files, "--compare")]


def _proofs(bench: Bench) -> str:
    with ScoredStore(bench.db).read() as session:
        n_proven, n_pairs, gap = session.rows(
            """SELECT count_if(proven), count(*), max(dissimilarity - dissimilarity_lower)
            FROM _store.comparison"""
        )[0]
    rest = f"; the others are within {gap:.2g}" if n_proven < n_pairs else ""
    return f"{n_proven:,} of {n_pairs:,} pairs proven optimal{rest}."
