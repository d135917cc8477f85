"""What `binstore report` writes, and what it leaves alone."""

import html
import json
import re
import subprocess
import sys

import pytest

import binstore
from binstore import BinstoreError
from binstore.report.library import chart_library
from tests.support import pages
from tests.support.basics import records, rows


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    return pages.awkward(tmp_path_factory)


@pytest.fixture(scope="module")
def page(awkward, tmp_path_factory):
    return awkward.report(tmp_path_factory.mktemp("page") / "page.html").read_text()


def written(db, **options):
    return db.report("page.html", **options).read_text()


def article(page, dataset):
    articles = re.findall(r"<article.*?</article>", page, re.S)
    return next(text for text in articles if f"<strong>{html.escape(dataset)}</strong>" in text)


def figures(text):
    return re.findall(r'<figure[^>]* data-figure="([^"]+)"', text)


def words(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def verdict(text):
    return words(re.search(r'<dl class="verdict">.*?</dl>', text, re.S)[0])


def test_the_first_screen_says_which_run_how_sure_and_where_it_fails(cami2):
    page = written(cami2)
    assert "Best run CONCOCT-G2 F1 (bp) 0.573. It recovers 77 high-quality genomes." in verdict(
        page
    )
    assert "How sure A clear lead" in verdict(page)
    assert "Where it fails Mixed bins 49.8% of the bp" in verdict(page)
    assert len(page.encode()) < 3e6
    assert "Rank sum" in verdict(written(cami2, rank_by="rank_sum"))


def test_a_lead_that_a_test_cannot_confirm_is_not_called_clear(page):
    assert "Too close to call" in verdict(article(page, pages.DATASET))


def test_no_run_is_recommended_if_none_has_a_bin(small, write):
    small.ingest("d", {"one": write("empty.tsv", "contig\tbin\n")})
    assert "No run has a result" in written(small)


def test_a_section_without_data_is_absent(page):
    assert figures(article(page, "a-real-one")) == ["contents", "estimated", "agreement"]
    assert "has no truth" in article(page, "a-real-one")
    assert not {"time", "memory", "histogram", "refinement"} & {*figures(page)}
    assert ">Filtering<" not in page


def test_missing_and_failed_runs_are_told_apart(page):
    text = words(article(page, pages.DATASET))
    assert f"{pages.BUILT_IN} t2 1 failed" in text
    assert f"{pages.LONG} t2 1 missing" in text


def test_unproven_scores_are_marked_and_proven_ones_are_not(page):
    cells = re.findall(r"<b>(.*?)</b>", article(page, "plasmids"))
    assert cells[0] == "0.000"
    assert cells[1].startswith("≤0.")
    assert "Some scores are only upper bounds" in verdict(article(page, "plasmids"))


def test_the_sql_beside_a_figure_gives_its_data(awkward, page):
    shown = re.findall(r'data-rows="(data-\d+)".*?<pre[^>]*>(.*?)</pre>', page, re.S)
    assert len(shown) > 40
    with awkward.read() as session:
        for data_id, sql in dict(shown).items():
            found = session.records(html.unescape(sql))
            for column in json.loads(re.search(f'id="{data_id}">(.*?)</script>', page)[1]):
                if "texts" not in column:
                    assert column["values"] == pytest.approx([row[column["name"]] for row in found])
                assert len(column["values"]) == len(found)


def test_no_local_folder_is_named(awkward, page):
    assert any(pages.SECRET in str(row["parameters"]) for row in records(awkward, "FROM runs"))
    assert pages.SECRET not in page
    assert awkward.path.parent.name not in page
    assert "database=(path), k=0" in page


def test_paths_leave_the_parameters_and_the_rest_stays(small):
    said = {
        "/home/Jo Doe/db": "(path)",
        r"C:\Users\Jo Doe": "(path)",
        "-i jo/in.fa --out=~/jo -k 4": "-i (path) --out=(path) -k 4",
        "-d '/home/Jo Doe/db' -v": "-d (path) -v",
        "1/2": "1/2",
    }
    with small.write() as session:
        session.run(
            "UPDATE _store.binning SET parameters = map($names, $values)",
            names=[*"abcde"],
            values=[*said],
        )
    expected = ", ".join(f"{k}={v}" for k, v in zip("abcde", said.values(), strict=True))
    assert expected in written(small)


def test_ranking_by_one_kinds_metric_leaves_the_other_kinds_ranked(awkward):
    page = written(awkward, rank_by="nmi_seq")
    assert "NMI (contigs)" in verdict(article(page, pages.DATASET))
    assert "Dissimilarity" in verdict(article(page, "plasmids"))


def test_every_input_has_its_hash(awkward, page):
    hashes = rows(awkward, "SELECT source_sha256 FROM runs WHERE status != 'failed'")
    assert all(sha256 in page for (sha256,) in hashes)


def test_the_same_database_gives_the_same_bytes_with_any_number_of_threads(demo):
    pages = [written(binstore.connect(demo.path, threads=n)) for n in (1, 4)]
    assert pages[0] == pages[1]


def test_a_run_keeps_its_colour_whatever_else_is_on_the_page(awkward, page):
    def looks(text):
        return re.findall(r'class="glyph [^>]*>', article(text, "plasmids"))

    assert looks(written(awkward, dataset="plasmids")) == looks(page)
    assert len(set(looks(page))) == 2


def test_the_command_only_reads_and_imports_nothing_heavy(small):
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


def test_own_sections_appear_once_or_for_each_sheet(awkward, write):
    once = write(
        "once.sql", "-- All <runs>\n-- Counted.\nSELECT 1 / 0 AS n, 2::HUGEINT << 70, NULL;"
    )
    each = write(
        "each.sql", "\ufeffFROM runs SELECT run WHERE dataset = $dataset AND run = 'rough'"
    )
    page = written(awkward, sections=[once, each])
    assert figures(page).count("once") == 1
    assert "All <runs> Counted." in words(page[page.index('id="own-0"') :])
    assert str(2 << 70) in page
    assert figures(page).count("each") == 1
    assert "each" in figures(article(page, "plasmids"))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("bad.sql", "SELECT nothing FROM scores", r"bad.sql: Binder Error"),
        ("bad.sql", "SELEKT 1", r"bad.sql: Parser Error"),
        ("bad.sql", "DROP VIEW scores", r"bad.sql: a section must be one query"),
        ("bad.sql", "SELECT $run", r"bad.sql: there is no value for \$run"),
        ("bad.sql", "FROM read_text('bad.sql')", r"bad.sql: Permission Error"),
        ("mine/sheet.html", "\n{% if %}", r"sheet.html:2: TemplateSyntaxError"),
        ("mine/sheet.html", "\n\n{{ nothing.at_all }}", r"sheet.html:3: UndefinedError"),
    ],
)
def test_a_failed_report_names_the_cause_and_leaves_the_last_page(
    awkward, page, write, name, content, message
):
    last, path = write("page.html", page), write(name, content)
    option = {"sections": path} if path.suffix == ".sql" else {"templates": path.parent}
    with pytest.raises(BinstoreError, match=message):
        awkward.report(last, dataset="a-real-one", **option)
    assert last.read_text() == page
    assert not [*last.parent.glob(".*")]


