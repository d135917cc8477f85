"""Where a figure's rows come from: a query in queries/, or the leaderboard that is at hand."""

import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from binstore.report.differences import differences_anew
from binstore.report.drawings import METRIC
from binstore.report.packing import lists_json
from binstore.report.tables import Table, by_column
from binstore.report.templates import environment
from binstore.report.views import ReportView
from binstore.store import Record, Session
from binstore.store.session import literal

_JUDGED_BY = {
    "purity": ("reference_purity", "purity_bp"),
    "completeness": ("reference_completeness", "completeness_bp"),
    "lead_genome": ("reference_genome", "genome"),
    "best_bin": ("reference_bin", "bin"),
    "genome_bp": ("reference_bp", "size_bp"),
}
"""The column to use where the truth has positions, and the one where it has not."""


@dataclass(frozen=True)
class Query:
    """The file queries/NAME.sql, a Jinja template.

    It sees ``view``, the pieces of SQL that ``_pieces`` describes, and its own ``blanks``, in
    which ``{name}`` stands for such a piece.

    Users' names reach it only as the ``$name`` parameters of ``ReportView.values``. A column
    called ``note`` becomes the figure's remark. So that a reader can paste it into a shell, it
    has no double quote, backslash or exclamation mark, and does not start with a ``--`` comment.
    """

    name: str
    blanks: dict[str, str] = field(default_factory=dict)

    def sql(self, view: ReportView) -> str:
        """Return the query with its values written in, for a reader to copy."""
        return filled(self._rendered(view), view.values)

    def fetch(self, session: Session, view: ReportView) -> Table:
        sql = self._rendered(view)
        result = session.run(sql, **view.values)
        columns = by_column([name for name, *_ in result.description], result.fetchall())
        notes = columns.pop("note", ())
        return Table(columns, filled(sql, view.values), (notes[0] if notes else None) or "")

    def fetch_json(self, session: Session, view: ReportView) -> str | None:
        """Return the rows as JSON that DuckDB writes, or None if there are none."""
        # Numbering the rows makes one thread gather them, and so keeps them in order.
        result = session.run(
            f"""SELECT max(nth), to_json(list(COLUMNS(* EXCLUDE nth)))
            FROM (SELECT row_number() OVER () AS nth, * FROM ({self._rendered(view)}))""",
            **view.values,
        )
        names = [name for name, *_ in result.description[1:]]
        [(n_rows, *lists)] = result.fetchall()
        return lists_json(dict(zip(names, lists, strict=True))) if n_rows else None

    def _rendered(self, view: ReportView) -> str:
        pieces = _pieces(view)
        blanks = {name: sql.format_map(pieces) for name, sql in self.blanks.items()}
        template = _queries().get_template(f"{self.name}.sql")
        return template.render(pieces | blanks, view=view).strip()


def _pieces(view: ReportView) -> dict[str, str]:
    """Give the conditions that pick a view's rows, and its metric.

    ``shown`` picks all of them, and ``detailed`` those whose details the page has room for.
    With ``_runs`` after the name, they suit views that have no scoring. Those of ``_JUDGED_BY``
    are the columns of ``bins`` and ``genomes`` that quality and recovery rest on.
    """
    shown = ["dataset = $dataset"]
    if view.omits_runs:
        shown.append("entry IN $entries")
    if view.samples:
        shown.append("sample IN $samples")
    detailed = [*shown]
    if view.detailed_samples is not None:
        detailed.append("sample IN $detailed_samples")
    if view.detailed_entries is not None:
        detailed.append("entry IN $detailed_entries")
    judged = {
        name: f"coalesce({by_positions}, {usual})" if "positions" in view.holds else usual
        for name, (by_positions, usual) in _JUDGED_BY.items()
    }
    return judged | {
        "shown_runs": " AND ".join(shown),
        "shown": " AND ".join([*shown, "scoring = $scoring"]),
        "detailed_runs": " AND ".join(detailed),
        "detailed": " AND ".join([*detailed, "scoring = $scoring"]),
        "at_rank": "taxon_rank = $taxon_rank" if view.taxon_rank else "taxon_rank IS NULL",
        "metric": view.metric.metric,
        "worst_first": "ASC" if view.metric.better == "higher" else "DESC",
    }


