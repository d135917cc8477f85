"""The page in headless Chromium, with the network off."""

import csv
import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from binstore.report.standalone import CHARTS
from tests.support import pages
from tests.support.basics import records

SHOWN = "article:not([hidden])"
BOARD = f"{SHOWN} .leaderboard"
NAMES = ("chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, NAMES)), None)
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no Chromium on the PATH")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program) as one,
    ):
        yield one


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    return pages.awkward(tmp_path_factory)


@pytest.fixture(scope="module")
def file(awkward, tmp_path_factory):
    return awkward.report(tmp_path_factory.mktemp("page") / "page.html", title=pages.SCRIPT)


@contextmanager
def opened(browser, file, address="", width=1280):
    """Open a page, and demand that it neither complains nor asks for anything."""
    with browser.new_context(offline=True, viewport={"width": width, "height": 900}) as context:
        tab, complaints = context.new_page(), []
        tab.on("console", lambda message: complaints.append(message.text))
        tab.on("pageerror", lambda error: complaints.append(str(error)))
        tab.on("request", lambda sent: sent.url.startswith("http") and complaints.append(sent.url))
        tab.goto(file.as_uri() + address)
        yield tab
        assert complaints == []


@pytest.fixture
def tab(browser, file):
    with opened(browser, file) as tab:
        yield tab


def wait_for_charts(tab):
    tab.wait_for_selector("body[aria-busy=false]", timeout=120_000)


def charts_with_marks(tab):
    """Visit each dataset, and demand a visible mark in each of its charts."""
    names = set()
    for dataset in tab.locator(".tabs button").all():
        dataset.click()
        wait_for_charts(tab)
        marks = tab.locator(f"{SHOWN} figure:has(.chart)").evaluate_all(
            """figures => figures.map(figure => [
                figure.dataset.figure,
                [...figure.querySelectorAll('.role-mark > path')].some(p => p.getBBox().width),
            ])"""
        )
        assert [name for name, has_marks in marks if not has_marks] == []
        assert "NaN" not in tab.locator(SHOWN).inner_html()
        names |= dict(marks).keys()
    return names


def runs_in_order(tab):
    return tab.locator(f"{BOARD} tbody tr:visible .run").all_text_contents()


def downloaded(tab, figure, button):
    with tab.expect_download() as download:
        tab.locator(f"{SHOWN} [data-figure={figure}]").get_by_role("button", name=button).click()
    return download.value.path().read_text()


def test_every_chart_draws_marks(browser, tab, demo):
    with opened(browser, pages.refined(demo).report("demo.html").resolve()) as other:
        assert charts_with_marks(tab) | charts_with_marks(other) == CHARTS.keys()


def test_labels_stay_text_on_the_page_and_in_downloads(tab):
    wait_for_charts(tab)
    assert tab.title() == tab.locator("h1").text_content() == pages.SCRIPT
    assert sorted(runs_in_order(tab)) == sorted(pages.LABELS)
    assert tab.locator("b:text-is('x'), i:text-is('odd')").count() == 0
    axis = tab.locator(f"{SHOWN} [data-figure=recovered] text").all_text_contents()
    assert {pages.SCRIPT, pages.FIELD, pages.FORMULA, pages.BUILT_IN} <= {*axis}

    tab.locator(f"{SHOWN} [data-figure=recovered] .role-mark > path").first.hover()
    assert tab.locator("#vg-tooltip-element .value").first.text_content() in pages.LABELS
    table = csv.DictReader(downloaded(tab, "leaderboard", "CSV").splitlines())
    assert {row["run"] for row in table} == {*pages.LABELS, "'=1+1"} - {"=1+1"}
    image = downloaded(tab, "contingency", "SVG")
    assert "&lt;/script&gt;" in image
    assert "file:" not in image