def test_templates_can_be_extended_and_styles_added(awkward, write):
    write("mine/custom.css", "h1 > b {#x: red}")
    mine = '{% extends "binstore/page.html" %}{% block footer %}By {{ title }}{% endblock %}'
    folder = write("mine/page.html", mine).parent
    page = written(awkward, dataset="a-real-one", templates=folder, title="<us>")
    assert "By &lt;us&gt;" in page
    assert "h1 > b {#x: red}" in page


def test_a_database_without_runs_gives_a_page_that_says_so(small):
    small.remove("d", run="one")
    assert "has no runs yet" in written(small)


def test_the_chart_library_is_cached_and_needs_no_cache(tmp_path, monkeypatch, write):
    calls = []
    monkeypatch.setattr(subprocess, "check_output", lambda words: calls.append(words) or b"vega")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert (chart_library(), chart_library(), len(calls)) == ("vega", "vega", 1)
    monkeypatch.setenv("XDG_CACHE_HOME", str(write("a-file", "")))
    assert (chart_library(), len(calls)) == ("vega", 2)


def test_refining_is_judged_on_the_samples_that_were_refined(demo):
    db = pages.refined(demo)
    query = """SELECT sample_f1_bp FROM scores WHERE sample = 'gut-1' AND scoring = 'default'
        AND run LIKE 'tetrabin%' AND (run = 'tetrabin' OR run LIKE '%-mad-%') ORDER BY run"""
    (before,), (after,) = rows(db, query)
    assert f"F1 (bp) {before:.3f} {after:.3f}" in words(written(db, dataset="demo-gut"))


def test_means_that_leave_out_gaps_say_so(page):
    assert "this leaves out failed or missing samples of" in words(article(page, pages.DATASET))
    assert "this leaves out" not in words(article(page, "plasmids"))


def test_taxa_have_definitions_of_their_own(page):
    assert "assigned to its true taxon" in article(page, "taxa")
    assert "lead-genome" not in article(page, "taxa")


def test_a_copy_that_is_extra_is_not_also_drawn_in_place(db, write):
    header = "plasmid\tcontig\tcontig_len\n"
    truth = write("truth.tsv", header + "p\trepeat\t100\np\tc\t5000\n")
    db.ingest(
        "d", write("r.tsv", header + "a\trepeat\t100\na\tc\t5000\nb\trepeat\t100\n"), truth=truth
    )
    cells = [(c["bin"], c["error"], c["size_bp"]) for c in db.chart("one-sample").datasets["rows"]]
    assert cells == [("a", "in place", 5100), ("b", "extra", 100)]