@cache
def _queries() -> jinja2.Environment:
    return environment(jinja2.FileSystemLoader(Path(__file__).with_name("queries")), is_html=False)


@dataclass(frozen=True)
class LeaderboardColumns:
    """``entry`` and other columns of the view's leaderboard; by default, all of them."""

    names: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    """Runs without a value in these are left out."""
    positive: str | None = None
    """So are those with 0 in this one, which a logarithmic axis cannot show."""

    def sql(self, view: ReportView) -> str:
        conditions = [f"{name} IS NOT NULL" for name in _named(self.needs, view)]
        conditions += [f"{self.positive} > 0"] if self.positive else []
        selected = ", ".join(self._names(view)) if self.names else "*"
        return _leaderboard_sql(view, selected, conditions)

    def fetch(self, _: Session, view: ReportView) -> Table:
        names, needs = self._names(view), _named(self.needs, view)
        rows = [
            [row[name] for name in names]
            for row in view.leaderboard
            if all(row[name] is not None for name in needs) and row.get(self.positive or "") != 0
        ]
        return Table(by_column(names, rows), self.sql(view))

    def _names(self, view: ReportView) -> list[str]:
        return _named(("entry", *(self.names or view.leaderboard[0])), view)


@dataclass(frozen=True)
class LeaderboardMap:
    """A column of the leaderboard that is a map, with a row for each run and key."""

    name: str
    key: str
    value: str

    def sql(self, view: ReportView) -> str:
        keys, values = (f"unnest(map_{part}({self.name}))" for part in ("keys", "values"))
        return _leaderboard_sql(view, f"entry, {keys} AS {self.key}, {values} AS {self.value}", [])

    def fetch(self, _: Session, view: ReportView) -> Table:
        rows = [
            (row["entry"], *pair) for row in view.leaderboard for pair in row[self.name].items()
        ]
        return Table(by_column(("entry", self.key, self.value), rows), self.sql(view))


class DifferencesAnew:
    """The tests between the runs of a leaderboard that is ranked anew."""

    def sql(self, view: ReportView) -> str:
        return _leaderboard_sql(view, "entry", []) + "\n-- binstore diff tests each two of these."

    def fetch(self, _: Session, view: ReportView) -> Table:
        return differences_anew(view)


Source = Query | LeaderboardColumns | LeaderboardMap | DifferencesAnew


def from_leaderboard(
    *needs: str, also: tuple[str, ...] = (), positive: str | None = None
) -> LeaderboardColumns:
    """Select ``entry`` and these columns, for the runs that have all but those in ``also``."""
    return LeaderboardColumns((*needs, *also), needs, positive)


def _named(names: tuple[str, ...], view: ReportView) -> list[str]:
    return [*dict.fromkeys(name.replace(METRIC, view.metric.metric) for name in names)]


def _leaderboard_sql(view: ReportView, selected: str, conditions: list[str]) -> str:
    if view.is_overall:
        source = "overall_leaderboard"
        board = [f"kind = '{view.kind.name}'", f"metric = '{view.leaderboard[0]['metric']}'"]
    else:
        source, board = "leaderboard", ["dataset = $dataset"]
    board += ["scoring = $scoring", _pieces(view)["at_rank"]]
    board += ["entry IN $entries"] if view.omits_runs else []
    sql = f"SELECT {selected}\nFROM {source}\nWHERE {' AND '.join([*board, *conditions])}"
    sql += f"\nORDER BY {source}.rank, entry"
    if view.is_ranked_anew:
        sql += "\n-- The page is ranked anew, as binstore leaderboard is with the same options."
    return filled(sql, view.values)


def filled(sql: str, values: Record) -> str:
    """Write the values into a query.

    >>> filled("WHERE run IN $runs AND rank = $rank", {"runs": ["a", "b'c"], "rank": None})
    "WHERE run IN ['a', 'b''c'] AND rank = NULL"
    """

    def spelled(value: Any) -> str:
        if isinstance(value, list):
            return f"[{', '.join(map(literal, value))}]"
        return "NULL" if value is None else literal(value)

    return re.sub(rf"\$({'|'.join(values)})\b", lambda name: spelled(values[name[1]]), sql.strip())
