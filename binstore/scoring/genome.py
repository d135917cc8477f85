"""The scores of genome and plasmid binnings, from the tables of contingency.sql."""

from collections.abc import Iterator

import numpy as np

from binstore.metrics import formulas
from binstore.metrics.arrays import Array, Columns
from binstore.metrics.kinds import KINDS
from binstore.metrics.matches import match
from binstore.metrics.matching import DEFAULT_BUDGET
from binstore.scoring.pairs import SCORE_COLUMNS, Pair, store_comparisons
from binstore.scoring.stored_matches import store_matches
from binstore.store import Record, Session

_ROWS_AT_ONCE = 1_000_000
"""Runs are matched in batches of about this many cells and genomes, to bound the memory."""


def score_genomes(session: Session, settings: Record, *, has_truth: bool) -> None:
    """Store the matches and scores of the runs in ``scored_run``. Without a truth, count bins."""
    kind = KINDS[settings["kind"]]
    for run_ids in _batches(session):
        matches = match(
            _of_runs(session, "SELECT * FROM cell", run_ids),
            _of_runs(
                session,
                """SELECT run_id, genome_size.* EXCLUDE (truth_id), excluded FROM scored_run
                JOIN genome_size USING (truth_id) JOIN true_genome USING (truth_id, genome_id)""",
                run_ids,
                "ORDER BY run_id, genome_id",
            ),
            len(run_ids),
            drop_smallest=0 if kind.judges_unlabelled else settings["drop_smallest"],
            judges_unlabelled=kind.judges_unlabelled and has_truth,
        )
        store_matches(session, settings["scoring"], run_ids, matches)
        scores = formulas.scores(matches, kind.metrics if has_truth else ["n_bins"])
        session.insert_arrays(
            "_store.score", scores | {"binning_id": run_ids}, scoring=settings["scoring"]
        )
    if kind.counts_copies and has_truth:
        _add_dissimilarities(session, settings)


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


def _of_runs(session: Session, query: str, run_ids: Array, order: str = "") -> Columns:
    table = session.arrays(
        f"FROM ({query}) WHERE run_id BETWEEN $first AND $last {order}",
        first=int(run_ids[0]),
        last=int(run_ids[-1]),
    )
    return {"run": np.searchsorted(run_ids, table.pop("run_id"))} | table


def _add_dissimilarities(session: Session, settings: Record) -> None:
    """A comparison that outlived an upgrade is kept, since it may have had a larger budget."""
    pairs = session.rows(
        """SELECT run_id, truth_id, sample_id FROM scored_run
        ANTI JOIN _store.comparison
            ON (binning_a, binning_b) = (run_id, truth_id) AND scoring = $scoring
        ORDER BY sample_id, run_id""",
        **settings,
    )
    if pairs:
        store_comparisons(session, [Pair(*ids) for ids in pairs], settings, DEFAULT_BUDGET)
    session.run(
        f"""UPDATE _store.score SET {", ".join(f"{name} = new.{name}" for name in SCORE_COLUMNS)}
        FROM _store.comparison AS new JOIN scored_run ON (binning_a, binning_b) = (run_id, truth_id)
        WHERE binning_id = run_id AND score.scoring = $scoring AND new.scoring = $scoring""",
        **settings,
    )
