"""The rows of the figures about where reference genomes are lost."""

import pandas as pd
import pytest

from binstore.ranking.selection import Selection
from binstore.report.sections.references import LOSSES
from binstore.report.views import report_views


def figures(db, dataset):
    with db.read() as session:
        (view,) = report_views(session, Selection(datasets=[dataset]))
        suited = [figure for figure in LOSSES if figure.suits(view)]
        return {f.name: pd.DataFrame(f.rows.fetch(session, view).columns) for f in suited}


def test_fates_add_up_and_no_run_passes_the_limit_of_its_assembly(demo):
    found = figures(demo, "demo-mock")
    for name, n_rows in [("reference-fates", 6), ("genome-fates", 2 * 6 * 10)]:
        totals = found[name].filter(regex="^in_|never").sum(axis=1)
        assert totals.tolist() == pytest.approx([1] * n_rows, abs=0.003)
    runs, board = found["run-limits"].set_index("entry"), demo.leaderboard("demo-mock")
    assert runs.recovery_bp[board.entry].tolist() == pytest.approx([*board.recovery_bp], abs=1e-4)
    assert (runs.recovery_bp < runs.max_recovery_bp).all()
    assemblies = found["assembly-limits"]
    assert (assemblies.best_recovery < assemblies.max_recovery_bp).tolist() == [True] * 4


def test_a_truth_of_contigs_alone_has_none_of_them(demo):
    assert figures(demo, "demo-gut") == {}
