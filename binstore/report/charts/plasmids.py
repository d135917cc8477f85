"""Charts of plasmid datasets."""

import altair as alt

from binstore.report.charts.encodings import (
    FEATURED,
    classes,
    doubt,
    emphasis,
    expr,
    in_order_of,
    named_columns,
    run_colour,
    run_legend,
    run_shape,
    tooltips,
)
from binstore.report.charts.forms import (
    doubt_signs,
    gap_signs,
    stacked_bars,
    stacked_runs,
    with_column_width,
)
from binstore.report.theme import GRID, INK, MUTED

_SPLIT, _JOIN, _EXTRA, _MISSING = "#1f4e79", "#7fb2dc", "#e69f00", "#a9b0ba"
_ERRORS = {
    "splits": ("splits", _SPLIT),
    "joins": ("joins", _JOIN),
    "extra": ("extra", _EXTRA),
    "missing": ("missing", _MISSING),
}
_CHARGES = {"in place": "#d5ebe1", "split": _SPLIT, "join": _JOIN, "split, join": "#882255"}
_CHARGES |= {"extra": _EXTRA, "missing": _MISSING}


def errors_by_run() -> alt.LayerChart:
    total = f"isValid(datum.dissimilarity) ? {doubt('dissimilarity')} + format(datum.total, '.3f')"
    gaps = [
        f"(datum.n_{status} ? ', ' + datum.n_{status} + ' {status}' : '')"
        for status in ("empty", "failed", "missing")
    ]
    return stacked_runs(_ERRORS, "Dissimilarity", " + ".join([f"({total} : 'no result')", *gaps]))


def errors_by_sample() -> alt.LayerChart:
    height = alt.Y("end:Q", title="Dissimilarity").scale(domain=[0, 1])
    chart = alt.LayerChart(
        layer=[
            stacked_bars(_ERRORS).encode(height, y2="start"),
            doubt_signs("dissimilarity", dy=-7).encode(y="dissimilarity:Q"),
            gap_signs(dy=-7).transform_calculate(top="datum.dissimilarity || 0").encode(y="top:Q"),
        ],
        height=220,
    ).encode(
        named_columns("sample", "Samples, hardest first"),
        tooltip=tooltips("sample", "status", "dissimilarity", *_ERRORS),
    )
    return with_column_width(chart, "sample", 15, 90)


def f1_dissimilarity() -> alt.LayerChart:
    points = (
        alt.Chart()
        .mark_point(filled=True, size=42)
        .encode(
            run_colour().legend(run_legend()),
            run_shape().legend(run_legend()),
            opacity=emphasis(0.7),
            tooltip=tooltips("sample", "entry", "dissimilarity", "plasmid_f1_bp"),
        )
    )
    return alt.LayerChart(layer=[points, doubt_signs("dissimilarity", dx=-9)], height=290).encode(
        alt.X("dissimilarity:Q", title="Dissimilarity").scale(domain=[0, 1]),
        alt.Y("plasmid_f1_bp:Q", title="F1 (bp)").scale(domain=[0, 1]),
    )


def one_sample() -> alt.LayerChart:
    """Draw what each bin shares with each plasmid, coloured by the error that it is charged as.

    A row of the chart is a run and a bin, with a tab between them. Above its bins, a run has a
    row without one, as a heading.
    """
    run, bin_name = r"split(datum.value, '\t')[0]", r"split(datum.value, '\t')[1]"
    headings = alt.Axis(
        labelExpr=f"truncate({bin_name} || {run}, name_room, 'center')",
        labelFontWeight=expr(f"{bin_name} ? 'normal' : 'bold'"),
        labelColor=expr(f"{bin_name} ? '{MUTED}' : '{INK}'"),
    )
    plasmids = alt.X("label:N", title="True plasmids", sort=in_order_of("plasmid_place")).axis(
        orient="top", labelAngle=-30, grid=True, tickBand="extent"
    )
    cells = (
        alt.Chart()
        .transform_filter("!datum.is_heading && isValid(datum.error)")
        .transform_calculate(label="datum.plasmid || '(none)'")
        .encode(plasmids, tooltip=tooltips("entry", "bin", "plasmid", "error", "size_bp", "cost"))
    )
    sizes = cells.mark_text(
        text=expr(f"{doubt('splits')} + format(datum.size_bp, '.3~s')"),
        color=expr(f"indexof(datum.error, 'split') == 0 ? 'white' : '{INK}'"),
    )
    place = "indexof(entries, datum.entry)"
    chart = (
        alt.LayerChart(
            layer=[
                alt.Chart().mark_rule(color=GRID).transform_filter("datum.is_heading"),
                cells.mark_rect(stroke="white").encode(classes("error", _CHARGES)),
                sizes,
            ],
            height=alt.Step(20),
        )
        .transform_filter(f"indexof({FEATURED}, datum.entry) >= 0")
        .transform_calculate(is_heading="[true, false]")
        .transform_flatten(["is_heading"])
        .transform_calculate(
            name="datum.bin || (isValid(datum.error) ? '(in no bin)' : '(' + datum.status + ')')",
            row=r"datum.entry + '\t' + (datum.is_heading ? '' : datum.name)",
            row_place=f"{place} * 1e6 + (datum.is_heading ? 0 : datum.bin_place)",
        )
        .encode(alt.Y("row:N", title=None, sort=in_order_of("row_place"), axis=headings))
    )
    return with_column_width(chart, "plasmid", 48, 80)
