"""The docs against the code."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import binstore
from binstore.cli import main
from binstore.formats.catalog import BY_NAME
from docs.generate import generated
from tests.support.basics import ROOT, rows

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def test_the_generated_parts_are_current():
    for path, page in generated().items():
        assert path.read_text() == page, "run `make docs`"


def run_the_shell_blocks(page):
    script = "".join(blocks(ROOT / "docs" / page, "sh"))
    search_path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(
        ["sh", "-ec", script],
        env=os.environ | {"PATH": search_path},
        capture_output=True,
        text=True,
    )


def test_the_quick_start_runs(db):
    assert run_the_shell_blocks("quickstart.md").returncode == 0
    assert rows(db, "FROM datasets") == [("gut", "genome", 6, 6, 6)]
    assert "consensus" in Path("leaderboard.html").read_text()


def test_the_loop_ends_in_a_gate_that_stops_a_worse_binner(demo):
    shutil.copytree(demo.path.parent / "binstore-demo", "binstore-demo")
    done = run_the_shell_blocks("developing.md")
    assert (done.returncode, "is worse than" in done.stderr) == (3, True)
    assert "now mixed with" in done.stdout
    assert "| recovery\\_bp |" in Path("summary.md").read_text()


@pytest.fixture(scope="module")
def everything(demo, tmp_path_factory):
    """The demo, with a refined run and a taxon dataset as well."""
    db = binstore.connect(shutil.copy(demo.path, tmp_path_factory.mktemp("everything")))
    db.refine("demo-gut", "covclust", by="coverage", sample="gut-1")
    species = {"c1": "d__Bacteria;s__Vibrio cholerae", "c2": "d__Bacteria;s__Bacillus cereus"}
    truth = pd.DataFrame({"contig": [*species], "taxon": [*species.values()], "length": 500})
    runs = {"classifier": species | {"c2": "d__Bacteria;s__Bacillus subtilis"}}
    db.ingest("taxa", runs, truth=truth, kind="taxon")
    db.ingest("strains", {"binner": {"c1": 1, "c2": 1}}, truth=truth.assign(genome=["A", "B"]))
    db.score("species", dataset="strains", truth_rank="species")
    return db


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "sql")], ids=lambda p: p.name
)
def test_every_query_has_an_answer(everything, page):
    queries = [query for query in blocks(page, "sql") if not query.startswith("-- not run")]
    assert [query for query in queries if everything.sql(query).empty] == []


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda p: p.name
)
def test_the_python_examples_run_and_find_something(demo, page):
    shutil.copytree(demo.path.parent, ".", dirs_exist_ok=True)
    names = {}
    exec("".join(blocks(page, "python")), names)
    results = [value for value in names.values() if isinstance(value, pd.DataFrame | dict | list)]
    assert all(len(result) for result in results)
    assert len(results) > 1 or len([*Path().iterdir()]) > len([*demo.path.parent.iterdir()])


def test_every_option_in_an_example_exists():
    text = "".join(page.read_text() for page in PAGES).replace("\\\n", " ")
    examples = re.findall(r"(?:^|\$ |`)binstore ([a-z][\w-]*)([^\n`]*)", text, re.MULTILINE)
    assert len(examples) > 40
    for name, rest in examples:
        if "--" in rest:
            known = {
                option for param in main.get_command(None, name).params for option in param.opts
            }
            assert set(re.findall(r"(?<= )--[\w-]+", rest)) <= known | {"--help"}, (name, rest)


def test_every_format_is_documented():
    page = (ROOT / "docs/formats.md").read_text()
    assert [name for name in BY_NAME if f"`{name}`" not in page] == []


def test_links_lead_somewhere_and_every_page_is_listed():
    for page in PAGES:
        for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), (page.name, target)
    assert all(f"docs/{page.name}" in PAGES[0].read_text() for page in PAGES[1:])
