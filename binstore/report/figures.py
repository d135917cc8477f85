"""What a page is made of: sections of figures, and the listings that make up a thing's details."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from binstore.report.drawings import Drawing
from binstore.report.sources import Query, Source
from binstore.report.tables import Packed, Table
from binstore.report.views import ReportView
from binstore.store import Record

Subject = Literal["run", "pair", "sample", "genome", "plasmid", "bin", "mag", "taxon"]
"""What has details. details.js has the columns that name each, such as sample, entry and bin."""

HEADLINE = "{headline}"
"""Among a listing's columns: the ranking's metric, and those that stand beside it."""

Condition = Callable[[ReportView], object]


def always(_: ReportView) -> bool:
    return True


def is_ranked(view: ReportView) -> bool:
    """The runs are ranked, against a truth or by estimates."""
    return bool(view.leaderboard)


def is_scored(view: ReportView) -> bool:
    """The runs are ranked against a truth."""
    return view.has_truth and bool(view.leaderboard)


def has_samples(view: ReportView) -> bool:
    return bool(view.leaderboard) and view.n_samples > 1


def holds(thing: str, condition: Condition = always) -> Condition:
    return lambda view: thing in view.holds and condition(view)


def has_column(name: str) -> Condition:
    return lambda view: any(row[name] for row in view.leaderboard)


def _is_of(view: ReportView, kinds: tuple[str, ...]) -> bool:
    return not kinds or view.kind.name in kinds


@dataclass(frozen=True)
class Figure:
    """A chart, or without one a table. A figure without rows is absent."""

    name: str
    title: str
    caption: str
    rows: Source
    chart: Drawing | None = None
    kinds: tuple[str, ...] = ()
    """The kinds of dataset that it is for; by default, all."""
    applies: Condition = is_scored
    """False where the rows are known not to be worth fetching."""
    picks: tuple[str, ...] = ()
    """Columns of which the chart shows one value at a time."""
    opens: tuple[Subject, ...] = ("run",)
    """A click on a mark opens the first of these that its row names."""
    wide: bool = False
    in_print: bool = True
    caveats: tuple[Callable[[ReportView], str], ...] = ()
    parameters: Callable[[ReportView, Table], Record] | None = None
    """Gives the values of the chart's own parameters, for what depends on all its rows."""
    is_listed: bool = False
    """A listing has the same rows, so they are fetched once, in bulk."""
    if_absent: str = ""
    """What to say in its place if only other scorings of the dataset have it."""

    def suits(self, view: ReportView) -> bool:
        return _is_of(view, self.kinds) and bool(self.applies(view))

    def note(self, view: ReportView, table: Table | Packed) -> str:
        return " ".join(filter(None, [table.note, *(caveat(view) for caveat in self.caveats)]))


@dataclass(frozen=True)
class Listing:
    """A part of a subject's details: the rows of a query that name the subject.

    The page carries the rows of all subjects, once for all listings with the same query.
    """

    subject: Subject
    title: str
    """Without a title, the first row is shown as the facts under the subject's name."""
    rows: Source
    columns: tuple[str, ...] = ()
    """By default, all."""
    sort: str = ""
    """A column, after a minus sign to descend. By default, the best run comes first."""
    only: str = ""
    """A column that must be true."""
    caption: str = ""
    chart: Drawing | None = None
    opens: tuple[Subject, ...] = ()
    compares: str = ""
    """For a pair: the column to set side by side, for each sample and genome that both have."""
    kinds: tuple[str, ...] = ()
    applies: Condition = is_scored
    lookups: tuple[Query, ...] = ()
    """Queries that add columns to the rows, matched by the ``_id`` columns that both have."""
    shares: dict[str, tuple[str, str]] = field(default_factory=dict)
    """Further columns, each one column over another."""

    def suits(self, view: ReportView) -> bool:
        return _is_of(view, self.kinds) and bool(self.applies(view))


class Section(NamedTuple):
    title: str
    figures: list[Figure]
