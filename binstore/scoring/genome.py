"""The scores of genome and plasmid binnings, from the tables of contingency.sql."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor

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
_GENOMES_OF_RUNS = """
    SELECT run_id, genome_size.* EXCLUDE (truth_id), excluded FROM scored_run
    JOIN genome_size USING (truth_id) JOIN true_genome USING (truth_id, genome_id)"""


def score_genomes(
    session: Session, settings: Record, *, has_truth: bool, has_positions: bool
) -> None:
    """Store the matches and scores of the runs in ``scored_run``. Without a truth, count bins."""
    kind = KINDS[settings["kind"]]
    positions = StoredPositions(session, settings["min_length"]) if has_positions else None
    metrics = kind.metrics if has_truth else ["n_bins"]

    # numpy works in a second thread, while this one waits for DuckDB.
    def store(run_ids: Array, matching: Future[Matches]) -> None:
        matches = positions.add_to(matching.result(), run_ids) if positions else matching.result()
        scores = background.submit(formulas.scores, matches, metrics)
        store_matches(session, settings["scoring"], run_ids, matches)
        columns = scores.result() | {"binning_id": run_ids}
        session.insert_arrays("_store.score", columns, scoring=settings["scoring"])

    with ThreadPoolExecutor(2) as background:
        waiting = None
        for run_ids in _batches(session):
            cells = _of_runs(session, "FROM cell", run_ids, "run_id, bin_id, genome_id")
            genomes = _of_runs(session, _GENOMES_OF_RUNS, run_ids, "run_id, genome_id")
            matching = background.submit(
                match_under, settings, cells, genomes, len(run_ids), has_truth=has_truth
            )
            if waiting:
                store(*waiting)
            waiting = run_ids, matching
        assert waiting
        store(*waiting)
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


def _batches(session: Session) -> Iterator[Array]:
    sizes = session.arrays(
        """SELECT run_id, (coalesce(n_cells, 0) + coalesce(n_genomes, 0)) AS n_rows FROM scored_run
        LEFT JOIN (SELECT run_id, count(*) AS n_cells FROM cell GROUP BY ALL) USING (run_id)
        LEFT JOIN (SELECT truth_id, count(*) AS n_genomes FROM genome_size GROUP BY ALL)
            USING (truth_id)
        ORDER BY run_id"""
    )
    batch = np.cumsum(sizes["n_rows"]) // _ROWS_AT_ONCE
    yield from np.split(sizes["run_id"], np.flatnonzero(np.diff(batch)) + 1)


def _of_runs(session: Session, query: str, run_ids: Array, order: str) -> Columns:
    table = session.arrays(
        f"FROM ({query}) WHERE run_id BETWEEN $first AND $last ORDER BY {order}",
        first=int(run_ids[0]),
        last=int(run_ids[-1]),
    )
    return {"run": np.searchsorted(run_ids, table.pop("run_id"))} | table
