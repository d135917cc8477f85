"""Charts of MAGs, whose quality is estimated."""

import altair as alt

from binstore.report.charts.encodings import (
    classes,
    count_axis,
    emphasis,
    named_columns,
    run_colour,
    tooltips,
)
from binstore.report.charts.forms import heat, run_rows, stacked_runs, with_column_width
from binstore.report.theme import DARK, LIGHT, MUTED, TIERS

_MOST_CONTAMINATION = 0.5


def by_quality(counted: str = "MAGs (estimated)") -> alt.LayerChart:
    label = "datum.gap ? (datum.total ? format(datum.total, ',') + ', ' : '') + datum.gap"
    axis = count_axis()
    return stacked_runs(TIERS, counted, f"{label} : format(datum.total, ',')", axis)


def classified_taxa() -> alt.LayerChart:
    parts = {"n_taxa": ("among all classified bins", LIGHT)}
    axis = count_axis()
    return stacked_runs(parts, "Distinct taxa", "format(datum.total, ',')", axis)


def taxa_map() -> alt.LayerChart:
    cells = heat("n_mags", "medium_quality_mags", alt.Scale(domainMin=0), "MAGs", ",d")
    chart = run_rows(*cells).encode(
        named_columns("genus", "Genera, most often found first"),
        tooltip=tooltips("genus", "entry", "n_mags"),
    )
    return with_column_width(chart, "genus", 28, 60)


def estimates() -> alt.LayerChart:
    """Draw a run's bins over the zones of the two tiers, whose limits every row carries."""
    percent = alt.Axis(format=".0%")
    x_scale = alt.Scale(domain=[0, 1])
    y_scale = alt.Scale(type="sqrt", domain=[0, _MOST_CONTAMINATION], clamp=True)
    zones = [
        alt.Chart()
        .mark_rect(color=DARK, opacity=0.07)
        .encode(
            x=f"min({tier}_completeness):Q",
            y=f"min({tier}_contamination):Q",
            x2=alt.datum(1),
            y2=alt.datum(0),
        )
        for tier in TIERS
    ]
    bins = alt.Chart().mark_circle(size=34, opacity=0.7)
    return alt.LayerChart(
        layer=[
            *zones,
            bins.encode(
                alt.X("estimated_completeness:Q", scale=x_scale, axis=percent).title(
                    "Estimated completeness"
                ),
                alt.Y("estimated_contamination:Q", scale=y_scale)
                .title("Estimated contamination")
                .axis(
                    format=".0%", values=[0, 0.01, 0.05, 0.1, 0.2, _MOST_CONTAMINATION], tickCount=9
                ),
                classes("estimated_quality", {"high": DARK, "medium": "#5f97c6", "low": "#a9b0ba"}),
                tooltip=tooltips(
                    "bin", "sample", "species", "estimated_completeness", "estimated_contamination"
                ),
            ),
        ],
        height=320,
    )


def against_truth(name: str) -> alt.LayerChart:
    top = 1 if name == "completeness" else _MOST_CONTAMINATION
    scale, axis = alt.Scale(domain=[0, top], clamp=True), alt.Axis(format=".0%")
    true, estimated = f"true_{name}", f"estimated_{name}"
    diagonal = (
        alt.Chart()
        .transform_aggregate(n="count()")
        .mark_rule(color=MUTED)
        .encode(x=alt.datum(0), y=alt.datum(0), x2=alt.datum(top), y2=alt.datum(top))
    )
    bins = (
        alt.Chart()
        .mark_circle(size=18)
        .encode(
            alt.X(f"{true}:Q", title=f"True {name}", scale=scale, axis=axis),
            alt.Y(f"{estimated}:Q", title=f"Estimated {name}", scale=scale, axis=axis),
            run_colour(),
            opacity=emphasis(0.45),
            tooltip=tooltips("bin", "entry", "sample", "genome", true, estimated),
        )
    )
    return alt.LayerChart(layer=[bins, diagonal], height=300)
