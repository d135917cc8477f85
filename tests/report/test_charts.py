"""Charts on their own: as Altair objects, and as files."""

import inspect
import json
import random
from itertools import combinations
from xml.etree import ElementTree

import altair
import pytest

from binstore import BinstoreError
from binstore.report import labels
from binstore.report.contents import LISTINGS, OVERALL_SECTIONS, SECTIONS
from binstore.report.drawings import draw, specification
from binstore.report.standalone import CHARTS, catalogue
from tests.support import pages
from tests.support.basics import records


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    return pages.awkward(tmp_path_factory)


def svg_texts(path):
    return [element.text for element in ElementTree.parse(path).iter() if element.text]


def test_every_chart_is_valid_vega_lite():
    figures = [f for section in [*SECTIONS, *OVERALL_SECTIONS] for f in section.figures]
    drawings = {f.chart.function: f.chart for f in [*figures, *LISTINGS] if f.chart}
    assert len(drawings) > 20
    for drawing in drawings.values():
        altair.LayerChart.validate(json.loads(specification(drawing.ranked_by("recovery_bp"))))


def test_a_chart_is_built_once_and_takes_nothing_from_the_users_theme(tmp_path, monkeypatch):
    drawing, built = draw("taxa.assignments"), specification.__wrapped__
    usual = specification(drawing)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with altair.theme.enable("dark"):
        assert built(drawing) == usual
    monkeypatch.delattr("binstore.report.charts.taxa.assignments")
    assert built(drawing) == usual


def test_a_chart_holds_the_numbers_of_the_views_and_can_be_changed(awkward):
    chart = awkward.chart("ari-binned", dataset="assemblies")
    spec = chart.properties(title="Mine", width=300).to_dict()
    expected = "SELECT entry, binned_bp, ari_bp FROM leaderboard WHERE dataset = 'assemblies'"
    assert spec["datasets"]["rows"] == records(awkward, expected)
    assert (spec["title"], spec["width"]) == ("Mine", 300)


def test_a_chart_of_one_run_or_rank_shows_the_chosen_one(awkward):
    cells = awkward.chart("contingency", dataset=pages.DATASET, run=pages.FIELD, sample="s1")
    cells = cells.datasets["rows"]
    assert {(cell["entry"], cell["sample"]) for cell in cells} == {(pages.FIELD, "s1")}
    assert sum(cell["shared_bp"] for cell in cells) == 15_500
    for rank, taxon in [(None, "Escherichia coli"), ("genus", "Escherichia")]:
        assert awkward.chart("taxa-map", rank=rank).datasets["rows"][0]["taxon"] == taxon


def test_whatever_a_chart_shows_one_of_can_be_chosen(demo):
    picks = {pick for _, _, listed, _ in catalogue() for pick in listed.split(", ") if pick}
    assert picks <= inspect.signature(demo.chart).parameters.keys()
    taxa = demo.chart("mag-taxa", dataset="demo-mags", rank="genus").datasets["rows"]
    assert {row["level"] for row in taxa} == {"genus"}


def test_charts_are_written_as_svg_png_and_pdf_and_replace_only_charts(
    awkward, cli, tmp_path, write
):
    for name, start in [("c.svg", b"<svg"), ("c.PNG", b"\x89PNG"), ("c.pdf", b"%PDF")]:
        for _ in range(2):
            cli("chart", "recovered", "--db", awkward.path, "--dataset", pages.DATASET, "-o", name)
        assert (tmp_path / name).read_bytes().startswith(start)
    assert {pages.SCRIPT, pages.FIELD, pages.FORMULA} <= {*svg_texts("c.svg")}
    mine = write("mine.svg", "<svg/>")
    cli(
        "chart", "recovered", "--db", awkward.path, "--dataset", pages.DATASET, "-o", mine, status=1
    )
    assert mine.read_text() == "<svg/>"


def test_an_exported_chart_marks_what_is_unproven(awkward):
    totals = [
        text
        for text in svg_texts(awkward.save_chart("errors-by-run", "c.svg", dataset="plasmids"))
        if "≤" in text
    ]
    assert len(totals) == 1


@pytest.mark.parametrize(
    ("name", "choice", "message"),
    [
        ("contingincy", {}, "Did you mean 'contingency'"),
        ("agreement", {}, "suits several datasets"),
        ("histogram", {"dataset": "plasmids"}, "no data for the chart"),
        ("recovered", {"dataset": "plasmids"}, "no data for the chart"),
        ("recovered", {"sample": "s1"}, "does not show one sample"),
        ("bins", {"dataset": "assemblies", "run": "nobody"}, "unknown run"),
    ],
)
def test_a_chart_that_cannot_be_drawn_says_why(awkward, name, choice, message):
    with pytest.raises(BinstoreError, match=message):
        awkward.chart(name, **choice)


def test_the_command_lists_the_charts_without_a_database(cli):
    listed = [line.split()[0] for line in cli("chart").stdout.splitlines()[2:]]
    assert listed == [*CHARTS]


def test_no_name_covers_another_or_stands_nearer_to_another_point_without_a_line():
    rng = random.Random(1)
    names = ["n" * rng.randint(1, 30) for _ in range(40)]
    points = [(rng.uniform(0, 300), rng.uniform(0, 200)) for _ in names]
    points[1] = (points[0][0] + 1, points[0][1] + 1)
    spots = labels.place(names, points, (300, 200))
    placed = [
        (labels.box(labels.text_width(name), point, spot.dx, spot.dy), point, spot)
        for name, point, spot in zip(names, points, spots, strict=True)
        if spot
    ]
    assert 10 < len(placed) < 40
    assert not any(a.meets(b) for (a, *_), (b, *_) in combinations(placed, 2))
    for box, point, spot in placed:
        if point in points[:2]:
            assert spot.has_leader
        assert spot.has_leader or min(points, key=box.distance) == point
