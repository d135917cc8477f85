"""The rows of the figures about MAGs."""

from binstore.ranking.selection import Selection
from binstore.report.sections import mags
from binstore.report.verdict import verdict
from binstore.report.views import report_views
from tests.support.basics import RUN, rows
from tests.support.mags import checkm2, gtdbtk

FIGURES = [*mags.COUNTS, *mags.ADDITIONS, *mags.AGAINST_TRUTH, *mags.PROVENANCE]


def figures(db, dataset):
    """Return the verdict, and the columns of each figure that has rows."""
    with db.read() as session:
        (view,) = report_views(session, Selection(datasets=[dataset]))
        tables = {f.name: f.rows.fetch(session, view).columns for f in FIGURES if f.suits(view)}
        found = {name: columns for name, columns in tables.items() if any(columns.values())}
        return verdict(session, view), found


def test_a_run_with_bins_and_no_report_is_a_marked_gap(db, write):
    for name in ("s1/a", "s1/b", "s2/a", "s2/b"):
        write(f"{name}.bins", RUN)
        if name != "s2/a":
            write(f"{name}.tsv", checkm2(("x", 95, 1), ("y", 60, 1)))
    write("s1/a.gtdb", gtdbtk(x="Dorea a"))
    db.ingest("d", "{sample}/{run}.bins", quality=["{sample}/{run}.tsv", "{sample}/{run}.gtdb"])
    said, found = figures(db, "d")
    totals, by_sample = found["estimated"], found["mags-by-sample"]
    assert [*zip(*totals.values(), strict=True)] == [("a", 1, 1, "1 gap"), ("b", 2, 2, None)]
    assert [*by_sample["gap"]] == [None, None, "no report", None]
    assert [*found["unique-mags"]["gap"]] == ["1 gap", None]
    species = [*zip(*found["mag-taxa"].values(), strict=True)][:2]
    assert species == [("species", "a", 1, 0, "1 gap"), ("species", "b", 0, 0, "2 gaps")]
    assert rows(db, "SELECT run, n_missing FROM leaderboard") == [("b", 0), ("a", 1)]
    assert "CheckM2 estimates, high quality is over 90% complete and under 5%" in said.remark


def test_taxa_are_shown_without_estimates(db, write):
    db.ingest("d", quality=write("all.tsv", gtdbtk(vamb_1="Dorea a", concoct_1="Dorea b")))
    _, found = figures(db, "d")
    assert [*found["unique-taxa"]["gtdb_taxon"]] == ["Dorea b", "Dorea a"]
    assert {*found["classified-taxa"]["n_taxa"]} == {1}


def test_the_demo_has_the_other_figures_and_their_totals_are_the_scores(demo):
    (_, real), (_, simulated) = figures(demo, "demo-mags"), figures(demo, "demo-gut")
    assert {f.name for f in FIGURES} - real.keys() - simulated.keys() == {"classified-taxa"}
    assert [*zip(real["estimated"]["entry"], real["estimated"]["high"], strict=True)] == rows(
        demo,
        """SELECT run, count_if(estimated_completeness > 0.9 AND estimated_contamination < 0.05)
        FROM mags WHERE dataset = 'demo-mags' GROUP BY run ORDER BY run""",
    )
