"""The columns and cells of the page's leaderboard."""

from typing import NamedTuple

from binstore.display.summary import BESIDE, number
from binstore.metrics.catalog import RANK_SUM, RANK_SUM_OF, Metric, metrics_of
from binstore.report.sheets import Sheet, doubt_sign
from binstore.store import Record

_RANK_SUM = Metric(
    RANK_SUM,
    "Rank sum",
    f"CAMI II's ranking: a run's places, from 0, by {', '.join(RANK_SUM_OF)}, added up.",
    "lower",
    maximum=None,
)
_COSTS = [
    Metric(name, label, definition, "lower", maximum=None)
    for name, label, definition in [
        ("wall_seconds", "Time (s)", "Mean elapsed time for a sample."),
        ("cpu_seconds", "CPU time (s)", "Mean user and system time for a sample."),
        ("memory_mib", "Memory (MiB)", "Peak resident memory over all samples."),
    ]
]


class Column(NamedTuple):
    metric: Metric
    is_shown: bool
    is_mean: bool
    longest: float
    """The value that fills a cell with its bar."""

    def text(self, row: Record, field: str | None = None) -> str:
        """Format the row's value, or another field on the same scale, and mark it if unproven."""
        name = self.metric.metric
        if (value := row[field or name]) is None:
            return ""
        mark = doubt_sign(name) if row["proven"] is False else ""
        return mark + number(value, name, self.is_mean or name.endswith("_seconds"))

    def percent(self, value: float | None) -> float:
        return round(100 * min(max(value or 0, 0) / (self.longest or 1), 1), 1)


def score_column(sheet: Sheet) -> Column:
    metric = metrics_of(sheet.kind).get(sheet.board[0]["metric"], _RANK_SUM)
    highest = max(row["score_high"] or row["score"] or 0 for row in sheet.board)
    return Column(metric, True, sheet.n_samples > 1, metric.maximum or highest)


def other_columns(sheet: Sheet) -> list[Column]:
    """List every other metric that has a value, starting with the few that are shown at first."""
    shown = [*BESIDE[sheet.kind].values()]
    if any(row["unlabelled_seq"] for row in sheet.board):
        shown.append("unlabelled_seq")
    known = metrics_of(sheet.kind)
    metrics = [known[name] for name in shown]
    metrics += [metric for metric in [*known.values(), *_COSTS] if metric.metric not in shown]
    columns = []
    for metric in metrics:
        values = [row[metric.metric] for row in sheet.board if row.get(metric.metric) is not None]
        if values and metric.metric != sheet.board[0]["metric"]:
            longest = metric.maximum or max(values)
            columns.append(Column(metric, metric.metric in shown, sheet.n_samples > 1, longest))
    return columns
