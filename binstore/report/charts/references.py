"""Charts of what becomes of whole reference genomes."""

import altair as alt

from binstore.report.charts.encodings import classes, expr, named_columns, tooltips
from binstore.report.charts.forms import run_rows, stacked_bars, stacked_runs, with_column_width
from binstore.report.theme import DARK, FAINT, GRID, LIGHT, MUTED, PALE_WARM

_FATES = {
    "in_best_bin": ("best bin", DARK),
    "in_other_bins": ("other bins", PALE_WARM),
    "in_no_bin": ("unbinned", FAINT),
    "never_assembled": ("unassembled", GRID),
}
_PERCENT = alt.Axis(format=".0%")


def fates() -> alt.LayerChart:
    label = "format(datum.in_best_bin, '.1%')"
    return stacked_runs(_FATES, "Share of the references' positions", label, _PERCENT)


def against_limit() -> alt.LayerChart:
    x = alt.X("max_recovery_bp:Q", title="Recovery (bp)").scale(domain=[0, 1])
    kinds = classes("kind", {"reached": DARK, "limit": LIGHT})
    bars = alt.Chart().mark_bar(height=alt.RelativeBandSize(0.72)).encode(kinds)
    label = "format(datum.max_recovery_bp, '.3f')"
    return run_rows(
        bars.transform_calculate(kind="'limit'").encode(x),
        bars.transform_calculate(kind="'reached'").encode(x="recovery_bp:Q"),
        alt.Chart().mark_text(text=expr(label), align="left", dx=5, color=MUTED).encode(x),
    ).encode(tooltip=tooltips("entry", "recovery_bp", "max_recovery_bp"))


def genome_fates() -> alt.LayerChart:
    y = alt.Y("end:Q", title="Share of the genome", axis=_PERCENT).scale(domain=[0, 1])
    bars = stacked_bars(_FATES).encode(
        named_columns("genome", "Genomes, best assembled first"),
        y,
        y2="start",
        tooltip=tooltips("genome", *_FATES),
    )
    return with_column_width(alt.LayerChart(layer=[bars], height=200), "genome", 13, 50)
