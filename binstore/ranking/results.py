"""The stored results that one leaderboard is made of."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from binstore.metrics.arrays import NONE, Array, Columns, take, where
from binstore.metrics.catalog import METRICS, RANKING_METRICS
from binstore.metrics.kinds import KINDS
from binstore.ranking.selection import Board
from binstore.store import Record, Session


@dataclass
class Results:
    """The attempts of a board's entries: a record for each run and sample that counts."""

    attempts: list[Record]
    columns: Columns
    """Each metric, with a value for each attempt. NaN stands for none."""
    samples: list[str]

    @cached_property
    def entries(self) -> list[str]:
        return sorted({attempt["entry"] for attempt in self.attempts})

    @cached_property
    def grid(self) -> Array:
        """The number of the attempt for each entry and sample, or NONE."""
        rows, columns = (
            {name: n for n, name in enumerate(x)} for x in (self.entries, self.samples)
        )
        grid = np.full((len(rows), len(columns)), NONE)
        for n, attempt in enumerate(self.attempts):
            grid[rows[attempt["entry"]], columns[attempt["sample"]]] = n
        return grid

    def has_status(self, status: str) -> Array:
        """Mark, for each entry and sample, whether it is ok, empty, failed or missing."""
        marks = np.array([attempt["status"] == status for attempt in self.attempts])
        return take(marks, self.grid, status == "missing")

    @cached_property
    def finished(self) -> Array:
        marks: Array = self.has_status("ok") | self.has_status("empty")
        return marks

    def on(self, marks: Array) -> Results:
        """Keep the samples in which all entries are marked."""
        samples = np.asarray(marks.all(axis=0))
        kept = self.grid[:, samples].ravel()
        kept = kept[kept != NONE]
        names = [name for name, is_kept in zip(self.samples, samples, strict=True) if is_kept]
        return Results([self.attempts[n] for n in kept], where(self.columns, kept), names)

    def values(self, metric: str) -> Array:
        """Return a metric for each entry and sample, as it counts in a ranking."""
        column = self.columns[metric]
        if (value := METRICS[metric].when_nothing_to_find) is not None:
            is_right = np.isnan(column) & (self.columns["dissimilarity"] == 0)
            column = np.where(is_right, value, column)
        return take(column, self.grid, np.nan)


def load_attempts(
    session: Session, board: Board, is_chosen: Callable[[Record], bool]
) -> list[Record]:
    return _at_rank(_attempts(session, board, is_chosen), board.taxon_rank)


def load_results(session: Session, board: Board, is_chosen: Callable[[Record], bool]) -> Results:
    """Read a board's results, for the attempts that are chosen."""
    return next(results_at_ranks(session, [board], is_chosen))


def results_at_ranks(
    session: Session, boards: Sequence[Board], is_chosen: Callable[[Record], bool]
) -> Iterator[Results]:
    """Read at once the results of boards that differ only in their taxonomic rank."""
    every_attempt = _attempts(session, boards[0], is_chosen)
    names = [*KINDS[boards[0].kind].metrics, "proven"]
    stored = session.arrays(
        f"""SELECT binning_id, list_position($ranks::VARCHAR[], taxon_rank) - 1 AS board,
            {", ".join(f"{name}::DOUBLE AS {name}" for name in names)}
        FROM _store.ranked_score
        WHERE dataset = $dataset AND scoring = $scoring AND board IS NOT NULL""",
        **boards[0]._asdict(),
        ranks=[board.taxon_rank for board in boards],
    )
    keys = zip(stored["board"].tolist(), stored["binning_id"].tolist(), strict=True)
    row_of = {key: n for n, key in enumerate(keys)}
    values = {name: np.ma.filled(stored[name], np.nan) for name in names}
    for n, board in enumerate(boards):
        attempts = _at_rank(every_attempt, board.taxon_rank)
        rows = np.array([row_of.get((n, each["binning_id"]), NONE) for each in attempts], dtype=int)
        columns = {name: take(column, rows, np.nan) for name, column in values.items()}
        yield Results(attempts, columns, sorted({attempt["sample"] for attempt in attempts}))


def _attempts(session: Session, board: Board, is_chosen: Callable[[Record], bool]) -> list[Record]:
    values = board._asdict() | {"needs": RANKING_METRICS[board.metric].needs}
    return [*filter(is_chosen, session.script_records(__package__, "attempts.sql", **values))]


def _at_rank(attempts: list[Record], rank: str | None) -> list[Record]:
    return [each for each in attempts if rank is None or rank in (each["true_ranks"] or ())]
