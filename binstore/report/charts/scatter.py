"""Runs as named points on two axes. labels.py gives the parameters: domains and name places."""

import altair as alt

from binstore.report.charts.encodings import (
    IS_CHOSEN,
    doubt,
    emphasis,
    expr,
    run_colour,
    run_shape,
    tooltips,
)
from binstore.report.columns import column
from binstore.report.labels import COSTS, HEIGHT, MAX_CHARACTERS, WIDTHS
from binstore.report.theme import MUTED

_COLOUR = "hcl(scale('color', datum.entry))"
_READABLE_COLOUR = f"hcl({_COLOUR}.h, {_COLOUR}.c, min({_COLOUR}.l, 42)) + ''"


def named_runs(x: str, y: str, x_error: str = "", y_error: str = "") -> alt.LayerChart:
    points = (
        alt.Chart()
        .mark_point(filled=True, size=95)
        .transform_calculate(place="indexof(entries, datum.entry)")
        .encode(run_colour(), run_shape(), alt.Order("place:Q", sort="descending"))
    )
    bars = [_error_bars("x", x, x_error), _error_bars("y", y, y_error)] if x_error else []
    leaders, names = _names(x, y)
    return alt.LayerChart(
        layer=[*bars, leaders, points, names], height=HEIGHT, usermeta={"plotWidths": WIDTHS}
    ).encode(
        alt.X(f"{x}:Q", title=column(x).label, scale=_scale("x", x), axis=_axis("x")),
        alt.Y(f"{y}:Q", title=column(y).label, scale=_scale("y", y), axis=_axis("y")),
        opacity=emphasis(),
        tooltip=tooltips("entry", x, y),
    )


def _scale(channel: str, field: str) -> alt.Scale:
    domain = expr(f"{channel}_domain")
    return alt.Scale(domain=domain, type="log" if field in COSTS else "linear", nice=False)


def _axis(channel: str) -> alt.Axis:
    return alt.Axis(
        values=expr(f"{channel}_ticks"), labelExpr=f"format(datum.value, {channel}_format)"
    )


def _error_bars(channel: str, field: str, error: str) -> alt.Chart:
    bars: alt.Chart = (
        alt.Chart()
        .mark_rule(clip=True)
        .transform_calculate(
            low=f"datum.{field} - datum.{error}", high=f"datum.{field} + datum.{error}"
        )
        .encode(run_colour(), opacity=emphasis(0.45))
    )
    return (
        bars.encode(x="low:Q", x2="high") if channel == "x" else bars.encode(y="low:Q", y2="high")
    )


def _names(x: str, y: str) -> tuple[alt.Chart, alt.Chart]:
    """Name the runs that have a free place, with a line to the point where it could be mistaken."""
    free = f"spots[width < {WIDTHS[1]} ? 0 : 1][indexof(entries, datum.entry)]"
    # A highlighted run is named in any case, on a line of its own at the foot of the plot.
    line = f"{HEIGHT} - 14 * (1 + indexof(chosen, datum.entry)) - scale('y', datum.{y})"
    forced = f"[datum.{x} < lerp(x_domain, 0.5) ? 24 : -24, {line}, true]"
    placed = (
        alt.Chart()
        .transform_calculate(spot=f"{free} || ({IS_CHOSEN} && {forced})")
        .transform_filter(f"datum.spot && (!length(chosen) || {IS_CHOSEN})")
    )
    dx, dy = expr("datum.spot[0]"), expr("datum.spot[1]")
    leaders = (
        placed.mark_rule(color=MUTED, strokeWidth=0.6, x2Offset=dx, y2Offset=dy)
        .transform_filter("datum.spot[2]")
        .encode(x2=x, y2=y)
    )
    names = placed.mark_text(
        text=expr(f"truncate(datum.entry, {MAX_CHARACTERS}, 'center') + {doubt(y)}"),
        align=expr("datum.spot[0] > 0 ? 'left' : datum.spot[0] < 0 ? 'right' : 'center'"),
        dx=dx,
        dy=dy,
        color=expr(_READABLE_COLOUR),
    )
    return leaders, names
