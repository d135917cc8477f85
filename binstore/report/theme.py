"""The colours and the Vega-Lite configuration that all charts share."""

from typing import Any

INK, MUTED, FAINT, GRID = "#1c2430", "#5b6470", "#c3c9d1", "#eceef1"
DARK, LIGHT, WARM, PALE_WARM = "#1f4e79", "#9cc0de", "#c8500a", "#f3b98a"
TIERS = {"high": ("high", DARK), "medium": ("medium", LIGHT)}
BLUES = ["#f1f6fb", "#9cc0de", "#4381b5", "#143a5e"]
"""From worst to best: in every heat map, dark is good or alike."""

FEW_RUNS = 8
"""With more, lines are bold only for the leading runs."""
MAX_RUN_ROWS = 40
"""On the page, a chart with a row for each run shows so many, and the highlighted ones."""

_TEXT = {
    "labelColor": MUTED,
    "labelFontSize": 11,
    "titleColor": MUTED,
    "titleFontSize": 12,
    "titleFontWeight": "normal",
}
CONFIG: dict[str, Any] = {
    "font": "Helvetica Neue, Helvetica, Arial, Liberation Sans, sans-serif",
    "padding": {"left": 5, "top": 5, "right": 10, "bottom": 5},
    "view": {"stroke": None},
    "mark": {"aria": False},
    "axis": _TEXT
    | {"titlePadding": 10, "labelPadding": 6, "labelLimit": 0}
    | {"gridColor": GRID, "domain": False, "ticks": False},
    "axisQuantitative": {"tickCount": 5, "labelSeparation": 8},
    "axisXDiscrete": {"labelExpr": "truncate(datum.label, 44, 'center')"},
    "axisYDiscrete": {"labelExpr": "truncate(datum.label, name_room, 'center')"},
    "legend": _TEXT
    | {"orient": "top", "offset": 10, "symbolOpacity": 1, "symbolLimit": 0, "columnPadding": 12}
    | {"gradientThickness": 8, "gradientLength": 130},
    "text": {"color": INK, "fontSize": 11},
    "title": {
        "anchor": "start",
        "color": INK,
        "fontSize": 14,
        "subtitleColor": MUTED,
        "offset": 14,
    },
}
