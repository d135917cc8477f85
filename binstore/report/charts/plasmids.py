"""Charts of plasmid datasets."""

from binstore.report.charts.forms import in_parts, stacked
from binstore.report.charts.parts import (
    FEATURED,
    GRID,
    INK,
    Spec,
    classes,
    crowded,
    emphasis,
    fraction,
    keyed_glyph,
    layer,
    name,
    number,
    ordered,
    tips,
    unproven_signs,
)
from binstore.report.charts.scatter import Axis, scatter
from binstore.report.sheets import Sheet
from binstore.report.tables import Table

_PARTS = {"splits": "#1f4e79", "joins": "#7fb2dc", "extra": "#e69f00", "missing": "#a9b0ba"}
_COSTS = dict.fromkeys(_PARTS, ".3f")
_TOTAL = "(datum.proven ? '' : '≤ ') + format(datum.total, '.3f')"


def errors_by_run(sheet: Sheet, _: Table) -> Spec:
    tooltip = tips("run", "proven", total=".3f", **_COSTS)
    return stacked(
        sheet, number("amount", "Dissimilarity"), classes("part", _PARTS), _TOTAL, tooltip
    )


def errors_by_sample(_: Sheet, table: Table) -> Spec:
    n_samples = len(set(table.column("sample")))
    tooltip = tips("sample", "proven", total=".3f", **_COSTS)
    bars = {"y": fraction("amount", "Dissimilarity"), "color": classes("part", _PARTS)}
    bounds = {"y": fraction("total", "Dissimilarity")}
    samples = ordered("sample", "place", "Samples, hardest first", axis=crowded(n_samples))
    return {
        "height": 220,
        "encoding": {
            "x": samples | {"scale": {"paddingInner": 0.15 if n_samples <= 150 else 0}},
            "tooltip": tooltip,
        },
        "layer": [
            in_parts(layer("bar", bars), [*_PARTS]),
            unproven_signs(encoding=bounds, dy=-7),
        ],
    }


def precision_recall(sheet: Sheet, table: Table) -> Spec:
    return scatter(sheet, table, Axis("plasmid_recall_bp"), Axis("plasmid_precision_bp"))


def f1_dissimilarity(sheet: Sheet, _: Table) -> Spec:
    tooltip = tips("sample", "run", "proven", dissimilarity=".3f", plasmid_f1_bp=".3f")
    dots = keyed_glyph(sheet) | {"opacity": emphasis(0.7), "tooltip": tooltip}
    return {
        "height": 320,
        "encoding": {
            "x": fraction("dissimilarity", "Dissimilarity"),
            "y": fraction("plasmid_f1_bp", "F1 (bp)"),
        },
        "layer": [
            layer("point", dots, filled=True, size=42),
            unproven_signs(dx=-9),
        ],
    }


def one_sample(sheet: Sheet, _: Table) -> Spec:
    """Draw what each bin shares with each plasmid, coloured by the error that it is charged as."""
    colours = {"in place": "#d5ebe1", "split": _PARTS["splits"], "join": _PARTS["joins"]}
    colours |= {"split, join": "#882255", "extra": _PARTS["extra"], "missing": _PARTS["missing"]}
    grid = {"grid": True, "gridColor": GRID, "tickBand": "extent"}
    is_dark = {"test": "indexof(datum.error, 'split') == 0", "value": "white"}
    size = {"expr": "(datum.proven ? '' : '~') + format(datum.size_bp, '.3~s')"}
    top = grid | {"orient": "top", "labelAngle": -30}
    panel = {
        "width": {"step": 70},
        "height": {"step": 20},
        "encoding": {
            "x": ordered("plasmid", "plasmid_place", "True plasmids", axis=top),
            "y": name("bin", sort=None, axis=grid),
            "tooltip": tips("run", "bin", "plasmid", "error", "proven", size_bp=",", cost=".4f"),
        },
        "layer": [
            layer("rect", {"color": classes("error", colours) | {"legend": {"columns": 3}}}),
            layer("text", {"color": {"condition": is_dark, "value": INK}}, text=size),
        ],
    }
    header = {"labelOrient": "top", "labelAnchor": "start", "labelAngle": 0, "labelPadding": 3}
    header |= {"labelColor": INK, "labelFontSize": 12, "labelFontWeight": "bold"}
    return {
        "transform": [{"filter": f"indexof({FEATURED}, datum.run) >= 0"}],
        "facet": {"row": name("run", sort=sheet.runs, header=header)},
        "spec": panel,
        "spacing": 10,
        "resolve": {"scale": {"y": "independent"}},
    }
