"""Forms of chart that several figures take."""

from itertools import accumulate

from binstore.report.charts.parts import (
    BLUES,
    FAINT,
    INK,
    MUTED,
    Spec,
    doubt,
    emphasis,
    keyed_glyph,
    layer,
    number,
    run_colour,
    run_rows,
    tips,
)
from binstore.report.sheets import Sheet

_QUANTILES = ("p5", "p25", "median", "p75", "p95")


def spread(sheet: Sheet, title: str, scale: Spec) -> Spec:
    """Draw a box for each run, from the quantiles in its row."""
    shared = {"tooltip": tips("run", n=",", **dict.fromkeys(_QUANTILES, ".3f"))}
    box = {"x": {"field": "p25"}, "x2": {"field": "p75"}, "color": run_colour(sheet)}
    whiskers = {"x": {"field": "p5"}, "x2": {"field": "p95"}}
    return run_rows(
        sheet,
        number("median", title, scale=scale),
        layer("rule", whiskers, color=FAINT, strokeWidth=1.5),
        layer("bar", box | shared, size=10, cornerRadius=2, fillOpacity=0.7),
        layer("tick", shared, color=INK, size=14, thickness=2),
    )


def heat(
    field: str, metric: str, palest: float, darkest: float, title: str | None = None
) -> list[Spec]:
    """Make two layers: shaded cells, and their numbers. Only a title brings a legend."""
    scale = {"domain": [palest, darkest], "range": BLUES, "interpolate": "rgb", "clamp": True}
    legend = {"format": ",.2f", "titleOrient": "left"} if title else None
    shade = {"color": number(field, title, scale=scale, legend=legend)}
    ink = f"luminance(scale('color', datum.{field})) < 0.24 ? 'white' : '{INK}'"
    text = f"{doubt(metric)} + format(datum.{field}, ',.2f')"
    return [
        layer("rect", shade, f"isValid(datum.{field})", stroke="white"),
        layer("text", {}, text={"expr": text}, color={"expr": ink}, fontSize=10),
    ]


def run_lines(sheet: Sheet, x: Spec, y: Spec) -> Spec:
    """Draw a line for each run. All but the leading ones are faint."""
    opacity = emphasis(0.16)
    opacity["condition"].append({"test": "indexof(leading, datum.run) >= 0", "value": 1})
    glyph = keyed_glyph(sheet)
    tooltip = tips("run", x["field"], **{y["field"]: ".3f"})
    return {
        "height": 280,
        "encoding": {"x": x, "y": y, "opacity": opacity},
        "layer": [
            layer("line", {"color": glyph["color"]}, strokeWidth=1.75),
            layer("point", glyph | {"tooltip": tooltip}, filled=True, size=40),
        ],
    }


def stacked(sheet: Sheet, total: Spec, parts: Spec, label: str, tooltip: list[Spec]) -> Spec:
    """Draw each run's parts as one bar, with a label at its end."""
    order = parts["scale"]["domain"]
    bars = layer("bar", {"color": parts, "tooltip": tooltip}, height={"band": 0.72})
    ends = layer(
        "text", {"x": {"field": "total"}}, text={"expr": label}, align="left", dx=5, color=MUTED
    )
    return run_rows(sheet, total, in_parts(bars, "x", order), ends)


def in_parts(bars: Spec, channel: str, columns: list[str]) -> Spec:
    """Stack columns of a row in their order. Each is a ``part`` that reaches up to ``amount``."""
    # Vega's own stacking fails on names such as "constructor".
    sums = accumulate((f" + datum.{column}" for column in columns), initial="0")
    ends, place = f"[{', '.join(sums)}]", f"indexof({columns}, datum.part)"
    steps = [
        {"fold": columns, "as": ["part", "size"]},
        {"calculate": f"{ends}[{place}]", "as": "start"},
        {"calculate": "datum.start + datum.size", "as": "amount"},
    ]
    encoding = bars["encoding"] | {f"{channel}2": {"field": "start"}}
    return bars | {"transform": steps, "encoding": encoding}
