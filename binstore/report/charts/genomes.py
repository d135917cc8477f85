"""Charts of genome datasets."""

from binstore.report.charts.forms import run_lines, spread, stacked
from binstore.report.charts.parts import (
    BLUES,
    DARK,
    GRID,
    LIGHT,
    MUTED,
    PALE_WARM,
    WARM,
    Spec,
    bp_legend,
    classes,
    crowded,
    fraction,
    in_columns,
    layer,
    name,
    number,
    ordered,
    run_colour,
    run_rows,
    tips,
)
from binstore.report.charts.scatter import Axis, scatter
from binstore.report.sheets import Sheet
from binstore.report.tables import Table

_MEAN_COMPLETENESS = number("completeness_bp", "Mean completeness (bp)", scale={"zero": False})


def purity_completeness(sheet: Sheet, table: Table) -> Spec:
    return scatter(sheet, table, Axis("completeness_bp"), Axis("purity_bp"))


def averages(sheet: Sheet, table: Table) -> Spec:
    completeness = Axis("avg_completeness_bp", error="avg_completeness_sem_bp")
    return scatter(sheet, table, completeness, Axis("avg_purity_bp", error="avg_purity_sem_bp"))


def ari_binned(sheet: Sheet, table: Table) -> Spec:
    return scatter(sheet, table, Axis("binned_bp"), Axis("ari_bp"))


def recovered(sheet: Sheet, _: Table) -> Spec:
    return _by_quality(sheet, "Genomes")


def estimated(sheet: Sheet, _: Table) -> Spec:
    return _by_quality(sheet, "Bins")


def _by_quality(sheet: Sheet, counted: str) -> Spec:
    title = counted if sheet.n_samples == 1 else f"{counted} in all samples"
    return stacked(
        sheet,
        number("amount", title, axis={"tickMinStep": 1, "format": ",d"}),
        classes("part", {"high": DARK, "medium": LIGHT}),
        "format(datum.total, ',')",
        tips("run", high=",", medium=","),
    )


def recovery_map(sheet: Sheet, table: Table) -> Spec:
    n_genomes = len(set(table.column("place")))
    qualities = {
        "high": DARK,
        "medium": LIGHT,
        "high, one tool": WARM,
        "medium, one tool": PALE_WARM,
    }
    cells = {"color": classes("found", qualities), "tooltip": tips("genome", "run", "found")}
    chart = run_rows(
        sheet,
        ordered("genome", "place", "Genomes, most often recovered first", axis=crowded(n_genomes)),
        layer(
            "rect", cells, stroke="white", strokeWidth={"expr": f"room > {6 * n_genomes} ? 0.6 : 0"}
        ),
    )
    return in_columns(chart, n_genomes, 0, 50)


def by_size(sheet: Sheet, _: Table) -> Spec:
    return _completeness_along(sheet, "size_mbp", "Genome size (Mbp)")


def by_coverage(sheet: Sheet, _: Table) -> Spec:
    return _completeness_along(sheet, "coverage", "Genome coverage")


def by_group(sheet: Sheet, table: Table) -> Spec:
    axis = crowded(len(set(table.column("genome_group"))))
    groups = name("genome_group", scale={"type": "point", "padding": 0.4}, axis=axis)
    return run_lines(sheet, groups, _MEAN_COMPLETENESS)


def _completeness_along(sheet: Sheet, field: str, title: str) -> Spec:
    x = number(
        field,
        title,
        scale={"type": "log", "nice": False, "padding": 12},
        axis={"format": ",~r", "grid": False},
    )
    return run_lines(sheet, x, _MEAN_COMPLETENESS)


def bin_scatter(sheet: Sheet, _: Table) -> Spec:
    size = number("size_bp", "Bin size (bp)", scale={"range": [10, 420]})
    size["legend"] = bp_legend(tickCount=3, symbolFillColor=MUTED, titleOrient="left", offset=18)
    tooltip = tips("sample", "bin", "genome", size_bp=",", purity_bp=".3f", completeness_bp=".3f")
    dots = {"color": run_colour(sheet), "size": size, "tooltip": tooltip}
    corners = [{"completeness_bp": c, "purity_bp": p} for c, p in [(0.5, 0.9), (0.9, 0.95)]]
    zones = layer("rect", {"x2": {"datum": 1}, "y2": {"datum": 1}}, color=DARK, opacity=0.08)
    return {
        "height": 320,
        "encoding": {
            "x": fraction("completeness_bp", "Completeness (bp)"),
            "y": fraction("purity_bp", "Purity (bp)"),
        },
        "layer": [
            zones | {"data": {"values": corners}},
            layer("circle", dots, opacity=0.45),
        ],
    }


def bin_purity(sheet: Sheet, _: Table) -> Spec:
    return spread(sheet, "Purity of a bin (bp)", {"domain": [0, 1]})


def genome_completeness(sheet: Sheet, _: Table) -> Spec:
    return spread(sheet, "Completeness of a genome (bp)", {"domain": [0, 1]})


def contingency(_: Sheet, table: Table) -> Spec:
    scale = {"type": "sqrt", "range": BLUES, "domain": [0, 1], "interpolate": "rgb"}
    legend = {"format": ".0%", "values": [0, 0.25, 1], "titleOrient": "left"}
    shared = number("share_of_bin", "Share of the bin", scale=scale, legend=legend)
    slanted = {"labelAngle": -55, "labelExpr": "truncate(datum.label, label_room, 'center')"}
    grid = {"grid": True, "gridColor": GRID, "tickBand": "extent", "labelFontSize": 10}
    cells = {
        "x": ordered("genome", "genome_place", "Genomes", axis=grid | slanted),
        "y": ordered("bin", "bin_place", "Bins, largest first", axis=grid),
        "color": shared,
        "tooltip": tips("bin", "genome", shared_bp=",", share_of_bin=".1%"),
    }
    chart = layer("rect", cells) | {"height": {"step": 16}}
    return in_columns(chart, max(table.column("genome_place")), 15, 36)
