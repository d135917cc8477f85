import json
from math import fsum

import pytest
from pytest import approx

import binstore
from benchmarks.repeat_rich import repeat_rich_pair
from binstore.demo.plasmids import write_benchmark, write_bins
from binstore.metrics.dissimilarity import dissimilarity
from binstore.scoring import pairs, pairs_measure
from binstore.scoring.pairs import SCORE_COLUMNS
from tests.metrics.test_dissimilarity import small_case
from tests.support.basics import read_tsv, records, rows, table

HEADER = "plasmid contig contig_len"


def ingest_pairs(db, folder, cases):
    """Load each case as a sample with the run 'a', and its other side as truth and as run 'b'."""
    for number, (a, b, lengths) in enumerate(cases):
        for name, bins in {"a_bins": a, "b_bins": b, "truth": b}.items():
            write_bins(folder / f"s{number:02}" / f"{name}.tsv", bins, lengths)
    db.ingest("d", folder / "{sample}/{run}_bins.tsv", truth=folder / "{sample}/truth.tsv")


@pytest.fixture(scope="module")
def ecoli(reference, tmp_path_factory):
    bins = reference / "plaseval-ecoli/bins/{sample}"
    db = binstore.connect(tmp_path_factory.mktemp("ecoli") / "ecoli.duckdb")
    db.ingest("ecoli", bins / "{run}_bins.tsv", truth=bins / "ground_truth_bins.tsv")
    db.compare()
    return db


def test_all_540_pairs_of_the_plaseval_study_are_exact_and_proven(ecoli, reference):
    found = {(r["sample"], r["run"], "ground_truth"): r for r in records(ecoli, "FROM scores")}
    for row in records(ecoli, "FROM comparisons"):
        swapped = row | {"extra": row["missing"], "missing": row["extra"]}
        found[row["sample"], row["run_a"], row["run_b"]] = row
        found[row["sample"], row["run_b"], row["run_a"]] = swapped
    expected = read_tsv(reference / "plaseval-ecoli/expected.tsv")
    assert len(expected) == 540
    for wanted in expected:
        key = wanted.pop("sample"), wanted.pop("run_a"), wanted.pop("run_b")
        row = found[key]
        row["splits_plus_joins"] = row["splits"] + row["joins"]
        row["published_2024"] = row["dissimilarity"] - row["surplus"]
        wanted = {name: float(value) for name, value in wanted.items() if value}
        assert {name: row[name] for name in wanted} == approx(wanted, abs=1e-9), key
        assert row["proven"] and row["dissimilarity_lower"] == row["dissimilarity"], key


def test_the_errors_of_the_study_add_up_to_its_scores(ecoli):
    costs = rows(ecoli, "SELECT sample, run, other_run, sum(cost) FROM errors GROUP BY ALL")
    scores = rows(
        ecoli,
        """SELECT sample, run, NULL, dissimilarity FROM scores WHERE dissimilarity > 0
        UNION ALL SELECT sample, run_a, run_b, dissimilarity FROM comparisons
        WHERE dissimilarity > 0""",
    )
    assert {r[:3]: r[3] for r in costs} == approx({r[:3]: r[3] for r in scores}, abs=1e-12)


@pytest.fixture(scope="module")
def small_cases(tmp_path_factory):
    folder, cases = tmp_path_factory.mktemp("cases"), [small_case(seed) for seed in range(40)]
    db = binstore.connect(folder / "cases.duckdb")
    ingest_pairs(db, folder, cases)
    return db, cases


@pytest.mark.parametrize(("alpha", "min_length"), [(0, 0), (0.3, 20), (1, 0)])
def test_the_database_agrees_with_the_plain_function(small_cases, alpha, min_length):
    db, cases = small_cases
    db.score("s", alpha=alpha, min_length=min_length)
    db.compare(scoring="s")
    scores = records(db, "FROM scores WHERE scoring = 's' AND run = 'a'")
    comparisons = records(db, "FROM comparisons")
    errors = records(db, "FROM errors WHERE scoring = 's' AND run = 'a' AND other_run IS NULL")
    for (*sides, lengths), score, comparison in zip(cases, scores, comparisons, strict=True):
        a, b = ({n: [c for c in s[n] if lengths[c] >= min_length] for n in s} for s in sides)
        wanted = dissimilarity(a, b, lengths, alpha)
        for name in SCORE_COLUMNS:
            assert score[name] == comparison[name] == approx(getattr(wanted, name), abs=1e-12)
        own = [error for error in errors if error["sample"] == score["sample"]]
        assert {(e["error"], e["bin"], e["other_bin"], *e["contigs"]) for e in own} == {
            (*error[:3], *dict.fromkeys(error.contigs)) for error in wanted.errors
        }
        assert fsum(error["cost"] or 0 for error in own) == approx(wanted.dissimilarity, abs=1e-12)
    assert "NaN" not in json.dumps([scores, errors, records(db, "FROM bins")])


