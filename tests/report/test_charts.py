"""Charts on their own: as Altair objects, and as files."""

import random
from itertools import combinations
from xml.etree import ElementTree

import altair
import pytest

from binstore import BinstoreError
from binstore.report.charts import labels
from binstore.report.standalone import CHARTS
from tests.support import pages
from tests.support.basics import records

ELSEWHERE = {"estimated": "a-real-one", "agreement": "plasmids", "parameters": pages.DATASET}
DEMO_ONLY = {"completeness-by-coverage", "completeness-by-group", "histogram", "time", "memory"}


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    return pages.awkward(tmp_path_factory)


def svg_texts(path):
    return [element.text for element in ElementTree.parse(path).iter() if element.text]


@pytest.mark.parametrize("name", CHARTS)
def test_every_chart_is_a_valid_altair_chart_with_its_data(name, awkward, demo):
    dataset = {"genome": pages.DATASET, "plasmid": "plasmids", "taxon": "taxa"}[
        CHARTS[name].kinds[0]
    ]
    if name in DEMO_ONLY:
        chart = pages.refined(demo).chart(name, dataset="demo-gut")
    else:
        chart = awkward.chart(name, dataset=ELSEWHERE.get(name, dataset))
    assert isinstance(chart, altair.TopLevelMixin)
    assert chart.to_dict(validate=False)["datasets"]["rows"]


def test_a_chart_holds_the_numbers_of_the_views_and_can_be_changed(awkward):
    chart = awkward.chart("ari-binned", dataset=pages.DATASET, scoring="long")
    spec = chart.properties(title="Mine", width=300).to_dict()
    expected = "SELECT run, binned_bp, ari_bp FROM leaderboard WHERE scoring = 'long'"
    assert spec["datasets"]["rows"] == records(awkward, expected)
    assert (spec["title"], spec["width"]) == ("Mine", 300)


def test_a_chart_of_one_run_or_rank_shows_the_chosen_one(awkward):
    cells = awkward.chart("contingency", run=pages.FIELD, sample="s1").datasets["rows"]
    assert {(cell["run"], cell["sample"]) for cell in cells} == {(pages.FIELD, "s1")}
    assert sum(cell["shared_bp"] for cell in cells) == 15_500
    for rank, taxon in [(None, "Escherichia coli"), ("genus", "Escherichia")]:
        assert awkward.chart("taxa-map", rank=rank).datasets["rows"][0]["taxon"] == taxon


def test_charts_are_written_as_svg_png_and_pdf_and_replace_only_charts(
    awkward, cli, tmp_path, write
):
    for name, start in [("c.svg", b"<svg"), ("c.PNG", b"\x89PNG"), ("c.pdf", b"%PDF")]:
        for _ in range(2):
            cli("chart", "recovered", "--db", awkward.path, "-o", name)
        assert (tmp_path / name).read_bytes().startswith(start)
    assert {pages.SCRIPT, pages.FIELD, pages.FORMULA} <= {*svg_texts("c.svg")}
    mine = write("mine.svg", "<svg/>")
    cli("chart", "recovered", "--db", awkward.path, "-o", mine, status=1)
    assert mine.read_text() == "<svg/>"


def test_an_exported_chart_marks_what_is_unproven(awkward):
    totals = [
        text for text in svg_texts(awkward.save_chart("errors-by-run", "c.svg")) if "≤" in text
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
        ("bins", {"run": "nobody"}, "unknown run"),
    ],
)
def test_a_chart_that_cannot_be_drawn_says_why(awkward, name, choice, message):
    with pytest.raises(BinstoreError, match=message):
        awkward.chart(name, **choice)


def test_the_command_lists_the_charts_without_a_database(cli):
    listed = [line.split()[0] for line in cli("chart").stdout.splitlines()[2:]]
    assert listed == [*CHARTS]


def test_names_beside_points_never_overlap():
    rng = random.Random(1)
    points = [
        ("n" * rng.randint(1, 30), rng.uniform(0, 300), rng.uniform(0, 200)) for _ in range(40)
    ]
    spots = labels.place(points, 300, 200, labels.SIDES + labels.CORNERS)
    boxes = [labels.box(*point, spot) for point, spot in zip(points, spots, strict=True) if spot]
    assert 10 < len(boxes) < 40
    assert not any(a.meets(b) for a, b in combinations(boxes, 2))
