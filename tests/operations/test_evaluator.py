import duckdb
import pandas as pd
import pytest

from binstore import BinstoreError
from tests.support.basics import RUN, records
from tests.support.overlaps import N_SAMPLES, ingested, simulate


def stored(db, where):
    (row,) = records(db, f"FROM scores WHERE {where}")
    return row


def assert_same(found, row):
    assert len(found) > 10
    assert found == pytest.approx({name: row[name] for name in found}, abs=1e-12)


def test_labels_in_every_form_score_as_their_file_does(small, write):
    labels = {"c1": 7, "c2 flag=1": 7, "c3": 10, "c4": 10, "c5": -1, "c6": None, "c9": 7}
    small.ingest("d", write("two.tsv", RUN.replace("c5\ty", "c9\tx")))
    evaluate, row = small.evaluator("d"), stored(small, "run = 'two'")
    series = pd.Series(labels)
    bare = pd.DataFrame(labels.items())
    for form in (labels, series, series.to_frame("Cluster"), bare, bare[[1, 0]].dropna()):
        assert_same(evaluate(form), row)
    assert (evaluate({})["recovery_bp"], evaluate({})["purity_bp"]) == (0, None)


def test_overlaps_and_scorings_count_as_they_do_in_the_database(tmp_path):
    db = ingested(tmp_path)
    db.score("long", min_length=300_000)
    for sample in range(0, N_SAMPLES, 3):
        scoring = ("default", "filtered", "long")[sample // 3 % 3]
        bins = simulate(sample)[2]
        frame = pd.DataFrame([(c, k) for k in bins for c in bins[k]] * 2, columns=["contig", "bin"])
        found = db.evaluator("d", sample=str(sample), scoring=scoring)(frame)
        assert_same(found, stored(db, f"sample = '{sample}' AND scoring = '{scoring}'"))


def test_every_route_of_the_demo_scores_as_it_is_stored(demo):
    for run in records(
        demo,
        """SELECT DISTINCT ON (dataset) dataset, sample, assembly, run, entry FROM scores
        WHERE coalesce(recovery_bp, dissimilarity) > 0 ORDER BY ALL""",
    ):
        where = "dataset = '{dataset}' AND sample = '{sample}' AND entry = '{entry}'".format(**run)
        frame = demo.sql(
            f"SELECT bin, contig, length FROM memberships, range(copies) WHERE {where}"
        )
        evaluate = demo.evaluator(run["dataset"], sample=run["sample"], assembly=run["assembly"])
        assert_same(evaluate(frame), stored(demo, f"{where} AND scoring = 'default'"))


def test_it_stores_nothing_and_holds_no_lock(small):
    before = small.path.read_bytes()
    evaluate = small.evaluator("d")
    with duckdb.connect(small.path):
        assert evaluate({"c6": "z"})["high_quality_genomes"] == 1
    assert small.path.read_bytes() == before


@pytest.mark.parametrize(
    ("labels", "words"),
    [
        ({"S1Cc1": 1, "S1Cc2": 1}, "has no contig 'S1Cc1'"),
        (pd.DataFrame({"a": ["c1"], "b": [1], "c": [2]}), "columns"),
        (pd.DataFrame({"contig": ["c1"], "bin": [1], "length": [5]}), "5 bp here, and 4,000"),
        (pd.DataFrame({"contig": ["c1", "c2"], "bin": 1, "run": [1, 2]}), "more than one run"),
        ([1, 2], "cannot be read from a list"),
    ],
)
def test_what_ingest_would_refuse_is_refused(small, labels, words):
    with pytest.raises(BinstoreError, match=words):
        small.evaluator("d")(labels)


def test_one_of_several_samples_must_be_chosen(demo):
    with pytest.raises(BinstoreError, match="Choose with sample= from 'gut-1'"):
        demo.evaluator("demo-gut")
