"""The style and the pieces that all charts share."""

from collections.abc import Mapping, Sequence
from math import ceil
from typing import Any

from binstore.report.sheets import Sheet, doubt_sign

Spec = dict[str, Any]

INK, MUTED, FAINT, GRID = "#1c2430", "#5b6470", "#c3c9d1", "#eceef1"
DARK, LIGHT, WARM, PALE_WARM = "#1f4e79", "#9cc0de", "#c8500a", "#f3b98a"
BLUES = ["#f1f6fb", "#9cc0de", "#4381b5", "#143a5e"]
FONT = "Helvetica Neue, Helvetica, Arial, Liberation Sans, sans-serif"
FEW_RUNS = 8
MANY_RUNS = 30
"""With more, a chart with a row for each run scrolls, and has its axis on top."""

FEATURED = "(length(chosen) ? chosen : leading)"
"""An expression for the runs to show where there is no room for all."""

_TEXT = {"labelColor": MUTED, "labelFontSize": 11, "titleColor": MUTED, "titleFontSize": 12}
CONFIG = {
    "font": FONT,
    "view": {"stroke": None},
    "mark": {"aria": False},
    "axis": _TEXT
    | {"titleFontWeight": "normal", "titlePadding": 10, "labelPadding": 6, "labelLimit": 0}
    | {"gridColor": GRID, "domain": False, "ticks": False},
    "axisQuantitative": {"tickCount": 5, "labelSeparation": 8},
    "axisDiscrete": {"labelExpr": "truncate(datum.label, label_room, 'center')"},
    "axisXDiscrete": {"labelExpr": "truncate(datum.label, min(label_room, 20), 'center')"},
    "legend": _TEXT
    | {"titleFontWeight": "normal", "orient": "top", "offset": 10, "symbolOpacity": 1}
    | {"gradientThickness": 8, "gradientLength": 130, "symbolLimit": 0, "columnPadding": 12},
    "text": {"color": INK, "fontSize": 11},
    "title": {
        "anchor": "start",
        "color": INK,
        "fontSize": 14,
        "subtitleColor": MUTED,
        "offset": 14,
    },
}


def specification(sheet: Sheet, chart: Spec, chosen: Sequence[str] = ()) -> Spec:
    """Complete a chart with its data's name and the parameters that its expressions use."""
    leading = sheet.runs if len(sheet.runs) <= FEW_RUNS else sheet.runs[:5]
    parameters = [
        {"name": "chosen", "value": [*chosen]},
        {"name": "leading", "value": leading},
        {"name": "room", "value": 720},  # Pixels across. Unlike width, the layout never changes it.
        {"name": "label_room", "expr": "room < 400 ? 16 : room < 700 ? 22 : 30"},
    ]
    return {"data": {"name": "rows"}, "params": parameters} | chart


def layer(mark: str, encoding: Spec, where: str | None = None, **style: Any) -> Spec:
    only = {"transform": [{"filter": where}]} if where else {}
    return {"mark": {"type": mark, **style}, "encoding": encoding, **only}


def number(field: str, title: str | None = None, **more: Any) -> Spec:
    return {"field": field, "type": "quantitative", "title": title, **more}


def name(field: str, title: str | None = None, **more: Any) -> Spec:
    return {"field": field, "type": "nominal", "title": title, **more}


def fraction(field: str, title: str | None = None, **more: Any) -> Spec:
    return number(field, title, scale={"domain": [0, 1]}, **more)


def ordered(field: str, by: str, title: str | None = None, **more: Any) -> Spec:
    return name(field, title, sort={"field": by, "op": "min"}, **more)


def crowded(n_columns: int) -> Spec:
    """Label as many of an axis's columns as fit, or none if they are too thin to point at."""
    angle = -40 if n_columns <= 15 else -90
    return {
        "labels": n_columns <= 80,
        "labelAngle": angle,
        "labelOverlap": angle == -90,
        "labelFontSize": 10,
        "labelSeparation": 2,
    }


