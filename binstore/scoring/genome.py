"""The scores of genome and plasmid binnings, from the tables of ``count_cells``."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from operator import call

import numpy as np

from binstore.metrics import formulas
from binstore.metrics.arrays import Array, Columns
from binstore.metrics.kinds import GENOME, KINDS
from binstore.metrics.matches import Matches, match, without_small_bins
from binstore.scoring.pairs import score_dissimilarities
from binstore.scoring.positions import StoredPositions
from binstore.scoring.stored_matches import store_matches
from binstore.store import Record, Session

_ROWS_AT_ONCE = 200_000
"""Runs are matched in batches of about this many cells and genomes, which stay in the cache."""
_MAX_BATCHES = 100
"""Each batch is picked from all cells, so very large jobs take larger ones."""
_MAX_THREADS = 2
"""With positions, each takes about 80 bytes for a contig, which --memory does not bound."""
_GENOMES_OF_RUNS = """
    SELECT run_id, genome_size.* EXCLUDE (truth_id), excluded FROM scored_run
    JOIN genome_size USING (truth_id) JOIN true_genome USING (truth_id, genome_id)"""


def score_genomes(
    session: Session, settings: Record, *, has_truth: bool, has_positions: bool
) -> None:
    """Store the matches and scores of the runs in ``scored_run``. Without a truth, count bins."""
    kind = KINDS[settings["kind"]]
    metrics = kind.metrics if has_truth else ["n_bins"]
    # numpy works in other threads, while this one waits for DuckDB.
    n_threads = min(_MAX_THREADS, session.value("SELECT current_setting('threads')"))
    matching = ThreadPoolExecutor(n_threads)
    positions = has_positions and StoredPositions(session, settings["min_length"], matching)

    def read(run_ids: Array) -> Callable[[], Matches]:
        cells = _of_runs(session, "FROM cell", run_ids, "run_id, bin_id, genome_id")
        genomes = _of_runs(session, _GENOMES_OF_RUNS, run_ids, "run_id, genome_id")
        labelled = partial(match_under, settings, cells, genomes, len(run_ids), has_truth=has_truth)
        measure = positions and positions.read(run_ids)
        return (lambda: measure(labelled())) if measure else labelled

    batches = _batches(session, has_positions)
    with matching, ThreadPoolExecutor(1) as scoring:
        matched = matching.map(call, map(read, batches), buffersize=n_threads)
        for run_ids, matches in zip(batches, matched, strict=True):
            scores = scoring.submit(formulas.scores, matches, metrics)
            store_matches(session, settings["scoring"], run_ids, matches)
            columns = scores.result() | {"binning_id": run_ids}
            session.insert_arrays("_store.score", columns, scoring=settings["scoring"])
    if kind.counts_copies and has_truth:
        score_dissimilarities(session, settings)


def match_under(
    settings: Record, counts: Columns, genomes: Columns, n_runs: int, *, has_truth: bool = True
) -> Matches:
    """Match bins and genomes under those settings of a scoring that hold for its kind."""
    kind = KINDS[settings["kind"]]
    if kind is not GENOME:
        return match(
            counts, genomes, n_runs, judges_unlabelled=kind.judges_unlabelled and has_truth
        )
    if has_truth:
        counts = without_small_bins(counts, settings["min_bin_size"], settings["min_bin_contigs"])
    return match(counts, genomes, n_runs, drop_smallest=settings["drop_smallest"])


def _batches(session: Session, has_positions: bool) -> list[Array]:
    """Keep the runs of a truth together. With positions, five contigs take the room of a cell."""
    sizes = session.arrays(
        """SELECT run_id, (coalesce(n_cells, 0) + coalesce(n_genomes, 0)) AS n_rows FROM scored_run
        LEFT JOIN (
            SELECT run_id, count(*) + if($has_positions, sum(n_seq)::BIGINT // 5, 0) AS n_cells
            FROM cell GROUP BY run_id
        ) USING (run_id)
        LEFT JOIN (SELECT truth_id, count(*) AS n_genomes FROM genome_size GROUP BY ALL)
            USING (truth_id)
        ORDER BY truth_id, run_id""",
        has_positions=has_positions,
    )
    so_far = np.cumsum(sizes["n_rows"])
    batch = so_far // max(_ROWS_AT_ONCE, so_far[-1] // _MAX_BATCHES)
    return [*map(np.sort, np.split(sizes["run_id"], np.flatnonzero(np.diff(batch)) + 1))]


def _of_runs(session: Session, query: str, run_ids: Array, order: str) -> Columns:
    table = session.arrays(
        f"FROM ({query}) WHERE run_id IN (FROM unnest($ids::INTEGER[])) ORDER BY {order}",
        ids=run_ids.tolist(),
    )
    return {"run": np.searchsorted(run_ids, table.pop("run_id"))} | table
