"""What `binstore report` writes, and what it leaves alone."""

import re
import subprocess
import sys

import pytest

import binstore
from binstore import BinstoreError
from binstore.report import detail_limits
from binstore.report.library import chart_library
from tests.support import pages
from tests.support.basics import TRUTH, records, rows, table
from tests.support.written import Written, words


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    return pages.awkward(tmp_path_factory)


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    return Written(pages.awkward_page(tmp_path_factory))


def written(db, **options):
    return Written(db.report("page.html", **options))


def values(found, *names):
    return [tuple(row[name] for name in names) for row in found]


def test_cami_has_its_verdict_and_every_genome_and_bin_in_under_3_mb(cami2):
    page = written(cami2)
    view = page.view("strain-madness")
    assert "Best run CONCOCT-G2 Recovery 0.221. It recovers 77 high-quality" in view.verdict
    assert "Its 95% interval" in view.verdict or "Undecided" in view.verdict
    assert "Where it fails Split genomes It loses 40.9%" in view.verdict
    assert "9th by ARI (bp) (MetaWRAP-D1 leads)" in view.words
    assert "There are 275 such genomes among 408" in view.words
    assert (len(view.rows("never-recovered")), len(view.rows("one-tool-only"))) == (275, 51)
    mixed = [
        c for c in view.rows("contingency") if (c["entry"], c["bin"]) == ("Vamb-J1", "cluster_19")
    ]
    assert sum(cell["n_genomes"] for cell in mixed) == 37
    assert [(len(view.listed("bin", "The genomes in it")),)] == rows(
        cami2, "SELECT count(*) FROM contingency"
    )
    assert len(page.text.encode()) < 3e6
    assert page.text == written(binstore.connect(cami2.path, threads=1)).text


def test_a_lead_that_two_samples_cannot_confirm_is_not_called_clear(page):
    assert "Undecided" in page.view(pages.DATASET).verdict
    assert "2 samples cannot show a difference" in page.view(pages.DATASET).verdict


def test_no_winner_is_named_if_no_run_recovers_anything(small, write):
    small.ingest("d", {"one": write("apart.tsv", "contig\tbin\nc1\tx\nc4\tx\nc3\tx\n")})
    view = written(small).view("d")
    assert "No run recovers any genome, so there is no winner." in view.words
    assert "Best run" not in view.words


def test_a_section_without_data_is_absent(page):
    view = page.view("unranked")
    assert [*view.figures] == ["contents", "agreement", "versions", "settings", "inputs"]
    assert "its runs are not ranked" in view.words
    assert "Filtering" not in page.view(pages.DATASET).words


def test_agreement_says_why_another_scoring_lacks_it(page):
    assert page.view(pages.DATASET).rows("agreement")
    assert "not been compared" in page.view(pages.DATASET, "long").figures["agreement"]


def test_missing_failed_and_empty_results_are_told_apart_and_explained(page):
    text = page.view(pages.DATASET).words
    assert f"{pages.BUILT_IN} t2 1 failed" in text
    assert f"{pages.LONG} t2 1 missing" in text
    assert "this leaves out failed or missing samples of" in text
    assert "this leaves out" not in page.view("plasmids").words

    view = page.view("with-gaps")
    gaps = {("hollow", "i1", "empty"), ("hollow", "i2", "missing"), ("rough", "i1", "failed")}
    for figure in ("errors-by-sample", "one-sample", "samples-map"):
        assert gaps <= {*values(view.rows(figure), "entry", "sample", "status")}
    assert "Empty counts the samples in which a run finished without a bin" in view.words
    assert "its length to the power of 0.5" in view.words


def test_precision_says_when_it_is_a_mean_over_fewer_samples_than_recall(db, write):
    header = "plasmid\tcontig\tcontig_len\n"
    for name in ("a/truth", "b/truth", "a/mine"):
        write(f"{name}.tsv", header + "p\tc\t5000\n")
    write("b/mine.tsv", header)
    db.ingest("d", "{sample}/{run}.tsv", truth="{sample}/truth.tsv")
    assert "over different samples" in written(db).view("d").figures["precision-recall"]


def test_unproven_scores_are_marked_and_proven_ones_are_not(page):
    view = page.view("plasmids")
    cells = re.findall(r"<b>(.*?)</b>", view.html)
    assert cells[0] == "0.000"
    assert cells[1].startswith("≤0.")
    assert "≤ and ~ mark a mean with unproven matchings" in view.words


