"""Charts of plasmid datasets."""

from binstore.report.charts.forms import in_parts, stacked
from binstore.report.charts.parts import (
    FEATURED,
    GRID,
    INK,
    MUTED,
    Spec,
    classes,
    crowded,
    doubt,
    doubt_signs,
    emphasis,
    fraction,
    keyed_glyph,
    layer,
    number,
    ordered,
    tips,
)
from binstore.report.charts.scatter import Axis, scatter
from binstore.report.sheets import Sheet
from binstore.report.tables import Table

_PARTS = {"splits": "#1f4e79", "joins": "#7fb2dc", "extra": "#e69f00", "missing": "#a9b0ba"}
_COSTS = dict.fromkeys(_PARTS, ".3f")
_TOTAL = doubt("dissimilarity") + " + format(datum.total, '.3f')"
_CHARGES = {"in place": "#d5ebe1", "split": _PARTS["splits"], "join": _PARTS["joins"]}
_CHARGES |= {"split, join": "#882255", "extra": _PARTS["extra"], "missing": _PARTS["missing"]}

# A row is a run and a bin, with a tab between them. Above its bins, a run has a row without one.
_RUN_PLACE = f"indexof({FEATURED}, datum.run)"
_UNDER_RUNS = [
    {"filter": f"{_RUN_PLACE} >= 0"},
    {"calculate": "[true, false]", "as": "is_heading"},
    {"flatten": ["is_heading"]},
    {"calculate": r"datum.run + '\t' + (datum.is_heading ? '' : datum.bin)", "as": "row"},
    {"calculate": f"{_RUN_PLACE} * 1e6 + !datum.is_heading * datum.bin_place", "as": "row_place"},
]
_BIN, _RUN = r"split(datum.value, '\t')[1]", r"split(datum.value, '\t')[0]"
_RUN_HEADINGS = {
    "labelExpr": f"truncate({_BIN} || {_RUN}, label_room, 'center')",
    "labelFontWeight": {"expr": f"{_BIN} ? 'normal' : 'bold'"},
    "labelColor": {"expr": f"{_BIN} ? '{MUTED}' : '{INK}'"},
}


def errors_by_run(sheet: Sheet, _: Table) -> Spec:
    tooltip = tips("run", "proven", total=".3f", **_COSTS)
    return stacked(
        sheet, number("amount", "Dissimilarity"), classes("part", _PARTS), _TOTAL, tooltip
    )


def errors_by_sample(_: Sheet, table: Table) -> Spec:
    n_samples = len(set(table.column("sample")))
    tooltip = tips("sample", "proven", total=".3f", **_COSTS)
    scale = {"domain": [0, max(table.column("total")) or 1]}  # The same for every run.
    samples = ordered("sample", "place", "Samples, hardest first", axis=crowded(n_samples))
    return {
        "height": 220,
        "encoding": {
            "x": samples | {"scale": {"paddingInner": 0.15 if n_samples <= 150 else 0}},
            "y": number("amount", "Dissimilarity", scale=scale),
            "tooltip": tooltip,
        },
        "layer": [
            in_parts(layer("bar", {"color": classes("part", _PARTS)}), "y", [*_PARTS]),
            doubt_signs("dissimilarity", {"y": {"field": "total"}}, dy=-7),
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
            doubt_signs("dissimilarity", dx=-9),
        ],
    }


def one_sample(_sheet: Sheet, _table: Table) -> Spec:
    """Draw what each bin shares with each plasmid, coloured by the error that it is charged as."""
    is_dark = {"test": "indexof(datum.error, 'split') == 0", "value": "white"}
    size = {"expr": doubt("splits") + " + format(datum.size_bp, '.3~s')"}
    top = {"orient": "top", "labelAngle": -30, "grid": True, "tickBand": "extent"}
    cells = {
        "x": ordered("plasmid", "plasmid_place", "True plasmids", axis=top),
        "tooltip": tips("run", "bin", "plasmid", "error", "proven", size_bp=",", cost=".4f"),
    }
    fill = {"color": classes("error", _CHARGES)}
    return {
        "width": {"step": 70},
        "height": {"step": 20},
        "transform": _UNDER_RUNS,
        "encoding": {"y": ordered("row", "row_place", axis=_RUN_HEADINGS)},
        "layer": [
            layer("rule", {}, "datum.is_heading", color=GRID),
            layer("rect", cells | fill, "!datum.is_heading", stroke="white"),
            layer(
                "text",
                cells | {"color": {"condition": is_dark, "value": INK}},
                "!datum.is_heading",
                text=size,
            ),
        ],
    }
