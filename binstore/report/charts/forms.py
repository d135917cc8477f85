"""Forms of chart that several figures take."""

from collections.abc import Mapping
from itertools import accumulate

import altair as alt

from binstore.report.charts.encodings import (
    classes,
    doubt,
    emphasis,
    expr,
    run_axis,
    run_colour,
    run_legend,
    run_shape,
    tooltips,
)
from binstore.report.columns import column
from binstore.report.theme import BLUES, FAINT, INK, MUTED, WARM

_GAP_SIGN = (
    "{failed: '\N{MULTIPLICATION SIGN}', missing: '?', empty: '\N{WHITE CIRCLE}'}[datum.status]"
)


def run_rows(*layers: alt.Chart) -> alt.LayerChart:
    """Draw layers with a row for each run."""
    return (
        alt.LayerChart(layer=layers, height=alt.Step(22))
        .encode(run_axis(), opacity=emphasis())
        .transform_filter("indexof(listed, datum.entry) >= 0")
    )


def with_column_width(
    chart: alt.LayerChart, field: str, narrowest: int, widest: int
) -> alt.LayerChart:
    """Bound the width of a field's columns, even if the reader must then scroll."""
    return chart.properties(usermeta={"columnField": field, "columnWidth": [narrowest, widest]})


def spread(metric: str, title: str = "") -> alt.LayerChart:
    """Draw a box for each run, from the quantiles in its row."""
    base = alt.Chart().encode(
        tooltip=tooltips("entry", "n_values", "p5", "p25", "median", "p75", "p95")
    )
    x = alt.X("p5:Q", title=title or column(metric).label).scale(zero=False)
    return run_rows(
        base.mark_rule(color=FAINT, strokeWidth=1.5).encode(x, x2="p95"),
        base.mark_bar(size=10, cornerRadius=2, fillOpacity=0.7).encode(
            x="p25:Q", x2="p75", color=run_colour()
        ),
        base.mark_tick(color=INK, size=14, thickness=2).encode(x="median:Q"),
        doubt_signs(metric, dx=9).encode(x="p95:Q"),
    )


def heat(
    field: str, metric: str, scale: alt.Scale, title: str | None, number_format: str = ",.2f"
) -> tuple[alt.Chart, alt.Chart]:
    """Make two layers: shaded cells, and their numbers where a cell has room for one."""
    scale = scale.copy()
    scale.range, scale.interpolate, scale.clamp = BLUES, "rgb", True
    legend = alt.Legend(format=",.3~f", titleOrient="top", tickCount=3) if title else None
    base = alt.Chart().transform_filter(f"isValid(datum.{field})")
    numbers = base.mark_text(
        text=expr(
            f"bandwidth('x') < 28 ? {doubt(metric)}"
            f" : {doubt(metric)} + format(datum.{field}, '{number_format}')"
        ),
        color=expr(f"luminance(scale('color', datum.{field})) < 0.3 ? 'white' : '{INK}'"),
        fontSize=10,
    )
    shade = alt.Color(f"{field}:Q", title=title, scale=scale, legend=legend)
    return base.mark_rect(stroke="white").encode(shade), numbers


def run_lines(x: alt.X, y: alt.Y) -> alt.LayerChart:
    """Draw a line for each run. All but the leading ones are faint."""
    fields = [str(channel.shorthand).partition(":")[0] for channel in (x, y)]
    base = alt.Chart().encode(x, y, run_colour().legend(run_legend()), opacity=emphasis(0.16, 1))
    points = base.mark_point(filled=True, size=40).encode(
        run_shape().legend(run_legend()), tooltip=tooltips("entry", *fields)
    )
    return alt.LayerChart(layer=[base.mark_line(strokeWidth=1.75), points], height=260)


def stacked_bars(parts: Mapping[str, tuple[str, str]]) -> alt.Chart:
    """Stack columns of a row, each with a label and colour, from ``start`` to ``end``."""
    labels = [label for label, _ in parts.values()]
    sums = accumulate((f" + datum.{name}" for name in parts), initial="0")
    place = f"indexof({[*parts]}, datum.key)"
    bars: alt.Chart = (
        alt.Chart()
        .mark_bar()
        .transform_fold([*parts])
        .transform_calculate(
            part=f"{labels}[{place}]",
            start=f"[{', '.join(sums)}][{place}]",
            end="datum.start + datum.value",
        )
        .encode(classes("part", dict(parts.values())))
    )
    return bars


def stacked_runs(
    parts: Mapping[str, tuple[str, str]], title: str, label: str, axis: alt.Axis | None = None
) -> alt.LayerChart:
    """Draw each run's parts as one bar, with the expression ``label`` at its end."""
    bars = stacked_bars(parts).mark_bar(height=alt.RelativeBandSize(0.72))
    total = " + ".join(f"datum.{name}" for name in parts)
    labels = alt.Chart().mark_text(text=expr(label), align="left", dx=5, color=MUTED)
    return run_rows(
        bars.encode(alt.X("end:Q", title=title, axis=axis or alt.Axis()), x2="start"),
        labels.transform_calculate(total=total).encode(x="total:Q"),
    ).encode(tooltip=tooltips("entry", *parts))


def doubt_signs(metric: str, dx: int = 0, dy: int = 0) -> alt.Chart:
    """Mark the rows whose value of the metric is unproven."""
    return _signs(doubt(metric), dx, dy)


def gap_signs(dy: int = 0) -> alt.Chart:
    """Mark the rows whose ``status`` is failed, missing or empty."""
    return _signs(f"{_GAP_SIGN} || ''", 0, dy)


def _signs(text: str, dx: int, dy: int) -> alt.Chart:
    mark = alt.MarkDef("text", text=expr(text), color=WARM, fontWeight="bold", dx=dx, dy=dy)
    return alt.Chart(mark=mark)