def test_taxa_fail_by_being_wrong_or_unassigned_and_false_ones_are_named(page, awkward):
    view = page.view("taxa")
    best = view.rows("leaderboard")[0]
    (shares,) = [row for row in view.rows("assignments") if row["entry"] == best["entry"]]
    assert shares["correct"] / (shares["correct"] + shares["wrong"]) == pytest.approx(
        best["purity_bp"]
    )
    assert f"{shares['wrong']:.1%} of the bp get a wrong taxon" in view.verdict
    assert ("Wrong taxa" in view.verdict) == (shares["wrong"] >= shares["unassigned"])
    by_rank = {(r["entry"], r["taxon_rank"]): r for r in view.rows("purity-by-rank")}
    assert by_rank[best["entry"], "species"]["purity_bp"] == pytest.approx(
        best["purity_bp"], abs=1e-6
    )
    lacking = "SELECT entry, name FROM taxa WHERE rank = 'species' AND true_bp = 0"
    listed = view.listed("run", "Taxa that it reports and the sample lacks")
    assert {*values([r for r in listed if r["is_false"]], "entry", "taxon")} == {
        *rows(awkward, lacking)
    }
    assert "assigned to its true taxon" in view.words
    assert "lead genome" not in view.words


def test_a_genome_that_one_tool_found_comes_with_its_sample_and_the_finds_of_others(db, write):
    found_by = {"s1": "a", "s2": "a", "s3": "b", "s4": "ab"}
    for sample, finders in found_by.items():
        write(f"{sample}/truth.tsv", TRUTH)
        for run in "ab":
            bins = "c1\tx\nc2\tx\nc3\tx\n" if run in finders else ""
            write(f"{sample}/{run}.bins", "contig\tbin\n" + bins)
    db.ingest("d", "{sample}/{run}.bins", truth="{sample}/truth.tsv")
    view = written(db).view("d")
    found = values(view.rows("one-tool-only"), "genome", "sample", "tool", "entry", "n_elsewhere")
    assert found == [
        ("A", "s1", None, "a", 2),
        ("A", "s2", None, "a", 2),
        ("A", "s3", None, "b", 3),
    ]
    never = values(view.rows("never-recovered"), "genome", "sample")
    assert never == [(genome, sample) for genome in "BC" for sample in found_by]
    assert "as far as they were assembled" in view.verdict


def test_a_run_with_overlapping_bins_is_marked(small, write):
    twice = table("contig bin", [("c1", "x"), ("c2", "x"), ("c1", "y")])
    small.ingest("d", write("twice.tsv", twice))
    assert "twice overlapping bins" in written(small).view("d").words


def test_assemblies_compete_under_their_own_names(page):
    view = page.view("assemblies")
    assert view.about["entries"] == ["k55/same", "k21/same"]
    assert {row["entry"] for row in view.rows("contingency")} == {"k21/same", "k55/same"}


def test_several_datasets_of_a_kind_open_on_their_overall_ranking(page, awkward):
    assert page.index[0]["dataset"] == "All plasmid datasets"
    assert "All genome datasets" not in {names["dataset"] for names in page.index}  # No run shared.
    view = page.view("All plasmid datasets")
    stored = "SELECT entry, score FROM overall_leaderboard WHERE kind = 'plasmid'"
    assert values(view.rows("leaderboard"), "entry", "score") == rows(awkward, stored)
    assert ("hollow", "plasmids", None) in values(
        view.rows("datasets-map"), "entry", "dataset", "score"
    )
    assert "hollow not in 1 dataset" in view.words


def test_chosen_samples_and_runs_are_all_that_the_page_holds(awkward):
    page = written(awkward, sample="i2", run="ex*")
    assert [names["dataset"] for names in page.index] == [
        "All plasmid datasets",
        "plasmids",
        "with-gaps",
    ]
    assert "sample i2" in page.view("plasmids").words
    for view in page.views():
        for figure in view.figures:
            assert {row.get("sample", "i2") for row in view.rows(figure)} == {"i2"}
            assert {row.get("entry") or "exact" for row in view.rows(figure)} == {"exact"}
    assert not re.search(r"\brough\b", page.everything())


def test_details_that_do_not_fit_are_cut_by_sample_then_by_run_and_say_so(awkward, monkeypatch):
    for limit, n_entries, said in [
        (60, 4, "the 1 hardest sample"),
        (12, 1, "1 best run in the hardest"),
    ]:
        monkeypatch.setattr(detail_limits, "ROWS_OF_VIEW", limit)
        view = written(awkward, dataset=pages.DATASET, scoring="default").view(pages.DATASET)
        found = view.listed("run", "Bins")
        assert len({row["sample"] for row in found}) == 1
        assert len({row["entry"] for row in found}) >= n_entries
        assert said in view.about["detailsNote"]