def test_the_numbers_are_those_of_the_view(tab, awkward):
    board = records(awkward, "FROM leaderboard WHERE kind = 'genome' AND scoring = 'default'")
    tab.locator(f"{BOARD} summary").click()
    tab.locator(BOARD).get_by_label("NMI (contigs)").check()
    tab.keyboard.press("Escape")
    for name in ("score", "purity_bp", "nmi_seq"):
        place = tab.locator(f"{BOARD} th[data-column={name}]").evaluate("th => th.cellIndex + 1")
        cells = tab.locator(f"{BOARD} tbody tr > :nth-child({place}):visible").all_inner_texts()
        assert [cell.strip() for cell in cells] == [f"{row[name]:.3f}" for row in board]
    table = csv.DictReader(downloaded(tab, "leaderboard", "CSV").splitlines())
    assert [float(row["ari_bp"]) for row in table] == [row["ari_bp"] for row in board]


def test_the_leaderboard_sorts_by_keyboard_and_filters(tab, awkward):
    query = "FROM leaderboard WHERE kind = 'genome' AND scoring = 'default' ORDER BY purity_bp"
    heading = tab.locator(f"{BOARD} th[data-column=purity_bp] button")
    for direction in ("DESC", "ASC"):
        heading.press("Enter")
        expected = records(awkward, f"{query} {direction}, rank, run")
        assert runs_in_order(tab) == [row["run"] for row in expected]
    expect(tab.locator(f"{BOARD} .sorted-by")).to_contain_text("over the bins' total")
    tab.locator(BOARD).get_by_label("Filter runs").fill("A.B[")
    assert runs_in_order(tab) == [pages.FIELD]


def test_chosen_runs_stand_out_everywhere_and_the_address_keeps_them(tab):
    def assert_chosen():
        wait_for_charts(tab)
        assert tab.locator(f"{BOARD} .chosen .run").all_text_contents() == [pages.QUOTES]
        points = tab.locator(f"{SHOWN} [data-figure=ari-binned] .mark-symbol.role-mark > path")
        opacities = points.evaluate_all("points => points.map(p => p.getAttribute('opacity'))")
        assert sorted(opacities) == ["0.15"] * 5 + ["1"]
        expect(tab.locator(f"{SHOWN} [data-figure=bins] select")).to_have_value(pages.QUOTES)

    tab.locator(".switches").get_by_label("Scoring").select_option("long")
    wait_for_charts(tab)
    tab.locator(BOARD).get_by_role("button", name=pages.QUOTES).press("Space")
    assert_chosen()
    tab.get_by_role("link", name="Provenance").click()
    tab.reload()
    assert_chosen()
    expect(tab.locator(f"{SHOWN} .facts")).to_contain_text("scoring long")
    tab.get_by_role("button", name="Clear").click()
    assert "run=" not in tab.url


def test_an_unproven_number_is_marked_in_every_chart_that_shows_it(browser, file):
    with opened(browser, file, "#dataset=plasmids") as tab:
        tab.locator(BOARD).get_by_role("button", name="rough").click()
        wait_for_charts(tab)
        for figure in tab.locator(f"{SHOWN} figure:has(.chart)").all():
            is_marked = bool({"≤", "~"} & {*figure.locator("svg").text_content()})
            assert is_marked == (figure.get_attribute("data-figure") != "precision-recall")


def test_a_taxon_dataset_opens_on_species_and_offers_the_other_ranks(browser, file):
    with opened(browser, file, "#dataset=taxa&scoring=gone&run=nobody") as tab:
        expect(tab.locator(f"{SHOWN} .facts")).to_contain_text("species level")
        tab.get_by_label("Taxonomic rank").select_option("genus")
        expect(tab.locator(f"{SHOWN} .facts")).to_contain_text("genus level")


def test_nothing_is_wider_than_a_phone(browser, file):
    with opened(browser, file, width=360) as tab:
        wait_for_charts(tab)
        tab.locator(f"{BOARD} summary").click()
        assert tab.evaluate("document.documentElement.scrollWidth") == 360
        assert tab.locator(f"{BOARD} .chooser > div").bounding_box()["x"] >= 0
