"""The page in headless Chromium, with the network off."""

import csv
import re
import shlex
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from binstore.report.standalone import CHARTS
from tests.support import pages
from tests.support.basics import records, rows
from tests.support.browsers import (
    BLANK_CHARTS,
    address,
    drawn,
    installed,
    opened,
    pdf_text,
    wait_for_charts,
)

BOARD = "figure.leaderboard"
MARKS = ".role-mark > path"
WIDE = "purity_bp,purity_seq,completeness_bp,completeness_seq,ari_bp,ari_seq,nmi_bp,nmi_seq"
PHONE = {"width": 375, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="module")
def browser():
    program = installed("chromium", "chromium-browser", "google-chrome")
    expect.set_options(timeout=20_000)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program) as one,
    ):
        yield one


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    return pages.awkward(tmp_path_factory)


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return pages.awkward_page(tmp_path_factory)


@pytest.fixture
def tab(browser, file, request):
    """The dataset with awkward names. It has only the charts that ``with_charts`` asks for."""
    charts = getattr(request, "param", [])
    with opened(browser, address(file, dataset=pages.DATASET), charts) as tab:
        yield tab


def with_charts(*names):
    return pytest.mark.parametrize("tab", [names], indirect=True, ids=["charts"])


def runs_in_order(tab):
    return tab.locator(f"{BOARD} tbody tr:visible .run a").all_text_contents()


def downloaded(figure, button):
    with figure.page.expect_download() as download:
        figure.get_by_role("button", name=button, exact=True).click()
    return download.value.suggested_filename, download.value.path().read_text()


def in_address(tab):
    return {key: value for key, (value, *_) in parse_qs(urlsplit(tab.url).fragment).items()}


def details(tab, title):
    """Wait for the details to have a title, and return them."""
    expect(tab.locator("dialog[open] h2")).to_have_text(title)
    return tab.locator("dialog")


def listed(dialog, title):
    table = dialog.locator("figure").filter(has=dialog.page.get_by_role("heading", name=title))
    return [*csv.DictReader(downloaded(table, "CSV")[1].splitlines())]


def test_every_chart_draws_marks(browser, file, demo):
    names = set()
    for page, datasets in [
        (file, [pages.DATASET, "All plasmid datasets", "with-gaps", "taxa"]),
        (pages.refined_page(demo), ["demo-gut", "demo-mags", "demo-mock"]),
    ]:
        with opened(browser, address(page, dataset=datasets[0])) as tab:
            for dataset in datasets:
                tab.goto(address(page, dataset=dataset))
                expect(tab.locator(".facts strong")).to_have_text(dataset)
                wait_for_charts(tab)
                assert tab.evaluate(BLANK_CHARTS) == []
                figures = tab.locator("figure:has(.chart)").all()
                names |= {figure.get_attribute("data-figure") for figure in figures}
    assert CHARTS.keys() - names <= {"classified-taxa"}


@with_charts("recovered", "contingency")
def test_labels_stay_text_and_tooltips_speak_the_tables_words(tab):
    assert tab.title() == tab.locator("h1").text_content() == pages.SCRIPT
    assert sorted(runs_in_order(tab)) == sorted(pages.LABELS)
    figure = drawn(tab, "recovered")
    axis = {
        text.rstrip("\N{ZERO WIDTH SPACE}") for text in figure.locator("text").all_text_contents()
    }
    assert {pages.SCRIPT, pages.FIELD, pages.FORMULA, pages.BUILT_IN} <= axis
    wait_for_charts(tab)
    figure.locator(MARKS).first.hover()
    assert tab.locator(".tooltip dt").all_text_contents() == [
        "Run",
        "High quality",
        "Medium quality",
    ]
    assert tab.locator(".tooltip dd").first.text_content() in pages.LABELS
    name, image = downloaded(drawn(tab, "contingency"), "SVG")
    assert re.fullmatch(r"-i-odd-i-co_default_.+_.+_contingency\.svg", name)
    assert "&lt;/script&gt;" in image
    assert "file:" not in image
    tab.locator(".verdict").get_by_role("link", name=pages.SCRIPT).click()
    details(tab, pages.SCRIPT)
    assert tab.locator("b:text-is('x'), i:text-is('odd')").count() == 0