def test_a_copy_counts_in_the_dissimilarity_and_not_in_f1(db, write):
    truth = write("truth.tsv", table(HEADER, [(1, "c_1", 400), (1, "c_2", 100)]))
    run = table(HEADER, [(1, "c_1", 400), (1, "c_2", 100), (1, "c_2", 100)])
    db.ingest("d", write("run.tsv", run), truth=truth)
    query = "SELECT dissimilarity, surplus, plasmid_f1_bp, plasmid_f1_seq FROM scores"
    assert rows(db, query) == [approx((1 / 7, 1 / 7, 1, 1))]


def test_precision_and_recall_take_each_bins_best_match(db, write):
    truth = table(HEADER, [("P", "x", 600), ("P", "is", 100), ("Q", "is", 100), ("Q", "y", 200)])
    run = table(HEADER, [(1, "x", 600), (1, "y", 200), (2, "chromosomal", 700), (2, "is", 100)])
    db.ingest("d", write("run.tsv", run), truth=write("truth.tsv", truth))
    query = "SELECT plasmid_precision_bp, plasmid_recall_bp, plasmid_precision_seq FROM scores"
    assert rows(db, query) == [(700 / 1600, 800 / 1000, 2 / 4)]
    assert rows(db, "SELECT bin, genome, purity_bp FROM bins ORDER BY bin") == [
        ("1", "P", 0.75),
        ("2", "P", 0.125),
    ]


def test_empty_sides_score_as_defined(db, tmp_path):
    some, lengths = {"p": ["x"]}, {"x": 100}
    ingest_pairs(db, tmp_path, [({}, {}, lengths), ({}, some, lengths), (some, {}, lengths)])
    query = "SELECT dissimilarity, extra, missing, plasmid_f1_bp FROM scores WHERE run = 'a'"
    assert rows(db, query) == [(0, 0, 0, None), (1, 0, 1, 0), (1, 1, 0, 0)]


def test_a_larger_budget_proves_what_a_small_one_left_open(db, tmp_path, cli, monkeypatch):
    pair = repeat_rich_pair(seed=2, n_repeats=20)
    exact = dissimilarity(*pair).dissimilarity
    monkeypatch.setattr(pairs, "DEFAULT_BUDGET", 0)
    ingest_pairs(db, tmp_path, [pair])
    result = cli("compare", "--budget", 0)
    assert "unproven" in result.stdout and "binstore compare --budget 10" in result.stderr
    everywhere = """SELECT proven, dissimilarity_lower, dissimilarity FROM scores WHERE run = 'a'
        UNION ALL SELECT proven, dissimilarity_lower, dissimilarity FROM comparisons
        UNION ALL SELECT proven, dissimilarity_lower, score FROM leaderboard WHERE run = 'a'"""
    bracketed = [not proven and low < exact < high for proven, low, high in rows(db, everywhere)]
    assert bracketed == [True] * 3
    assert rows(db, "SELECT DISTINCT proven FROM errors WHERE run = 'a'") == [(False,)]
    assert db.compare(budget=0) == (0, 0)

    assert db.compare() == (0, 2)
    assert rows(db, everywhere) == [(True, approx(exact), approx(exact))] * 3
    assert rows(db, "SELECT sum(cost) FROM errors") == [(approx(2 * exact),)]


def test_worker_processes_give_the_same_results(tmp_path, monkeypatch):
    write_benchmark(tmp_path / "in", seed=1, n_isolates=3)
    found = []
    for seconds_alone in (60, 0):
        monkeypatch.setattr(pairs_measure, "_SECONDS_ALONE", seconds_alone)
        db = binstore.connect(tmp_path / f"{seconds_alone}.duckdb", threads=2)
        db.ingest("d", "in/{sample}/{run}_bins.tsv", truth="in/{sample}/truth.tsv")
        db.compare()
        views = ("scores", "comparisons", "errors")
        found.append({view: rows(db, f"FROM {view} ORDER BY ALL") for view in views})
    assert found[0] == found[1]
    assert len(found[0]["comparisons"]) == 3 * 6


def test_the_sql_function_scores_any_two_lists_of_members(db, tmp_path):
    pair = repeat_rich_pair(seed=2, n_repeats=10)
    ingest_pairs(db, tmp_path, [pair])
    sides = ", ".join(f"list((bin, contig, length)) FILTER (run = '{run}')" for run in "ab")

    def ask(call):
        return db.sql(f"SELECT {call} FROM memberships").iloc[0, 0]

    assert ask(f"dissimilarity({sides})") == dissimilarity(*pair).dissimilarity
    assert ask(f"dissimilarity_parts({sides}, alpha := 1).joins") == dissimilarity(*pair, 1).joins
    assert not ask(f"dissimilarity_parts({sides}, budget := 0).proven")
    with pytest.raises(binstore.BinstoreError, match="unproven"):
        ask(f"dissimilarity({sides}, budget := 0)")
    with pytest.raises(binstore.BinstoreError, match=r"each member is \(bin, contig, length\)"):
        ask("dissimilarity([{'plasmid': 'p', 'contig': 'x', 'length': 5}], [])")
