"""The columns and cells of the page's leaderboard."""

from typing import NamedTuple

from binstore.display.values import bound, declared, number
from binstore.metrics.catalog import Metric
from binstore.report.columns import column
from binstore.report.views import ReportView
from binstore.store import Record

_COSTS = [
    Metric(name, column(name).label, definition, "lower", maximum=None)
    for name, definition in [
        ("wall_seconds", "Mean elapsed time for a sample."),
        ("cpu_seconds", "Mean user and system time for a sample."),
        ("memory_mib", "Peak resident memory over all samples."),
    ]
]


class MetricColumn(NamedTuple):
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
        sign = "" if field == "score_sd" else bound(row, name)
        return sign + number(value, name, self.is_mean or name.endswith("_seconds"))

    def percent(self, value: float | None) -> int:
        return round(100 * min(max(value or 0, 0) / (self.longest or 1), 1))


def score_column(view: ReportView) -> MetricColumn:
    name = view.leaderboard[0]["metric"]
    metric = view.kind.metrics.get(name) or declared(name)
    highest = max(row["score_high"] or row["score"] or 0 for row in view.leaderboard)
    return MetricColumn(metric, True, view.n_samples > 1, highest)


def other_columns(view: ReportView) -> list[MetricColumn]:
    """List every other metric that has a value, starting with the few that are shown at first."""
    rows, known = view.leaderboard, view.kind.metrics
    shown = [*view.kind.headline.values()]
    if any(row["unlabelled_seq"] for row in rows):
        shown.append("unlabelled_seq")
    metrics = [known[name] for name in shown]
    metrics += [metric for metric in [*known.values(), *_COSTS] if metric.metric not in shown]
    columns = []
    for metric in metrics:
        values = [row[metric.metric] for row in rows if row[metric.metric] is not None]
        if values and metric.metric != rows[0]["metric"]:
            longest = metric.maximum or max(values)
            columns.append(
                MetricColumn(metric, metric.metric in shown, view.n_samples > 1, longest)
            )
    return columns


def cells(row: Record, columns: list[MetricColumn]) -> list[tuple[bool, int, str]]:
    """Say of each cell whether it is shown, how long its bar is, and what it reads."""
    return [(one.is_shown, one.percent(row[one.metric.metric]), one.text(row)) for one in columns]