def test_the_leaderboard_and_its_csv_follow_the_keyboard_and_survive_a_reload(tab, file, awkward):
    query = f"FROM leaderboard WHERE dataset = '{pages.DATASET}' AND scoring = 'long'"
    board = tab.locator(BOARD)
    board.locator("summary").press("Enter")
    tab.keyboard.press("Tab")
    tab.keyboard.type("nmi contigs")
    for key in ("ArrowDown", "Space", "Escape"):
        tab.keyboard.press(key)
    expect(board.locator("summary")).to_be_focused()
    board.locator("th[data-column=purity_bp] button").press("Enter")
    board.get_by_label("Filter runs").fill("T2")
    tab.get_by_label("Scoring").select_option("long")
    tab.reload()

    expected = records(awkward, f"{query} AND tool = 't2' ORDER BY purity_bp DESC, rank, entry")
    expect(board.locator("tbody tr:visible .run a")).to_have_text([r["entry"] for r in expected])
    expect(board.locator(".status")).to_contain_text("Purity (bp): Of all that is binned")
    for name in ("score", "nmi_seq"):
        place = board.locator(f"th[data-column={name}]").evaluate("th => th.cellIndex + 1")
        cells = board.locator(f"tbody tr > :nth-child({place}):visible").all_inner_texts()
        assert [cell.strip() for cell in cells] == [f"{row[name]:.3f}" for row in expected]
    name, text = downloaded(board, "CSV")
    table = [*csv.DictReader(text.splitlines())]
    assert name == "-i-odd-i-co_long_leaderboard.csv"
    assert [float(row["nmi_seq"]) for row in table] == [row["nmi_seq"] for row in expected]
    assert "nmi_bp" not in table[0]

    hint = "status => getComputedStyle(status, '::before').content"
    tab.goto(address(file, dataset=pages.DATASET, **{"leaderboard.columns": WIDE}))
    expect(board.locator(".status")).to_be_empty()
    expect(board).to_have_class(re.compile("scrolls"))
    assert "Scroll the table sideways" in board.locator(".status").evaluate(hint)

    board.get_by_label("Filter runs").fill("=1")
    assert [row["entry"] for row in csv.DictReader(downloaded(board, "CSV")[1].splitlines())] == [
        "'=1+1"
    ]
    board.get_by_label("Filter runs").fill("nobody")
    expect(board.locator(".status")).to_have_text("No run matches “nobody”.")


@with_charts("bins", "ari-binned")
def test_highlights_and_picks_are_in_the_address_and_back_undoes_them(tab):
    menu = tab.locator("[data-figure=bins] select")
    tab.locator(BOARD).get_by_role("button", name=pages.QUOTES).press("Space")
    expect(menu).to_have_value(pages.QUOTES)
    menu.select_option(pages.FIELD)
    tab.get_by_label("Scoring").select_option("long")
    expect(tab.locator(".facts")).to_contain_text("scoring long")
    tab.reload()
    expect(menu).to_have_value(pages.FIELD)
    expect(tab.locator(f"{BOARD} .chosen .run a")).to_have_text([pages.QUOTES])
    points = drawn(tab, "ari-binned").locator(f".mark-symbol{MARKS}")
    assert sorted(point.get_attribute("opacity") for point in points.all()) == ["0.15"] * 5 + ["1"]

    link = tab.get_by_role("link", name="Provenance").get_attribute("href")
    tab.get_by_role("link", name="Clear").click()
    expect(tab.locator(".chosen")).to_have_count(0)
    tab.go_back()
    tab.go_back()
    expect(tab.locator(".facts")).not_to_contain_text("scoring long")
    expect(tab.locator(f"{BOARD} .chosen")).to_have_count(1)

    other = tab.context.new_page()
    other.goto(link)
    expect(other.locator(".facts")).to_contain_text([re.compile("odd.*scoring long", re.S)])
    expect(other.locator("#provenance h2")).to_be_in_viewport()


