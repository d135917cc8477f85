"""Charts of taxon datasets."""

from binstore.metrics.catalog import METRICS
from binstore.report.charts.forms import heat, run_lines
from binstore.report.charts.parts import Spec, in_columns, number, ordered, run_rows, tips
from binstore.report.sheets import Sheet
from binstore.report.tables import Table


def across_ranks(sheet: Sheet, table: Table) -> Spec:
    """Draw the query's last column from the highest rank to the lowest."""
    metric = METRICS[table.columns[-1]]
    ranks = ordered("taxon_rank", "depth", axis={"labelAngle": -30, "grid": True})
    ranks["scale"] = {"type": "point", "padding": 0.3}
    scale = {"domainMax": metric.maximum} if metric.maximum else {}
    return run_lines(sheet, ranks, number(metric.metric, metric.label, scale=scale))


def taxa_map(sheet: Sheet, table: Table) -> Spec:
    axis = {"labelAngle": -40, "labelExpr": "truncate(datum.label, label_room, 'center')"}
    names = ordered("taxon", "place", "True taxa, largest first", axis=axis)
    chart = run_rows(sheet, names, *heat("completeness_bp", "completeness_bp", 0, 1))
    tooltip = tips("taxon", "run", true_bp=",", completeness_bp=".3f", purity_bp=".3f")
    chart["encoding"]["tooltip"] = tooltip
    return in_columns(chart, max(table.column("place")), 28, 80)