def test_the_sql_beside_a_figure_gives_its_rows_and_survives_a_shell(awkward, page):
    shown = {
        view.sql(name): view.rows(name)
        for view in page.views()
        for name in view.figures
        if view.sql(name)
    }
    assert len(shown) > 80
    with awkward.read() as session:
        for sql, carried in shown.items():
            assert not sql.startswith("-")
            assert not {*'"\\$`!'} & {*sql.replace(pages.QUOTES.replace("'", "''"), "")}
            found = session.records(sql)
            assert len(found) == len(carried)
            for name in found[0].keys() & carried[0].keys():
                if isinstance(found[0][name], int | float):
                    assert [r[name] for r in carried] == pytest.approx([r[name] for r in found])


def test_no_local_folder_is_named_and_every_input_has_its_hash(awkward, page):
    assert any(pages.SECRET in str(row["parameters"]) for row in records(awkward, "FROM runs"))
    everything = page.everything()
    assert pages.SECRET not in everything
    assert f"{awkward.path.parent}" not in everything
    assert "database=(path), k=0" in everything
    hashes = rows(awkward, "SELECT source_sha256 FROM runs WHERE status != 'failed'")
    assert all(sha256 in everything for (sha256,) in hashes)


def test_paths_leave_the_parameters_and_the_rest_stays(small):
    said = {
        "/home/Jo Doe/db": "(path)",
        r"C:\Users\Jo Doe": "(path)",
        "-i jo/in.fa --out=~/jo -k 4": "-i (path) --out=(path) -k 4",
        "-d '/home/Jo Doe/db' -v": "-d (path) -v",
        '-d "/home/Jo Doe/db" 5%': "-d (path) 5%",
        "~/Jo Doe": "(path)",
        "1/2": "1/2",
    }
    with small.write() as session:
        session.run(
            "UPDATE _store.binning SET parameters = map($names, $values)",
            names=[*"abcdefg"],
            values=[*said],
        )
    expected = ", ".join(f"{k}={v}" for k, v in zip("abcdefg", said.values(), strict=True))
    assert written(small).view("d").rows("versions")[0]["parameters"] == expected


def test_ranking_by_one_kinds_metric_leaves_the_other_kinds_ranked(awkward):
    page = written(awkward, dataset=["assemblies", "plasmids"], rank_by="rank_sum")
    assert "rank sum" in page.view("assemblies").verdict
    assert "Dissimilarity" in page.view("plasmids").verdict


@pytest.mark.parametrize(
    "choice", [{"sample": "gut-1"}, {"rank_by": "ari_bp"}, {"rank_by": "high_quality_mags"}]
)
def test_a_page_that_is_ranked_anew_tests_two_runs_as_diff_does(demo, choice):
    choice = {"dataset": "demo-gut", "scoring": "default", **choice}
    tests = written(demo, **choice).view("demo-gut").listed("pair", "")
    for shown in tests[:2]:
        expected = demo.diff(shown["other_entry"], shown["entry"], **choice).metrics.iloc[0]
        for name in ("difference", "difference_low", "difference_high", "p"):
            assert shown[name] == pytest.approx(expected[name], abs=1e-3)
    assert len(tests) > 2


def test_a_run_keeps_its_colour_whatever_else_is_on_the_page(awkward, page):
    alone = written(awkward, dataset="plasmids").view("plasmids").about["colours"]
    assert alone == page.view("plasmids").about["colours"]
    assert len({*alone}) == 2


