"""Results on standard output: as a table to read or to publish, or as a file to pipe."""

import shutil
import sys
from collections.abc import Iterator, Sequence
from decimal import Decimal

import click
import duckdb

from binstore.cli.messages import erase_progress, printable, say
from binstore.errors import BinstoreError
from binstore.sql.query import save
from binstore.store import Session
lazy from binstore.display.markup import TABLE_MARKUPS, TextTable

MAX_ROWS = 1000
MARKUP_FORMATS = ("markdown", "latex")
_GAP = "  "


def show(session: Session, result: duckdb.DuckDBPyRelation, output_format: str = "table") -> None:
    if output_format == "table":
        rows = result.limit(MAX_ROWS + 1).fetchall()
        print_table(result.columns, rows[:MAX_ROWS])
        if len(rows) > MAX_ROWS:
            say(f"These are the first {MAX_ROWS:,} rows. For all of them, add --format tsv.")
        return
    if output_format in MARKUP_FORMATS:
        _print_markup(result.columns, result.fetchall(), output_format)
        return
    if output_format == "parquet" and sys.stdout.isatty():
        raise BinstoreError("Parquet is not for the terminal", "Add '> FILE.parquet'.")
    with save(session, result, output_format).open("rb") as file:
        erase_progress()
        shutil.copyfileobj(file, sys.stdout.buffer)


def print_table(titles: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Print aligned columns. Those that do not fit the terminal follow below, with the first."""
    columns = [_aligned(title, [row[n] for row in rows]) for n, title in enumerate(titles)]
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    erase_progress()
    for n, block in enumerate(_blocks(columns, width)):
        header, rule, *body = (_GAP.join(cells).rstrip() for cells in zip(*block, strict=True))
        lines = [click.style(header, bold=True), click.style(rule, dim=True), *body]
        click.echo("\n".join(["", *lines] if n else lines))


def _print_markup(titles: Sequence[str], rows: Sequence[Sequence[object]], markup: str) -> None:
    columns = [[row[n] for row in rows] for n in range(len(titles))]
    texts = [_texts(values, _needed_decimals(values)) for values in columns]
    table = TextTable(
        [*map(printable, titles)], [*zip(*texts, strict=True)], [*map(_is_numeric, columns)]
    )
    erase_progress()
    click.echo(TABLE_MARKUPS[markup](table))


def _aligned(title: str, values: Sequence[object]) -> list[str]:
    cells = [printable(title), *_texts(values, _usual_decimals(values))]
    width = max(map(len, cells))
    pad = str.rjust if _is_numeric(values) else str.ljust
    padded = [pad(cell, width) for cell in cells]
    return [padded[0], "-" * width, *padded[1:]]


def _is_numeric(values: Sequence[object]) -> bool:
    return any(isinstance(value, int | float | Decimal) for value in values)


def _usual_decimals(values: Sequence[object]) -> int:
    sizes = [abs(value) for value in values if isinstance(value, float) and value]
    return 1 if sizes and min(sizes) >= 100 else 4


def _needed_decimals(values: Sequence[object]) -> int:
    """Follow a query that has rounded a column."""
    numbers = [value for value in values if isinstance(value, float)]
    enough = (n for n in range(1, 7) if numbers and all(round(x, n) == x for x in numbers))
    return next(enough, _usual_decimals(values))


def _texts(values: Sequence[object], decimals: int) -> list[str]:
    """Keep the decimal points of a column in line, unless that would show a small number as 0."""
    return [printable(_text(value, f",.{decimals}f")) for value in values]


def _text(value: object, style: str) -> str:
    if isinstance(value, float):
        return format(value, ".1e" if 0 < abs(value) < 5e-5 else style)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int):
        return f"{value:,}" if abs(value) >= 10_000 else str(value)
    if isinstance(value, dict):
        return ", ".join(f"{key}={_text(item, style)}" for key, item in value.items())
    if isinstance(value, list):
        return ", ".join(_text(item, style) for item in value)
    return "" if value is None else str(value)


def _blocks(columns: list[list[str]], width: int) -> Iterator[list[list[str]]]:
    block = columns[:1]
    for column in columns[1:]:
        if len(block) > 1 and len(_GAP.join(cells[0] for cells in [*block, column])) > width:
            yield block
            block = columns[:1]
        block.append(column)
    yield block
