"""Charts that suit any kind of dataset."""

from binstore.metrics.catalog import METRICS
from binstore.report.charts.forms import heat, spread
from binstore.report.charts.parts import (
    BLUES,
    FAINT,
    FEW_RUNS,
    INK,
    WARM,
    Spec,
    classes,
    crowded,
    doubt_signs,
    emphasis,
    in_columns,
    layer,
    name,
    number,
    ordered,
    run_glyph,
    run_rows,
    tips,
)
from binstore.report.charts.scatter import Axis, scatter
from binstore.report.sheets import Sheet, doubt_sign
from binstore.report.tables import Table


def sample_spread(sheet: Sheet, _: Table) -> Spec:
    sign = doubt_sign(sheet.metric.metric)
    is_unproven = sign and any(row["proven"] is False for row in sheet.board)
    title = sheet.metric.label + (f" ({sign}: some are unproven)" if is_unproven else "")
    return spread(sheet, title, {"zero": False})


def sample_map(sheet: Sheet, table: Table) -> Spec:
    n_samples, metric = len(set(table.column("sample"))), sheet.metric
    scores = [score for score in table.column("score") if score is not None] or [0]
    cells, numbers = heat("score", metric.metric, min(scores), max(scores), metric.label)
    signs = "{failed: '\N{MULTIPLICATION SIGN}', missing: '?'}[datum.status]"
    has_room = f"width > {34 * n_samples}"
    chart = run_rows(
        sheet,
        ordered("sample", "place", "Samples, hardest first", axis=crowded(n_samples)),
        cells,
        numbers | {"transform": [{"filter": f"isValid(datum.score) && {has_room}"}]},
        layer("text", {}, signs, text={"expr": signs}, color=WARM, fontWeight="bold"),
        doubt_signs(metric.metric, fillOpacity={"expr": f"{has_room} ? 0 : 1"}),
    )
    chart["encoding"]["tooltip"] = tips("sample", "run", "status", score=".3f")
    return in_columns(chart, n_samples, 0, 90)


def agreement(sheet: Sheet, table: Table) -> Spec:
    compared = set(table.column("run"))
    runs = [run for run in sheet.runs if run in compared]
    metric = table.column("metric")[0]
    least_alike = 1 if METRICS[metric].better == "lower" else 0
    chart = {
        "height": len(runs) * (36 if len(runs) <= FEW_RUNS else 22),
        "encoding": {
            "x": name("other_run", scale={"domain": runs}, axis={"labelAngle": -40}),
            "y": name("run", scale={"domain": runs}, axis={"labelColor": INK}),
            "opacity": emphasis(),
            "tooltip": tips("run", "other_run", "proven", value=".3f", n_samples=","),
        },
        "layer": heat("value", metric, least_alike, 1 - least_alike),
    }
    return in_columns(chart, len(runs), 34, 80)


def along_parameter(sheet: Sheet, table: Table) -> Spec:
    colour_of = {row["tool"]: sheet.looks[row["run"]].colour for row in table.records()}
    colours = {"values": [{"tool": tool, "colour": colour} for tool, colour in colour_of.items()]}
    tools = name("tool", scale={"range": {"field": "colour"}})  # Only the picked tools are listed.
    tools["legend"] = {"columns": 3, "symbolType": "stroke", "symbolStrokeWidth": 3}
    band = {"y": {"field": "lowest"}, "y2": {"field": "highest"}, "fill": tools}
    line = {"y": {"field": "mean"}, "stroke": tools}
    scale = {"domain": [min(table.column("lowest")), max(table.column("highest"))], "nice": True}
    tooltip = tips("run", "tool", "value", "proven", score=".3f", mean=".3f")
    dots = run_glyph(sheet) | {"opacity": emphasis(), "tooltip": tooltip}
    axis = {"labelAngle": 0, "labelOverlap": True, "title": _sole(table, "parameter")}
    return {
        "height": 280,
        "transform": [
            {"lookup": "tool", "from": {"data": colours, "key": "tool", "fields": ["colour"]}}
        ],
        "encoding": {
            "x": ordered("value", "place", axis=axis, scale={"type": "point", "padding": 0.2}),
            "y": number("score", sheet.metric.label, scale=scale),
        },
        "layer": [
            layer("area", band, opacity=0.13),
            layer("line", line, strokeWidth=2),
            layer("point", dots, filled=True, size=80),
            doubt_signs(sheet.metric.metric, dx=-10),
        ],
    }


def against_time(sheet: Sheet, table: Table) -> Spec:
    seconds = Axis("wall_seconds", cost="Elapsed time (s)")
    return scatter(sheet, table, seconds, Axis(sheet.metric.metric))


def against_memory(sheet: Sheet, table: Table) -> Spec:
    memory = Axis("memory_mib", cost="Peak memory (MiB)")
    return scatter(sheet, table, memory, Axis(sheet.metric.metric))


def mad_histogram(_: Sheet, table: Table) -> Spec:
    stages = classes("stage", {"before": FAINT, "after": BLUES[2], "cut": WARM})
    x = number("bar_low", _sole(table, "variable"), scale={"zero": False})
    bars = {
        "x": x,
        "x2": {"field": "bar_high"},
        "y": number("count", "Contigs or reads", axis={"tickMinStep": 1, "format": ",d"}),
        "y2": {"datum": 0},
        "tooltip": tips(bar_low=",.4~r", bar_high=",.4~r", n_before=",", n_after=","),
    }
    counts = [
        {"fold": ["n_before", "n_after"], "as": ["column", "count"]},
        {"calculate": "slice(datum.column, 2)", "as": "stage"},
    ]
    cuts = [
        {"fold": ["cut_low", "cut_high"]},
        {"calculate": "isValid(datum.value) ? datum.value : datum.bar_low", "as": "at"},
        {"calculate": "'cut'", "as": "stage"},
    ]
    is_cut = {"expr": "isValid(datum.value) ? 1 : 0"}
    return {
        "height": 240,
        "encoding": {"color": stages},
        "layer": [
            layer("rect", bars, stroke="white", strokeWidth=0.5) | {"transform": counts},
            layer("rule", {"x": x | {"field": "at"}}, opacity=is_cut) | {"transform": cuts},
        ],
    }


def _sole(table: Table, column: str) -> str:
    """Title an axis by a column's value, unless that depends on what the reader picks."""
    first, *others = dict.fromkeys(table.column(column))
    return f"Value of the {column}" if others else str(first)
