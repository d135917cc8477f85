"""What a figure is: a query, and unless it is a table, a way to draw the rows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from importlib.resources import files
from typing import NamedTuple

from binstore.metrics.catalog import KINDS
from binstore.report.charts.parts import Spec
from binstore.report.sheets import Sheet
from binstore.report.tables import Table


@dataclass(frozen=True)
class Figure:
    name: str
    title: str
    caption: str
    draw: Callable[[Sheet, Table], Spec] | None = None
    query: str = ""
    """SQL with ``$name`` for a sheet's values. By default, the file queries/NAME.sql."""
    kinds: tuple[str, ...] = KINDS
    applies: Callable[[Sheet], object] = lambda sheet: sheet.board
    """False where the query is known to give nothing worth showing."""
    picks: tuple[str, ...] = ()
    """Columns of which the chart shows one value at a time."""
    wide: bool = False
    blanks: Mapping[str, str] = field(default_factory=dict)
    """The SQL for each ``{name}`` in a query that several figures share."""
    caveats: tuple[Callable[[Sheet], str], ...] = ()

    def noted(self, sheet: Sheet, table: Table) -> Table:
        """Add the caveats that hold to the table's own note."""
        notes = [table.note, *(caveat(sheet) for caveat in self.caveats)]
        return replace(table, note=" ".join(filter(None, notes)) or None)

    def suits(self, sheet: Sheet) -> bool:
        return sheet.kind in self.kinds and bool(self.applies(sheet))

    def sql(self, sheet: Sheet) -> str:
        return with_metric(_substituted(self.query or query_file(self.name), self.blanks), sheet)


class Section(NamedTuple):
    title: str
    figures: list[Figure]


def query_file(name: str) -> str:
    return files(__package__).joinpath(f"queries/{name}.sql").read_text("utf-8")


def with_metric(sql: str, sheet: Sheet) -> str:
    """Fill in ``{metric}``, and ``{worst_first}`` to order by it."""
    worst_first = "ASC" if sheet.metric.better == "higher" else "DESC"
    return _substituted(sql, {"metric": sheet.metric.metric, "worst_first": worst_first})


def _substituted(sql: str, blanks: Mapping[str, str]) -> str:
    for blank, text in blanks.items():
        sql = sql.replace(f"{{{blank}}}", text)
    return sql


def from_leaderboard(x: str, y: str, *others: str, condition: str = "IS NOT NULL") -> str:
    """Select columns of the leaderboard, for the runs that have both coordinates."""
    return (
        f"SELECT run, {', '.join([x, y, *others])}\nFROM leaderboard\n"
        "WHERE dataset = $dataset AND scoring = $scoring"
        " AND taxon_rank IS NOT DISTINCT FROM $taxon_rank\n"
        f"    AND run IN $runs AND {x} {condition} AND {y} IS NOT NULL\nORDER BY rank, run"
    )