def test_a_genome_leads_to_its_bins_and_a_bin_to_its_genomes(tab, awkward):
    chosen = f"dataset = '{pages.DATASET}' AND scoring = 'default' AND sample = 's1'"
    tab.get_by_role("search").get_by_role("searchbox").fill("no such thing")
    expect(tab.locator(".results")).to_contain_text("Nothing in this view")
    tab.get_by_role("search").get_by_role("searchbox").fill("script s1")
    tab.locator(".results .kind:text-is('genome') + a").click()
    dialog = details(tab, pages.SCRIPT)
    stored = f"SELECT entry, round(recovery, 3) FROM genomes WHERE {chosen} AND genome LIKE '<%'"
    shown = {
        (row["entry"].lstrip("'"), float(row["recovery"])) for row in listed(dialog, "How each")
    }
    assert shown == {*rows(awkward, stored)}

    holder = dialog.locator("figure").last.locator("tr").filter(has_text=pages.QUOTES).first
    name = holder.get_by_role("link").nth(1).text_content()
    holder.get_by_role("link").nth(1).click()
    expect(dialog.locator(".kind")).to_have_text("bin")
    tab.reload()
    stored = f"""SELECT shared_bp FROM contingency
        WHERE {chosen} AND entry LIKE 'it%' AND bin = '{name}' ORDER BY ALL DESC"""
    mixed = listed(details(tab, name), "The genomes in it")
    assert [(int(row["shared_bp"]),) for row in mixed] == rows(awkward, stored)
    assert sum(float(row["share_of_bin"]) for row in mixed) == pytest.approx(1)
    tab.go_back()
    expect(dialog.locator(".kind")).to_have_text("genome")
    tab.keyboard.press("Escape")
    expect(dialog).to_be_hidden()
    assert "details" not in in_address(tab)


@with_charts("agreement")
def test_two_runs_are_compared_from_the_agreement_without_moving_the_page(tab, awkward):
    wait_for_charts(tab)
    cell = drawn(tab, "agreement").locator(f".mark-rect{MARKS}").first
    cell.scroll_into_view_if_needed()
    before = cell.bounding_box()
    cell.click(force=True)  # Its number lies over it.
    expect(tab.locator("dialog[open] .kind")).to_have_text("Two runs")
    tab.get_by_role("button", name="Close").click()
    assert cell.bounding_box() == before

    for run in (pages.SCRIPT, pages.FORMULA):
        tab.get_by_role("group", name="Highlight runs").get_by_title(run, exact=True).click()
    tab.get_by_role("link", name="Compare").click()
    dialog = details(tab, f"{pages.SCRIPT} against {pages.FORMULA}")
    ((difference,),) = rows(
        awkward,
        f"""SELECT difference FROM run_differences WHERE scoring = 'default'
        AND new_entry = '{pages.SCRIPT}' AND old_entry = '{pages.FORMULA}'""",
    )
    expect(dialog.locator(".summary dd").first).to_have_text(f"{difference:+.3f}".rstrip("0"))
    reasons = {row["genome"]: row["reason"] for row in listed(dialog, "Genomes gained and lost")}
    assert reasons == {pages.SCRIPT: "mixed in =1+1", "B": "mixed in =1+1"}


def test_an_isolate_opens_from_its_bar_cell_and_name(browser, file):
    url = address(file, dataset="with-gaps", run="rough")
    with opened(browser, url, ["errors-by-sample", "samples-map"]) as tab:
        wait_for_charts(tab)
        bars, cells = drawn(tab, "errors-by-sample"), drawn(tab, "samples-map")
        assert {*"\N{MULTIPLICATION SIGN}?\N{WHITE CIRCLE}"} <= {
            *cells.locator("svg").text_content()
        }
        assert "\N{MULTIPLICATION SIGN}" in bars.locator("svg").text_content()
        for target in (
            bars.locator(f".mark-rect{MARKS}:not([d*='v0h'])").first,
            cells.locator(f".mark-rect{MARKS}").last,
            cells.locator(".role-axis-label text").get_by_text("i2"),
        ):
            target.click(force=True)
            dialog = details(tab, "i2")
            expect(dialog.locator(".chart")).to_contain_text("(in no bin)")
            tab.go_back()
            expect(dialog).to_be_hidden()


def test_the_overall_ranking_leads_to_each_dataset(browser, file):
    with opened(browser, address(file)) as tab:
        names = drawn(tab, "datasets-map").locator(".role-axis-label text")
        names.get_by_text("with-gaps").click(force=True)
        expect(tab.locator(".facts strong")).to_have_text("with-gaps")


