"""The test of each two runs of a view that is ranked anew, for which none is stored."""

from binstore.report.tables import Table, by_column
from binstore.report.theme import MAX_RUN_ROWS
from binstore.report.views import ReportView
lazy from binstore.ranking.pair_tests import pair_tests

TEST = ("difference", "difference_low", "difference_high", "p", "is_significant")


def differences_anew(view: ReportView) -> Table:
    """Return the rows that queries/run-differences.sql gives for a stored leaderboard."""
    tests = pair_tests(view.placed) if view.placed else {}
    names = ("first_position", "second_position", "lead", "margin", "p", "is_significant")
    pairs = zip(*(tests[name].tolist() for name in names), strict=True) if tests else ()
    entries = view.entries[:MAX_RUN_ROWS]
    rows = [
        (entries[one], entries[other], *_rounded(difference, margin), p, is_significant)
        for first, second, lead, margin, p, is_significant in pairs
        if second < len(entries)
        for one, other, difference in [(first, second, lead), (second, first, -lead)]
    ]
    return Table(by_column(("entry", "other_entry", *TEST), rows), sql="")


def _rounded(difference: float, margin: float) -> list[float]:
    return [round(value, 3) for value in (difference, difference - margin, difference + margin)]
