"""Sections that the user writes in SQL."""

from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

import duckdb

from binstore.errors import BinstoreError, InputError
from binstore.formats.text import numbered_lines
from binstore.report.tables import Table, filled, plain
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
    """The values that it uses. With any, it is run for each sheet; with none, once."""

    def fetch(self, session: Session, values: Record) -> Table:
        used = {name: values[name] for name in sorted(self.needs)}
        try:
            with explained():
                result = ask(session, self.sql, used or None)
                assert result is not None
                rows = result.limit(MAX_ROWS + 1).fetchall()
        except BinstoreError as error:
            raise InputError(self.path, None, error.cause, "Try it with `binstore sql`.") from error
        note = f"The CSV has the first {MAX_ROWS:,}." if len(rows) > MAX_ROWS else None
        sql = filled(self.sql, used) if used else self.sql.strip()
        return Table(result.columns, [[*map(plain, row)] for row in rows[:MAX_ROWS]], sql, note)


def read_section(path: Path) -> UserSection:
    sql = "\n".join(line for _, line in numbered_lines(path))
    heading = takewhile(lambda line: line.startswith("--"), sql.strip().splitlines())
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
