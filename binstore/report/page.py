"""Gathering all that the page shows, for the templates to lay out."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from binstore.metrics.catalog import DEFAULT_RANKING
from binstore.report.charts.parts import Spec, specification
from binstore.report.contents import PROVENANCE, SECTIONS
from binstore.report.custom import UserSection
from binstore.report.figures import Figure
from binstore.report.leaderboard import Column, other_columns, score_column
from binstore.report.sheets import Sheet
from binstore.report.tables import Table, fetch_all, filled, plain
from binstore.report.verdict import Answer, verdict
from binstore.store import Record, Session

_LEADERBOARD = """SELECT * FROM leaderboard
WHERE dataset = $dataset AND scoring = $scoring AND taxon_rank IS NOT DISTINCT FROM $taxon_rank"""


class Panel(NamedTuple):
    """A figure with its rows."""

    figure: Figure
    table: Table
    data_id: str
    spec: Spec | None = None


@dataclass(frozen=True)
class View:
    """A sheet with all its panels."""

    sheet: Sheet
    verdict: list[Answer]
    leaderboard: Panel | None
    score: Column | None
    columns: list[Column]
    sections: list[tuple[str, list[Panel]]]


class Page:
    def __init__(self, session: Session, sheets: list[Sheet], own: Sequence[UserSection]) -> None:
        self._session = session
        first_sheets = {sheet.dataset: sheet for sheet in reversed(sheets)}
        wanted = [(sheet, f) for sheet in sheets for _, figures in SECTIONS for f in figures]
        wanted += [(sheet, figure) for sheet in first_sheets.values() for figure in PROVENANCE]
        self._tables = fetch_all(
            session, [(f.sql(sheet), sheet.values) for sheet, f in wanted if f.suits(sheet)]
        )
        self.data: dict[str, str] = {}
        """The id of each distinct table, by its JSON."""
        self.views = [self._view(sheet, own) for sheet in sheets]
        self.sections = [*self._own_sections(None, [s for s in own if not s.needs])]
        self.provenance = {
            dataset: [*self._panels(sheet, PROVENANCE)]
            for dataset, sheet in sorted(first_sheets.items())
        }

    @property
    def index(self) -> list[Record]:
        """What the page's script needs to know of each sheet."""
        return [
            {"id": f"sheet-{n}", "dataset": sheet.dataset, "scoring": sheet.scoring}
            | {"rank": sheet.taxon_rank, "isFirst": sheet.is_first}
            | {"nSamples": sheet.n_samples, "runs": sheet.runs}
            for n, sheet in enumerate(view.sheet for view in self.views)
        ]

    def _view(self, sheet: Sheet, own: Sequence[UserSection]) -> View:
        sections = [(title, [*self._panels(sheet, figures)]) for title, figures in SECTIONS]
        sections += self._own_sections(sheet, [section for section in own if section.needs])
        return View(
            sheet,
            verdict(self._session, sheet),
            self._leaderboard(sheet) if sheet.board else None,
            score_column(sheet) if sheet.board else None,
            other_columns(sheet),
            [(title, panels) for title, panels in sections if panels],
        )

    def _leaderboard(self, sheet: Sheet) -> Panel:
        rows = [[*map(plain, row.values())] for row in sheet.board]
        sql, metric = filled(_LEADERBOARD, sheet.values), sheet.board[0]["metric"]
        if metric != DEFAULT_RANKING[sheet.kind]:
            sql += f"\n-- Ranked anew, as by: binstore leaderboard --rank-by {metric}"
        table = Table([*sheet.board[0]], rows, sql)
        return self._panel(Figure("leaderboard", "Leaderboard", ""), _without_empty_columns(table))

    def _panels(self, sheet: Sheet, figures: list[Figure]) -> Iterator[Panel]:
        for figure in figures:
            if not figure.suits(sheet) or not (table := self._table(sheet, figure)).rows:
                continue
            if figure.draw:
                yield self._panel(figure, table, specification(sheet, figure.draw(sheet, table)))
            else:
                yield self._panel(figure, _without_empty_columns(table))

    def _table(self, sheet: Sheet, figure: Figure) -> Table:
        return figure.noted(sheet, self._tables[filled(figure.sql(sheet), sheet.values)])

    def _own_sections(
        self, sheet: Sheet | None, sections: Sequence[UserSection]
    ) -> Iterator[tuple[str, list[Panel]]]:
        for section in sections:
            table = section.fetch(self._session, sheet.values if sheet else {})
            if table.rows:
                figure = Figure(section.path.stem, "", section.caption, wide=True)
                yield section.title, [self._panel(figure, table)]

    def _panel(self, figure: Figure, table: Table, spec: Spec | None = None) -> Panel:
        text = script_json(table.packed())
        return Panel(figure, table, self.data.setdefault(text, f"data-{len(self.data)}"), spec)


def script_json(value: object) -> str:
    r"""Write JSON that can stand in a script element, whatever its strings hold.

    >>> print(script_json(["</script>"]))
    ["\u003c/script>"]
    """
    text = json.dumps(value, separators=(",", ":"), ensure_ascii=False, allow_nan=False)
    return text.replace("<", "\\u003c")


def _without_empty_columns(table: Table) -> Table:
    kept = [n for n in range(len(table.columns)) if any(row[n] is not None for row in table.rows)]
    rows = [[row[n] for n in kept] for row in table.rows]
    return replace(table, columns=[table.columns[n] for n in kept], rows=rows)