def test_an_unproven_number_is_marked_in_every_chart_that_shows_it(browser, file):
    with opened(browser, address(file, dataset="plasmids", run="rough")) as tab:
        wait_for_charts(tab)
        for figure in tab.locator("figure:has(.chart)").all():
            is_marked = bool({"≤", "~"} & {*figure.locator("svg").text_content()})
            is_of_matching = figure.get_attribute("data-figure") not in (
                "precision-recall",
                "other-rankings",
            )
            assert is_marked == is_of_matching


def test_a_taxon_dataset_keeps_its_rank_and_opens_a_taxon(browser, file):
    with opened(browser, address(file, dataset="taxa", scoring="gone", run="nobody"), []) as tab:
        expect(tab.locator(".facts")).to_contain_text("species level")
        tab.get_by_label("Taxonomic rank").select_option("genus")
        for dataset in ("plasmids", "taxa"):
            tab.get_by_label("Dataset").select_option(dataset)
            expect(tab.locator(".facts strong")).to_have_text(dataset)
        expect(tab.locator(".facts")).to_contain_text("genus level")
        tab.get_by_role("search").get_by_role("searchbox").fill("escher")
        tab.keyboard.press("Enter")
        runs = listed(details(tab, "Escherichia"), "How each run did")
        assert {row["entry"] for row in runs} == {"deep", "shallow"}


def test_a_copied_query_is_a_command_that_gives_the_figures_rows(browser, file, awkward, cli):
    url = address(file, dataset=pages.DATASET)
    with opened(browser, url, [], permissions=["clipboard-read", "clipboard-write"]) as tab:
        figure = tab.locator("[data-figure=versions]")
        for name in ("SQL", "Copy as a command"):
            figure.get_by_role("button", name=name).click()
        _, *words = shlex.split(tab.evaluate("navigator.clipboard.readText()"))
    output = cli(*words, "--db", awkward.path, "--format", "csv").stdout
    assert len(output.splitlines()) == 1 + len(pages.LABELS)


def test_on_a_phone_all_fits_has_a_name_and_answers_a_tap(browser, demo):
    with opened(browser, address(pages.refined_page(demo), dataset="demo-gut"), **PHONE) as tab:
        tab.get_by_role("button", name="Menu").tap()
        tab.get_by_role("group", name="Highlight runs").get_by_role("button").first.tap()
        tab.get_by_role("link", name="Clear").tap()
        tab.get_by_role("link", name="Samples").tap()
        expect(tab.locator("#samples h2")).to_be_in_viewport()
        wait_for_charts(tab)

        figure = drawn(tab, "contingency")
        labels = figure.locator(
            ".vega-embed .role-axis-label text[opacity='1']"
        ).all_text_contents()
        cells = csv.DictReader(downloaded(figure, "CSV")[1].splitlines())
        assert {cell["label"] for cell in cells} <= {*labels}
        names = figure.locator(".row-names > div")
        before = names.bounding_box()["x"]
        assert (
            figure.locator(".chart").evaluate("box => (box.scrollLeft = 999, box.scrollLeft)") > 0
        )
        assert names.bounding_box()["x"] == before

        figure.locator(f".vega-embed .mark-rect{MARKS}").last.tap(force=True)
        expect(tab.locator(".tooltip")).to_contain_text("Share of the bin")
        tab.get_by_role("link", name="Open the details").tap()
        expect(tab.locator("dialog[open] .kind")).to_have_text("bin")
        assert tab.locator("dialog").evaluate("box => box.scrollWidth") == 375
        tab.get_by_role("button", name="Close").tap()
        tab.locator(f"{BOARD} summary").tap()
        assert tab.evaluate("document.documentElement.scrollWidth") == 375
        assert tab.locator(f"{BOARD} .chooser > div").bounding_box()["x"] >= 0


def test_printing_at_once_gives_the_charts_and_no_hashes(browser, demo):
    with browser.new_context(offline=True) as context:
        tab = context.new_page()
        tab.goto(address(pages.refined_page(demo)))
        text = pdf_text(tab.pdf())
    assert "Genomes, most often recovered first" in text
    assert text.count("Memory (MiB)") == 2  # On the last chart, and in the provenance.
    assert not re.search("[0-9a-f]{20}", text)
