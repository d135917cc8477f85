"""Measuring runs against the stored alignments of their truths."""

from collections.abc import Callable
from concurrent.futures import Executor
from functools import lru_cache, partial

import numpy as np

from binstore.metrics.arrays import NONE, Array
from binstore.metrics.matches import Matches
from binstore.metrics.positions import Placed, Positions, of_run, with_positions
from binstore.store import Session
from binstore.store.spilling import make_room


class StoredPositions:
    """Measures the runs of the table ``scored_run``, once ``stage_truths`` has described them."""

    def __init__(self, session: Session, min_length: int, pool: Executor) -> None:
        make_room(session)
        self._session = session
        self._truths = dict(session.rows("SELECT run_id, truth_id FROM scored_run"))
        self._of_truth = lru_cache(1)(
            lambda truth: pool.submit(read_positions(session, truth, min_length))
        )

    def read(self, run_ids: Array) -> Callable[[Matches], Matches]:
        """Return a function that adds positions to the runs' matches, and needs no database."""
        ids = run_ids.tolist()
        truths = sorted({self._truths[run_id] for run_id in ids})
        positions = dict(zip(truths, map(self._of_truth, truths), strict=True))
        query = "SELECT contig_id, bin_id FROM _store.membership WHERE binning_id = $id"
        members = [self._session.arrays(query, id=run_id) for run_id in ids]

        def measure(matches: Matches, run: int) -> Placed:
            tables = of_run(matches.bins, run), of_run(matches.genomes, run)
            contig_id, bin_id = members[run].values()
            return positions[self._truths[ids[run]]].result().measure(contig_id, bin_id, *tables)

        return lambda matches: with_positions(
            matches, (measure(matches, n) for n in range(len(ids)))
        )


def read_positions(session: Session, truth_id: int, min_length: int) -> Callable[[], Positions]:
    """Read a truth that ``stage_truths`` has described. Return a function that indexes it."""
    # Without their sizes, a scrap of one strain could pass for the whole of its species.
    sequences = session.arrays(
        f"""SELECT sequence_id, coalesce(length, {NONE}) AS length,
            dense_rank() OVER (ORDER BY genome_id) - 1 AS genome,
            dense_rank() OVER (ORDER BY genome_id, if(length IS NULL, 0, bin_id)) - 1 AS reference
        FROM _store.reference_sequence
        JOIN (FROM genome_of_bin WHERE truth_id = $truth) USING (bin_id)
        WHERE binning_id = $truth ORDER BY reference, sequence_id""",
        truth=truth_id,
    )
    # Filling fresh memory takes much of the time, so the arrays are no wider than they must be.
    kind = session.value(
        """SELECT if(greatest(max(stop), (SELECT max(length) FROM _store.contig)) >= 2 ** 31,
            'BIGINT', 'INTEGER')
        FROM _store.alignment WHERE binning_id = $truth""",
        truth=truth_id,
    )
    alignments = session.arrays(
        f"""SELECT contig_id, sequence_id,
            COLUMNS(['length', 'start', 'stop', 'contig_start', 'contig_stop'])::{kind},
            1 + coalesce(n_further, 0)::INTEGER AS n_labels
        FROM _store.alignment
        JOIN (
            SELECT contig_id, length FROM _store.contig
            WHERE sample_id = (SELECT sample_id FROM _store.binning WHERE binning_id = $truth)
        ) USING (contig_id)
        LEFT JOIN (
            SELECT contig_id, count(*) AS n_further FROM true_member
            WHERE truth_id = $truth AND NOT is_first GROUP BY contig_id
        ) USING (contig_id)
        WHERE binning_id = $truth AND sequence_id IS NOT NULL""",
        truth=truth_id,
    )
    rows = np.empty(sequences["sequence_id"].max() + 1, dtype=np.int32)
    rows[sequences["sequence_id"]] = np.arange(len(sequences["sequence_id"]))
    alignments["sequence"] = rows[alignments.pop("sequence_id")]
    return partial(Positions, alignments, sequences, min_length)