def classes(field: str, colours: Mapping[str, str]) -> Spec:
    """Colour by a fixed set of classes, with a legend that wraps where it must."""
    scale = {"domain": [*colours], "range": [*colours.values()]}
    return name(field, scale=scale, legend=_wrapping(max(map(len, colours))))


def _wrapping(n_characters: int) -> Spec:
    return {"columns": {"expr": f"max(2, floor(0.8 * room / {28 + 6 * n_characters}))"}}


def tips(*names: str, **numbers: str) -> list[Spec]:
    """List a tooltip's fields: names, then numbers with their formats."""
    formatted = [number(field, field, format=style) for field, style in numbers.items()]
    return [*(name(field, field) for field in names), *formatted]


def run_colour(sheet: Sheet) -> Spec:
    colours = [look.colour for look in sheet.looks.values()]
    return name("run", scale={"domain": sheet.runs, "range": colours}, legend=None)


def run_glyph(sheet: Sheet) -> Spec:
    """Encode the run as the colour and shape that it has everywhere."""
    shapes = [look.shape for look in sheet.looks.values()]
    shape = name("run", scale={"domain": sheet.runs, "range": shapes}, legend=None)
    return {"color": run_colour(sheet), "shape": shape}


def keyed_glyph(sheet: Sheet) -> Spec:
    """The same, with a legend of the chosen runs, or else of the leading ones."""
    legend = _wrapping(min(max(map(len, sheet.runs)), 16)) | {"symbolSize": 70}
    legend["values"] = {"expr": FEATURED}
    legend["labelExpr"] = "truncate(datum.label, min(label_room, 20), 'center')"
    return {channel: field | {"legend": legend} for channel, field in run_glyph(sheet).items()}


def with_run_legend(chart: Spec, runs: list[str]) -> Spec:
    """Add the legend of the runs, which on the page stands once for all charts."""
    encodings = [part["encoding"] for part in chart.get("layer", [])]
    legend = {"orient": "right", "columns": ceil(len(runs) / 25), "symbolSize": 70, "values": runs}
    if any("shape" in encoding for encoding in encodings):
        for encoding in encodings:
            for channel in encoding.keys() & {"color", "shape"}:
                encoding[channel]["legend"] = legend
    return chart


def emphasis(usual: float = 1) -> Spec:
    """Fade the runs that are not chosen, once any is."""
    is_chosen = {"test": "indexof(chosen, datum.run) >= 0", "value": 1}
    return {"condition": [is_chosen, {"test": "length(chosen) > 0", "value": 0.15}], "value": usual}


def doubt(metric: str) -> str:
    """Give an expression for the mark that a row's value of the metric needs if it is unproven."""
    return f"(datum.proven === false ? '{doubt_sign(metric)}' : '')"


def doubt_signs(metric: str, encoding: Spec | None = None, **style: Any) -> Spec:
    text = {"expr": doubt(metric)}
    return layer("text", encoding or {}, doubt(metric), text=text, color=WARM, **style)


def run_rows(sheet: Sheet, x: Spec, *layers: Spec) -> Spec:
    """Draw a row for each run, best first."""
    n_runs = len(sheet.runs)
    step = 30 if n_runs <= FEW_RUNS else 19 if n_runs <= MANY_RUNS else 15
    if n_runs > MANY_RUNS:
        x = x | {"axis": x.get("axis", {}) | {"orient": "top"}}
    y = name("run", scale={"domain": sheet.runs}, axis={"labelColor": INK})
    return {
        "height": step * n_runs,
        "encoding": {"x": x, "y": y, "opacity": emphasis()},
        "layer": [*layers],
    }


def in_columns(chart: Spec, n_columns: int, narrowest: int, widest: int) -> Spec:
    """Bound the width of a grid's columns, even if the reader must then scroll."""
    return chart | {"usermeta": {"minWidth": n_columns * narrowest, "maxWidth": n_columns * widest}}


def bp_legend(**more: Any) -> Spec:
    return {"labelExpr": "format(datum.value, '.2~s')", **more}
