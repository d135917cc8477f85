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
    crowded,
    emphasis,
    in_columns,
    layer,
    name,
    number,
    ordered,
    run_glyph,
    run_rows,
    tips,
    unproven_signs,
)
from binstore.report.charts.scatter import Axis, scatter
from binstore.report.sheets import Sheet
from binstore.report.tables import Table


def sample_spread(sheet: Sheet, _: Table) -> Spec:
    return spread(sheet, sheet.metric.label, {"zero": False})


def sample_map(sheet: Sheet, table: Table) -> Spec:
    n_samples = len(set(table.column("sample")))
    scores = [score for score in table.column("score") if score is not None] or [0]
    cells, numbers = heat("score", min(scores), max(scores), sheet.metric.label)
    signs = "{failed: '\N{MULTIPLICATION SIGN}', missing: '?'}[datum.status]"
    has_room = f"width > {34 * n_samples}"
    chart = run_rows(
        sheet,
        ordered("sample", "place", "Samples, hardest first", axis=crowded(n_samples)),
        cells,
        numbers | {"transform": [{"filter": f"isValid(datum.score) && {has_room}"}]},
        layer("text", {}, signs, text={"expr": signs}, color=WARM, fontWeight="bold"),
        unproven_signs(f"!({has_room})"),
    )
    chart["encoding"]["tooltip"] = tips("sample", "run", "status", score=".3f")
    return in_columns(chart, n_samples, 0, 90)


def agreement(sheet: Sheet, table: Table) -> Spec:
    compared = set(table.column("run"))
    runs = [run for run in sheet.runs if run in compared]
    is_distance = METRICS[table.column("metric")[0]].better == "lower"
    chart = {
        "height": len(runs) * (36 if len(runs) <= FEW_RUNS else 22),
        "encoding": {
            "x": name("other_run", scale={"domain": runs}, axis={"labelAngle": -40}),
            "y": name("run", scale={"domain": runs}, axis={"labelColor": INK}),
            "opacity": emphasis(),
            "tooltip": tips("run", "other_run", "proven", value=".3f", n_samples=","),
        },
        "layer": heat("value", 1, 0) if is_distance else heat("value", 0, 1),
    }
    return in_columns(chart, len(runs), 34, 80)


def along_parameter(sheet: Sheet, table: Table) -> Spec:
    colour_of = {row["tool"]: sheet.looks[row["run"]].colour for row in table.records()}
    tools = name("tool", scale={"domain": [*colour_of], "range": [*colour_of.values()]})
    band = {"y": {"field": "lowest"}, "y2": {"field": "highest"}, "fill": tools | {"legend": None}}
    line = {"y": {"field": "mean"}, "stroke": tools | {"legend": {"columns": 3}}}
    tooltip = tips("run", "tool", "value", "proven", score=".3f", mean=".3f")
    dots = run_glyph(sheet) | {"opacity": emphasis(), "tooltip": tooltip}
    axis = {"labelAngle": 0, "labelOverlap": True, "title": {"expr": "data('rows')[0].parameter"}}
    return {
        "height": 280,
        "encoding": {
            "x": ordered("value", "place", axis=axis, scale={"type": "point", "padding": 0.2}),
            "y": number("score", sheet.metric.label, scale={"zero": False}),
        },
        "layer": [
            layer("area", band, opacity=0.13),
            layer("line", line, strokeWidth=2),
            layer("point", dots, filled=True, size=80),
            unproven_signs(dx=-10),
        ],
    }


def against_time(sheet: Sheet, table: Table) -> Spec:
    seconds = Axis("wall_seconds", "Elapsed time (s)", is_log=True)
    return scatter(sheet, table, seconds, Axis(sheet.metric.metric))


def against_memory(sheet: Sheet, table: Table) -> Spec:
    memory = Axis("memory_mib", "Peak memory (MiB)", is_log=True)
    return scatter(sheet, table, memory, Axis(sheet.metric.metric))


def mad_histogram(_: Sheet, table: Table) -> Spec:
    variables = ", ".join(sorted(set(table.column("variable"))))
    bars = {"x2": {"field": "bar_high"}, "y2": {"datum": 0}}
    bars["tooltip"] = tips(bar_low=",.4~r", bar_high=",.4~r", n_before=",", n_after=",")
    stages = {"domain": ["Before", "After", "Cut"], "range": [FAINT, BLUES[2], WARM]}

    def stage(label: str) -> Spec:
        return {"color": {"datum": label, "scale": stages}}

    def cut(field: str) -> Spec:
        return layer("rule", stage("Cut") | {"x": {"field": field}}, strokeWidth=1.5)

    def histogram(label: str, field: str) -> Spec:
        count = {"y": number(field, "Contigs or reads", axis={"tickMinStep": 1, "format": ",d"})}
        return layer("rect", bars | stage(label) | count, stroke="white", strokeWidth=0.5)

    return {
        "height": 240,
        "encoding": {"x": number("bar_low", variables, scale={"zero": False})},
        "layer": [
            *(histogram("Before", "n_before"), histogram("After", "n_after")),
            *(cut("cut_low"), cut("cut_high")),
        ],
    }
