"""Charts that suit any kind of dataset."""

import json

import altair as alt

from binstore.display.values import declared
from binstore.metrics.catalog import METRICS, RANKING_METRICS
from binstore.report.charts.encodings import (
    classes,
    count_axis,
    emphasis,
    expr,
    in_order_of,
    named_columns,
    run_colour,
    run_shape,
    score_tooltip,
    tooltips,
)
from binstore.report.charts.forms import doubt_signs, gap_signs, heat, run_rows, with_column_width
from binstore.report.columns import column
from binstore.report.theme import BLUES, FAINT, WARM

_IN_LINES = "split(replace(replace(datum.label, ' (estimated)', ''), '-quality', '- quality'), ' ')"


def sample_map(metric: str) -> alt.LayerChart:
    scale = alt.Scale(reverse=METRICS[metric].better == "lower", zero=False)
    number_format = ",d" if METRICS[metric].is_count else ".2f"
    cells, numbers = heat("score", metric, scale, column(metric).label, number_format)
    chart = run_rows(cells, numbers.transform_filter("datum.status == 'ok'"), gap_signs()).encode(
        named_columns("sample", "Samples, hardest first"),
        tooltip=[*tooltips("sample", "entry", "status"), score_tooltip("score", metric)],
    )
    return with_column_width(chart, "sample", 15, 90)


def dataset_map(metric: str) -> alt.LayerChart:
    scale = alt.Scale(reverse=declared(metric).better == "lower", zero=False)
    chart = run_rows(*heat("score", metric, scale, declared(metric).label), gap_signs())
    chart = chart.transform_calculate(status="isValid(datum.score) ? 'ok' : 'missing'").encode(
        alt.X("dataset:N", title=None).axis(orient="top", labelAngle=-30),
        tooltip=[*tooltips("entry", "dataset"), score_tooltip("score", metric)],
    )
    return with_column_width(chart, "dataset", 34, 90)


def places() -> alt.LayerChart:
    labels = {name: metric.label for name, metric in RANKING_METRICS.items()}
    chart = run_rows(*heat("rank", "rank_sum", alt.Scale(reverse=True, zero=False), None, "d"))
    rankings = alt.X("label:N", title=None, sort=[*labels.values()])
    chart = chart.transform_calculate(label=f"{json.dumps(labels)}[datum.metric]").encode(
        rankings.axis(labelAngle=0, labelExpr=_IN_LINES, labelFontSize=10),
        tooltip=[*tooltips("entry"), alt.Tooltip("label:N", title="Ranked by"), *tooltips("rank")],
    )
    return with_column_width(chart, "metric", 52, 90)


def agreement(metric: str) -> alt.LayerChart:
    scale = alt.Scale(domain=[0, 1], reverse=METRICS[metric].better == "lower")
    chart = run_rows(*heat("value", metric, scale, column(metric).label)).encode(
        named_columns("other_entry", ""),
        tooltip=[
            *tooltips("entry", "other_entry"),
            score_tooltip("value", metric),
            *tooltips("n_samples"),
        ],
    )
    ordered = chart.transform_calculate(place="indexof(entries, datum.other_entry)")
    return with_column_width(ordered, "other_entry", 30, 80)


def along_parameter(metric: str) -> alt.LayerChart:
    score = alt.Y("score:Q", title=column(metric).label).scale(zero=False)
    of_tools = alt.Chart().encode(
        alt.Color("first_of_tool:N", legend=None).scale(domain=expr("entries")),
        detail="tool:N",
    )
    points = (
        alt.Chart()
        .mark_point(filled=True, size=80)
        .encode(
            score,
            run_colour(),
            run_shape(),
            opacity=emphasis(),
            tooltip=[
                *tooltips("entry", "tool", "parameter", "value"),
                score_tooltip("score", metric),
                score_tooltip("mean", metric, "Mean of the tool"),
            ],
        )
    )
    names = (
        of_tools.mark_text(align="left", dx=10)
        .transform_window(
            nth="row_number()", groupby=["tool"], sort=[alt.SortField("place", "descending")]
        )
        .transform_filter("datum.nth == 1")
        .encode(y="mean:Q", text="tool:N")
    )
    values = alt.X("value:N", title="Value of the parameter", sort=in_order_of("place"))
    return alt.LayerChart(
        layer=[
            of_tools.mark_area(opacity=0.13).encode(y="lowest:Q", y2="highest"),
            of_tools.mark_line(strokeWidth=2).encode(y="mean:Q"),
            points,
            names,
            doubt_signs(metric, dx=-10).encode(y="score:Q"),
        ],
        height=280,
    ).encode(values.scale(type="point", padding=0.2).axis(labelAngle=0, labelOverlap=True))


def mad_histogram() -> alt.LayerChart:
    stages = classes("stage", {"before": FAINT, "after": BLUES[2], "cut": WARM})
    bars = (
        alt.Chart()
        .mark_rect(stroke="white", strokeWidth=0.5)
        .transform_fold(["n_before", "n_after"])
        .transform_calculate(stage="slice(datum.key, 2)")
        .encode(
            alt.X("bar_low:Q", title="Value that was filtered").scale(zero=False),
            alt.Y("value:Q", title="Contigs or reads").axis(count_axis()),
            x2="bar_high",
            y2=alt.datum(0),
            tooltip=tooltips("variable", "bar_low", "bar_high", "n_before", "n_after"),
        )
    )
    cuts = (
        alt.Chart()
        .mark_rule(opacity=expr("isValid(datum.value) ? 1 : 0"))
        .transform_fold(["cut_low", "cut_high"])
        .transform_calculate(at="isValid(datum.value) ? datum.value : datum.bar_low", stage="'cut'")
        .encode(x="at:Q")
    )
    return alt.LayerChart(layer=[bars, cuts], height=240).encode(stages)
