"""Channels and expressions that many charts share."""

from collections.abc import Mapping
from typing import Any

import altair as alt

from binstore.display.values import declared
from binstore.report.columns import column
from binstore.report.theme import INK

FEATURED = "(length(chosen) ? chosen : leading)"
"""The runs to show where there is no room for all."""
IS_CHOSEN = "indexof(chosen, datum.entry) >= 0"


def expr(text: str) -> alt.ExprRef:
    return alt.ExprRef(text)


def tooltips(*names: str) -> list[alt.Tooltip]:
    """List a tooltip's fields, under the names and in the formats of the tables."""
    return [
        alt.Tooltip(f"{name}:Q", title=described.label, format=described.format)
        if (described := column(name)).format
        else alt.Tooltip(f"{name}:N", title=described.label)
        for name in names
    ]


def score_tooltip(field: str, metric: str, title: str = "") -> alt.Tooltip:
    """Describe a field that holds values of a metric."""
    return alt.Tooltip(f"{field}:Q", title=title or column(metric).label, format=",.3~f")


def in_order_of(field: str) -> alt.EncodingSortField:
    return alt.EncodingSortField(field, op="min")


def run_axis() -> alt.Y:
    """Give each run a row, best first."""
    return alt.Y("entry:N", title=None).scale(domain=expr("listed")).axis(labelColor=INK)


def named_columns(field: str, title: str, order: str = "place") -> alt.X:
    """Give each value a column, with its whole name. See also ``forms.with_column_width``."""
    axis = alt.Axis(labelAngle=-55, labelFontSize=10, titleAnchor="start")
    return alt.X(f"{field}:N", title=title, sort=in_order_of(order), axis=axis)


def count_axis() -> alt.Axis:
    return alt.Axis(tickMinStep=1, labelExpr="datum.value % 1 ? '' : format(datum.value, ',d')")


def run_colour() -> alt.Color:
    return alt.Color("entry:N", legend=None).scale(domain=expr("entries"))


def run_shape() -> alt.Shape:
    return alt.Shape("entry:N", legend=None).scale(domain=expr("entries"))


def run_legend() -> alt.Legend:
    """List the highlighted runs, or else the leading ones."""
    width = f"42 + 6 * min(length(join({FEATURED}, '')) / length({FEATURED}), name_room)"
    return alt.Legend(
        title=None,
        values=expr(FEATURED),
        columns=expr(f"max(1, floor((room - 60) / ({width})))"),
        symbolSize=70,
        labelExpr="truncate(datum.label, name_room, 'center')",
    )


def classes(field: str, colours: Mapping[str, str]) -> alt.Color:
    """Colour by a fixed set of classes, with a legend that wraps where it must."""
    widths = [26 + 5.5 * len(name) for name in colours]
    # The legend starts where the names of the rows end.
    free = "(room - max(100, 50 + 6 * min(length(join(entries, '')) / length(entries), name_room)))"
    columns = f"{free} > {sum(widths)} ? 0 : max(2, floor(({free} - 30) / {max(widths)}))"
    legend = alt.Legend(columns=expr(columns))
    scale = alt.Scale(domain=[*colours], range=[*colours.values()])
    return alt.Color(f"{field}:N", title=None, scale=scale, legend=legend)


def emphasis(usual: float = 1, leading: float | None = None) -> Any:
    """Give an opacity that fades the runs which are not highlighted, once any is."""
    fading = alt.when(IS_CHOSEN).then(alt.value(1)).when("length(chosen)").then(alt.value(0.15))
    if leading:
        fading = fading.when("indexof(leading, datum.entry) >= 0").then(alt.value(leading))
    return fading.otherwise(alt.value(usual))


def doubt(metric: str) -> str:
    """Give an expression for the mark that a row's value of the metric needs if it is unproven."""
    return f"(datum.proven === false ? '{declared(metric).unproven_sign}' : '')"
