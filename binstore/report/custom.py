"""Sections that the user writes in SQL."""

from dataclasses import dataclass, field
from itertools import dropwhile, takewhile
from pathlib import Path

import duckdb

from binstore.errors import BinstoreError, InputError
from binstore.formats.text import numbered_lines
from binstore.report.sources import filled
from binstore.report.tables import Table, by_column
from binstore.sql.query import ask, explained
from binstore.store import Record, Session

MAX_ROWS = 10_000
_VALUES = ("dataset", "scoring", "taxon_rank")


@dataclass(frozen=True)
class UserSection:
    """A query. The comments above it are its title, then its caption."""

    path: Path
    title: str
    caption: str
    sql: str
    needs: set[str]
    """The values that it uses. It is run once for each combination of them."""
    _fetched: dict[str, Table] = field(default_factory=dict)

    def fetch(self, session: Session, values: Record) -> Table:
        used = {name: values[name] for name in sorted(self.needs)}
        sql = filled(self.sql, used) if used else self.sql.strip()
        if sql not in self._fetched:
            self._fetched[sql] = self._run(session, used, sql)
        return self._fetched[sql]

    def _run(self, session: Session, used: Record, shown: str) -> Table:
        try:
            with explained():
                result = ask(session, self.sql, used or None)
                assert result is not None
                rows = result.limit(MAX_ROWS + 1).fetchall()
        except BinstoreError as error:
            raise InputError(self.path, None, error.cause, "Try it with `binstore sql`.") from error
        note = f"These are the first {MAX_ROWS:,} rows." if len(rows) > MAX_ROWS else ""
        # A shell command would take a comment at the start for an option.
        query = "\n".join(dropwhile(_is_comment, shown.splitlines()))
        return Table(by_column(_distinct(result.columns), rows[:MAX_ROWS]), query, note)


def _is_comment(line: str) -> bool:
    return line.startswith("--")


def _distinct(names: list[str]) -> list[str]:
    """
    >>> _distinct(["run", "n", "run"])
    ['run', 'n', 'run_3']
    """
    return [f"{name}_{n}" if name in names[: n - 1] else name for n, name in enumerate(names, 1)]


def read_section(path: Path) -> UserSection:
    sql = "\n".join(line for _, line in numbered_lines(path))
    heading = takewhile(_is_comment, sql.strip().splitlines())
    title, *caption = [line.lstrip("-").strip() for line in heading] or [""]
    try:
        statements = duckdb.extract_statements(sql)
    except duckdb.Error as error:
        raise InputError(path, None, str(error), "Try it with `binstore sql`.") from error
    if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
        raise InputError(path, None, "a section must be one query", "Use WITH for its steps.")
    needs = set(statements[0].named_parameters)
    if unknown := sorted(needs - {*_VALUES}):
        fix = f"A section may use ${', $'.join(_VALUES)}."
        raise InputError(path, None, f"there is no value for ${unknown[0]}", fix)
    return UserSection(path, title or path.stem, " ".join(caption), sql, needs)
