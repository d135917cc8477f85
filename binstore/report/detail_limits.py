"""Keeping the details of genomes, bins and taxa within what a page can carry."""

from collections.abc import Iterator
from dataclasses import replace

from binstore.report.sources import Query
from binstore.report.views import ReportView
from binstore.store import Session

ROWS_OF_VIEW, ROWS_OF_PAGE = 200_000, 1_000_000
"""Packed, a row takes about ten bytes."""
_PLASMID_COST = 8
"""The parts of plasmids are worked out from their contigs, which takes so much longer."""


def with_details_that_fit(session: Session, views: list[ReportView]) -> Iterator[ReportView]:
    counts = session.script(__package__, "detail_counts.sql").fetchall()
    n_rows = {(dataset, scoring, rank): n for dataset, scoring, rank, n in counts}
    for view in views:
        max_rows = min(ROWS_OF_VIEW, ROWS_OF_PAGE // len(views))
        if view.kind.counts_copies:
            max_rows //= _PLASMID_COST
        fits = n_rows.get((view.dataset, view.scoring, view.taxon_rank), 0) <= max_rows
        yield view if fits or not view.has_truth else _narrowed(session, view, max_rows)


def _narrowed(session: Session, view: ReportView, max_rows: int) -> ReportView:
    """Keep the details of the hardest samples, or else of the best runs in the hardest one."""
    sizes = Query("detail-sizes", {"max_rows": str(max_rows)}).fetch(session, view)
    if all(sizes.columns["fits"]):
        return view
    if sizes.columns["fits"][0]:
        return replace(view, detailed_samples=(*sizes.where("fits", True).columns["sample"],))
    first = sizes.records()[0]
    entries = (*view.entries[: first["n_entries"]],)
    return replace(view, detailed_samples=(first["sample"],), detailed_entries=entries)
