"""Charts of taxon datasets."""

import altair as alt

from binstore.report.charts.encodings import in_order_of, named_columns, tooltips
from binstore.report.charts.forms import heat, run_lines, run_rows, stacked_runs, with_column_width
from binstore.report.columns import column
from binstore.report.theme import DARK, FAINT, WARM


def across_ranks(metric: str) -> alt.LayerChart:
    ranks = alt.X("taxon_rank:N", title=None, sort=in_order_of("depth"))
    return run_lines(
        ranks.scale(type="point", padding=0.3).axis(labelAngle=-30, grid=True),
        alt.Y(f"{metric}:Q", title=column(metric).label).scale(domainMax=1),
    )


def assignments() -> alt.LayerChart:
    parts = {
        "correct": ("right taxon", DARK),
        "wrong": ("wrong taxon", WARM),
        "unassigned": ("unassigned", FAINT),
    }
    label = "format(datum.correct, '.1%')"
    return stacked_runs(parts, "Share of the bp", label, alt.Axis(format=".0%"))


def taxa_map() -> alt.LayerChart:
    cells = heat("completeness_bp", "completeness_bp", alt.Scale(domain=[0, 1]), "Completeness")
    chart = run_rows(*cells).encode(
        named_columns("taxon", "True taxa, largest first"),
        tooltip=tooltips("taxon", "entry", "true_bp", "completeness_bp", "purity_bp"),
    )
    return with_column_width(chart, "taxon", 30, 80)
