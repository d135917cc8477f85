"""The rows behind a table or chart, with the query that gives them."""

import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from decimal import Decimal
from math import isfinite
from queue import SimpleQueue
from typing import Any

from binstore.store import Record, Session
from binstore.store.session import literal

_EXACT_IN_JSON = 2**53


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[list[Any]]
    sql: str
    note: str | None = None
    """Says what was left out."""

    def column(self, name: str) -> list[Any]:
        place = self.columns.index(name)
        return [row[place] for row in self.rows]

    def records(self) -> list[Record]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]

    def packed(self) -> list[Record]:
        """Give the columns for the page's script, with each distinct text only once."""
        packed: list[Record] = []
        for name, values in zip(self.columns, zip(*self.rows, strict=True), strict=True):
            if any(isinstance(value, str) for value in values):
                codes = {text: code for code, text in enumerate(dict.fromkeys(values))}
                packed.append(
                    {"name": name, "texts": [*codes], "values": [*map(codes.get, values)]}
                )
            else:
                packed.append({"name": name, "values": values})
        return packed

    def where(self, name: str, value: object) -> "Table":
        place = self.columns.index(name)
        return replace(self, rows=[row for row in self.rows if row[place] == value])


def fetch(session: Session, sql: str, values: Record) -> Table:
    """Run one of the page's queries. A last column called ``note`` is taken as the table's note."""
    result = session.run(sql, **values)
    columns, rows = [column[0] for column in result.description], result.fetchall()
    note = None
    if columns[-1] == "note":
        columns, note = columns[:-1], rows[0][-1] if rows else None
    width = len(columns)
    return Table(columns, [[*map(plain, row[:width])] for row in rows], filled(sql, values), note)


def fetch_all(session: Session, queries: Sequence[tuple[str, Record]]) -> dict[str, Table]:
    """Run each distinct query once, and give the tables by their filled SQL.

    Planning takes most of their time and only one core, so two run side by side.
    """
    distinct = {filled(sql, values): (sql, values) for sql, values in queries}
    n_workers = min(2, session.value("SELECT current_setting('threads')"))
    idle: SimpleQueue[Session] = SimpleQueue()
    for _ in range(n_workers):
        idle.put(session.fork())

    def run(query: tuple[str, Record]) -> Table:
        own = idle.get()
        try:
            return fetch(own, *query)
        finally:
            idle.put(own)

    with ThreadPoolExecutor(n_workers) as pool:
        return dict(zip(distinct, pool.map(run, distinct.values()), strict=True))


def filled(sql: str, values: Record) -> str:
    """Write the values into a query, for a reader to copy.

    >>> filled("WHERE run IN $runs AND rank = $rank", {"runs": ["a", "b'c"], "rank": None})
    "WHERE run IN ['a', 'b''c'] AND rank = NULL"
    """

    def spelled(value: Any) -> str:
        if isinstance(value, list):
            return f"[{', '.join(map(literal, value))}]"
        return "NULL" if value is None else literal(value)

    return re.sub(rf"\$({'|'.join(values)})\b", lambda name: spelled(values[name[1]]), sql.strip())


def plain(value: Any) -> str | float | None:
    """Make any SQL value a string, a number that JSON holds exactly, or None."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, float | Decimal):
        return float(value) if isfinite(value) else None
    if isinstance(value, int) and abs(value) < _EXACT_IN_JSON:
        return value
    if isinstance(value, dict):
        return ", ".join(f"{key}={item}" for key, item in value.items())
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)
