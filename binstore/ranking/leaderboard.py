"""The leaderboard: stored for each dataset's default metric, and else worked out on demand."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from duckdb import DuckDBPyRelation

from binstore.errors import BinstoreError, examples
from binstore.log import note
from binstore.metrics.catalog import RANKING_METRICS
from binstore.metrics.kinds import KINDS
from binstore.ranking.selection import Board, Selection
from binstore.store import Record, Session
lazy from binstore.ranking.board import rank_boards
lazy from binstore.ranking.overall import rank_overall
lazy from binstore.ranking.places import Placed

_STORED = """FROM leaderboard
    WHERE (len($datasets) = 0 OR list_contains($datasets, dataset))
        AND coalesce(scoring = $scoring, true) AND coalesce(taxon_rank = $taxon_rank, true)"""
_OF_GROUPS = "[]::VARCHAR[] AS replicates, 0::DOUBLE AS replicate_sd"

type Anew = Placed | None
"""A board as it was ranked for one command, or None for a stored one."""


class Standing(NamedTuple):
    """One leaderboard, as rows like those of the view ``leaderboard``, best first."""

    rows: list[Record]
    anew: Anew = None
    """The tests behind it, unless it is a stored one."""


def leaderboard(session: Session, selection: Selection, *, overall: bool = False) -> list[Record]:
    """Return rows like those of the view ``leaderboard``, or of ``overall_leaderboard``."""
    rows = [row for standing in standings(session, selection) for row in standing.rows]
    return overall_leaderboard(session, rows) if overall else rows


def standings(session: Session, selection: Selection, *, lenient: bool = False) -> list[Standing]:
    """Return the selected leaderboards.

    A dataset that lacks the metric to rank by is left out, or if ``lenient`` ranked by its own.
    """
    selection = selection.checked(session)
    boards, asked = _stored_and_asked(session, selection)
    found: list[Standing] = []
    for _, alike in groupby(boards, lambda board: board._replace(taxon_rank=None)):
        anew = {}
        for board in alike:
            wanted = asked[board] or (board if lenient else None)
            if wanted == board and not selection.is_narrowed:
                found.append(Standing(boards[board]))
            elif wanted:
                anew[wanted] = boards[board]
        found += _ranked_anew(session, anew, selection) if anew else []
    return found


def selected_boards(session: Session, selection: Selection) -> list[Board]:
    """List the leaderboards of a checked selection without ranking them."""
    return [*filter(None, _stored_and_asked(session, selection)[1].values())]


def overall_leaderboard(session: Session, rows: list[Record]) -> list[Record]:
    """Make rows like those of the view ``overall_leaderboard`` from those of leaderboards."""
    columns = dict.fromkeys(session.column_names("overall_leaderboard"))
    return [columns | row for row in rank_overall(rows)]


def leaderboard_table(session: Session, selection: Selection, *, overall: bool) -> DuckDBPyRelation:
    """Return either leaderboard with the types of its view, for a file or a frame."""
    if not (overall or selection.rank_by or selection.is_narrowed):
        return session.connection.sql(_STORED, params=_filters(selection.checked(session)))
    rows = leaderboard(session, selection, overall=overall)
    view = "overall_leaderboard" if overall else "leaderboard"
    more = _OF_GROUPS if rows and "replicates" in rows[0] else ""
    session.run(f"CREATE OR REPLACE TEMP TABLE chosen_rows AS SELECT *, {more} FROM {view} LIMIT 0")
    session.insert("chosen_rows", rows)
    return session.connection.table("chosen_rows")


def _stored_and_asked(
    session: Session, selection: Selection
) -> tuple[dict[Board, list[Record]], dict[Board, Board | None]]:
    """Return each stored board's rows, and the board by the metric asked for, if it has that."""
    stored = session.records(_STORED, **_filters(selection))
    boards = {board: [*rows] for board, rows in groupby(stored, Board.of)}
    asked = {board: _as_asked(board, rows, selection.rank_by) for board, rows in boards.items()}
    if boards and not any(asked.values()):
        raise _lacks_metric(next(iter(boards)), str(selection.rank_by))
    return boards, asked


def _filters(selection: Selection) -> Record:
    names = {"scoring": selection.scoring, "taxon_rank": selection.taxon_rank}
    return names | {"datasets": [*selection.datasets]}


def _ranked_anew(
    session: Session, stored: dict[Board, list[Record]], selection: Selection
) -> Iterator[Standing]:
    boards = rank_boards(session, [*stored], selection)
    for stored_rows, ranked in zip(stored.values(), boards, strict=True):
        blank = dict.fromkeys(stored_rows[0])
        rows = [blank | row for row in ranked.rows()] if ranked else []
        _note_left_out(stored_rows, rows, selection)
        if ranked:
            yield Standing(rows, ranked.placed)


def _note_left_out(stored: list[Record], rows: list[Record], selection: Selection) -> None:
    shown = {entry for row in rows for entry in row.get("replicates") or [row["entry"]]}
    assemblies = {row["assembly"] for row in rows}
    chosen = [
        row["entry"] for row in stored if selection.has_run(row) and row["assembly"] in assemblies
    ]
    if absent := sorted(set(chosen) - shown):
        dataset = stored[0]["dataset"]
        note(f"{dataset}: left out, for lack of any result to rank: {examples(absent)}")


def _as_asked(board: Board, rows: list[Record], metric: str | None) -> Board | None:
    if not metric:
        return board
    if metric not in KINDS[board.kind].rankable:
        return None
    has = {
        "truth": RANKING_METRICS[board.metric].needs == "truth",
        "estimates": any(row["estimated_bins"] is not None for row in rows),
    }
    return board._replace(metric=metric) if has[RANKING_METRICS[metric].needs] else None


def _lacks_metric(board: Board, metric: str) -> BinstoreError:
    if metric not in KINDS[board.kind].rankable:
        fix = f"Choose from: {', '.join(KINDS[board.kind].rankable)}."
        return BinstoreError(f"{board.kind} datasets have no {metric}", fix)
    if RANKING_METRICS[metric].needs == "truth":
        return BinstoreError(f"{board.dataset!r} has no truth for {metric}", "Ingest a --truth.")
    fix = "Ingest CheckM2's reports with --quality."
    return BinstoreError(f"{board.dataset!r} has no estimates for {metric}", fix)
