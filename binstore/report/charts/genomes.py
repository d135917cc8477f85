"""Charts of genome datasets."""

import altair as alt

from binstore.metrics.quality import HIGH_QUALITY, MEDIUM_QUALITY
from binstore.report.charts.encodings import (
    classes,
    count_axis,
    expr,
    in_order_of,
    named_columns,
    run_colour,
    tooltips,
)
from binstore.report.charts.forms import run_lines, run_rows, stacked_runs, with_column_width
from binstore.report.columns import column
from binstore.report.theme import (
    BLUES,
    DARK,
    FAINT,
    GRID,
    INK,
    LIGHT,
    MUTED,
    PALE_WARM,
    TIERS,
    WARM,
)

_LOSSES = {
    "recovery_bp": ("recovered", DARK),
    "lost_mixed_bp": ("mixed", WARM),
    "lost_split_bp": ("split", PALE_WARM),
    "lost_unbinned_bp": ("unbinned", FAINT),
    "lost_unassembled_bp": ("unassembled", GRID),
}


def losses() -> alt.LayerChart:
    label = "format(datum.recovery_bp, '.1%')"
    return stacked_runs(_LOSSES, "Share of the genomes' bp", label, alt.Axis(format=".0%"))


def by_quality(counted: str) -> alt.LayerChart:
    return stacked_runs(TIERS, counted, "format(datum.total, ',')", count_axis())


def recovery_map() -> alt.LayerChart:
    qualities = {
        "high": DARK,
        "medium": LIGHT,
        "high, one tool": WARM,
        "medium, one tool": PALE_WARM,
    }
    genomes = named_columns("label", "Genomes, most often recovered first")
    genomes["axis"].labelExpr = "width < 10 * length(domain('x')) ? '' : datum.label"
    cells = alt.Chart().mark_rect(stroke="white", strokeWidth=0.6)
    chart = run_rows(cells.encode(classes("quality", qualities))).encode(
        genomes, tooltip=tooltips("genome", "sample", "entry", "quality")
    )
    chart = with_column_width(chart, "label", 15, 50)
    chart.usermeta["fitsFrom"] = 2  # Seeing all at once is worth more than their names.
    return chart


def completeness_along(field: str) -> alt.LayerChart:
    x = alt.X(f"{field}:Q", title=column(field).label).axis(format=",~r", grid=False)
    return run_lines(x.scale(type="log", nice=False, padding=12), _mean_completeness())


def completeness_by_group() -> alt.LayerChart:
    groups = alt.X("genome_group:N", title=None).scale(type="point", padding=0.4)
    return run_lines(groups.axis(labelAngle=-30), _mean_completeness())


def _mean_completeness() -> alt.Y:
    return alt.Y("completeness_bp:Q", title="Mean completeness (bp)").scale(zero=False)


def bin_scatter() -> alt.LayerChart:
    corners = [
        {"completeness": limits.completeness, "purity": 1 - limits.contamination}
        for limits in (MEDIUM_QUALITY, HIGH_QUALITY)
    ]
    zones = alt.Chart(alt.InlineData(corners)).mark_rect(color=DARK, opacity=0.08)
    size = alt.Size("size_bp:Q", title="Bin size (bp)").scale(range=[10, 420], domainMin=1)
    legend = alt.Legend(format=".2~s", tickCount=3, symbolFillColor=MUTED, titleOrient="left")
    bins = alt.Chart().mark_circle(opacity=0.45)
    return alt.LayerChart(
        layer=[
            zones.encode(x2=alt.datum(1), y2=alt.datum(1)),
            bins.encode(
                run_colour(),
                size.legend(legend),
                tooltip=tooltips("bin", "sample", "genome", "size_bp", "purity", "completeness"),
            ),
        ],
        height=320,
    ).encode(
        alt.X("completeness:Q", title="Completeness (bp)").scale(domain=[0, 1]),
        alt.Y("purity:Q", title="Purity (bp)").scale(domain=[0, 1]),
    )


def contingency() -> alt.LayerChart:
    """Draw what bins share with genomes. The other genomes of a bin are counted, in orange."""
    shade = alt.Color("share_of_bin:Q", title="Share of the bin").legend(
        format=".0%", values=[0, 0.25, 1], titleOrient="top"
    )
    named = (
        alt.Chart()
        .mark_rect()
        .transform_filter("isValid(datum.genome)")
        .encode(
            shade.scale(type="sqrt", range=BLUES, domain=[0, 1], interpolate="rgb"),
            tooltip=tooltips("bin", "genome", "shared_bp", "share_of_bin"),
        )
    )
    others = (
        alt.Chart()
        .transform_filter("!isValid(datum.genome)")
        .encode(tooltip=tooltips("bin", "n_genomes", "shared_bp", "share_of_bin"))
    )
    grid = alt.Axis(grid=True, tickBand="extent", labelFontSize=10)
    genomes = named_columns("label", "Genomes", "genome_place")
    chart = alt.LayerChart(
        layer=[
            named,
            others.mark_rect(color=PALE_WARM, fillOpacity=expr("sqrt(datum.share_of_bin)")),
            others.mark_text(color=INK, fontSize=9).encode(text="n_genomes:Q"),
        ],
        height=alt.Step(17),
    ).encode(
        genomes.axis(grid=True, tickBand="extent", labelFontSize=10, labelAngle=-55),
        alt.Y("bin:N", title=None, sort=in_order_of("bin_place"), axis=grid),
    )
    return with_column_width(chart, "label", 17, 36)