def test_the_command_only_reads_and_imports_nothing_heavy(small):
    written(small)  # A user's first page fills the cache, and that takes Altair.
    small.path.chmod(0o444)
    before = small.path.read_bytes()
    program = """import sys; from binstore.cli import main
main(["report", "-o", "out.html", "--title", "A <title>"], standalone_mode=False)
print(*{"altair", "numpy", "pandas"} & {*sys.modules})"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "\n"
    assert "<h1>A &lt;title&gt;</h1>" in small.path.with_name("out.html").read_text()
    assert small.path.read_bytes() == before


def test_only_an_earlier_page_is_replaced(small, cli, write):
    for precious in (small.path, write("truth.tsv", "x"), write("mine.html", "<p>binstore</p>")):
        before = precious.read_bytes()
        assert "is not a page or chart" in cli("report", "-o", precious, status=1).stderr
        assert precious.read_bytes() == before
    page = write("empty.html", "")
    cli("report", "-o", page, "--title", "First")
    cli("report", "-o", page, "--title", "Second")
    assert "<h1>Second</h1>" in page.read_text()
    assert "no folder" in cli("report", "-o", "nowhere/page.html", status=1).stderr
    assert "Did you mean 'default'" in cli("report", "--scoring", "defualt", status=1).stderr
    assert "unknown sample" in cli("report", "--sample", "nothing", status=1).stderr


def test_own_sections_appear_in_each_view_for_which_they_have_rows(awkward, write):
    every = write(
        "every.sql", "-- All <runs>\n-- Counted.\nSELECT 1 / 0 AS n, 2::HUGEINT << 70 AS n;"
    )
    some = write(
        "some.sql", "\ufeffFROM runs SELECT run WHERE dataset = $dataset AND run = 'rough'"
    )
    page = written(awkward, dataset=["plasmids", "unranked"], sections=[every, some])
    for view in page.views():
        assert "All <runs> Counted." in view.words
        assert [*view.rows("every")[0].values()] == [None, str(2 << 70)]
        assert view.sql("every").startswith("SELECT")
    assert ["some" in view.figures for view in page.views()] == [True, False]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("bad.sql", "SELECT nothing FROM scores", r"bad.sql: Binder Error"),
        ("bad.sql", "SELEKT 1", r"bad.sql: Parser Error"),
        ("bad.sql", "DROP VIEW scores", r"bad.sql: a section must be one query"),
        ("bad.sql", "SELECT $run", r"bad.sql: there is no value for \$run"),
        ("bad.sql", "FROM read_text('bad.sql')", r"bad.sql: Permission Error"),
        ("mine/view.html", "\n{% if %}", r"view.html:2: TemplateSyntaxError"),
        ("mine/view.html", "\n\n{{ nothing.at_all }}", r"view.html:3: UndefinedError"),
    ],
)
def test_a_failed_report_names_the_cause_and_leaves_the_last_page(
    awkward, page, write, name, content, message
):
    last, path = write("page.html", page.text), write(name, content)
    option = {"sections": path} if path.suffix == ".sql" else {"templates": path.parent}
    with pytest.raises(BinstoreError, match=message):
        awkward.report(last, dataset="unranked", **option)
    assert last.read_text() == page.text
    assert not [*last.parent.glob(".*")]


def test_templates_can_be_extended_and_styles_added(awkward, write):
    write("mine/custom.css", "h1 > b {#x: red}")
    mine = '{% extends "binstore/page.html" %}{% block footer %}By {{ title }}{% endblock %}'
    folder = write("mine/page.html", mine).parent
    page = written(awkward, dataset="unranked", templates=folder, title="<us>")
    assert "By &lt;us&gt;" in page.text
    assert "h1 > b {#x: red}" in page.text


def test_a_template_that_has_no_effect_is_named(awkward, write, caplog):
    write("mine/page.html", '{% include "logo.html" %}')
    for name in ("logo.html", "sheet.html", "state.js", "custom.css", "README"):
        folder = write(f"mine/{name}", "").parent
    awkward.report(folder / "out.html", dataset="unranked", templates=folder.name)
    (said,) = caplog.messages
    assert "includes it: 'sheet.html', 'state.js'." in said


def test_a_database_without_runs_gives_a_page_that_says_so(small):
    small.remove("d", run="one")
    assert "has no runs yet" in words(written(small).text)


def test_the_chart_library_is_cached_and_needs_no_cache(tmp_path, monkeypatch, write):
    calls = []
    monkeypatch.setattr(subprocess, "check_output", lambda words: calls.append(words) or b"vega")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert (chart_library(), chart_library(), len(calls)) == ("vega", "vega", 1)
    monkeypatch.setenv("XDG_CACHE_HOME", str(write("a-file", "")))
    assert (chart_library(), len(calls)) == ("vega", 2)


def test_refining_is_judged_on_the_samples_that_were_refined(demo):
    query = """SELECT recovery_bp FROM scores WHERE sample = 'gut-1' AND scoring = 'default'
        AND run LIKE 'tetrabin%' AND (run = 'tetrabin' OR run LIKE '%-mad-%') ORDER BY run"""
    (before,), (after,) = rows(pages.refined(demo), query)
    first, *_ = Written(pages.refined_page(demo)).view("demo-gut").rows("refinement")
    assert (first["before"], first["after"]) == pytest.approx((before, after))


def test_a_copy_that_is_extra_is_not_also_drawn_in_place(db, write):
    header = "plasmid\tcontig\tcontig_len\n"
    truth = write("truth.tsv", header + "p\trepeat\t100\np\tc\t5000\n")
    run = write("r.tsv", header + "a\trepeat\t100\na\tc\t5000\nb\trepeat\t100\n")
    db.ingest("d", run, truth=truth)
    cells = values(db.chart("one-sample").datasets["rows"], "bin", "error", "size_bp")
    assert cells == [("a", "in place", 5100), ("b", "extra", 100)]
