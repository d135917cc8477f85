"""The genome scores against the published CAMI data."""

import re

import pytest

from tests.support.basics import read_tsv, records


def assert_scores(db, expected):
    scores = {(row["run"], row["scoring"]): row for row in records(db, "FROM scores")}
    assert len(scores) == len(expected)
    for row in expected:
        found = scores[row.pop("run"), row.pop("scoring", "default")]
        wanted = {name: float(value) for name, value in row.items()}
        assert {name: found[name] for name in row} == pytest.approx(wanted, abs=1e-9, rel=0)


def test_cami2_strain_madness(cami2, reference):
    assert_scores(cami2, read_tsv(reference / "cami2-strain-madness/expected.tsv"))


def test_cami1_low_with_a_filtered_scoring(db, reference):
    data = reference / "cami1-low"
    db.ingest("low", data / "runs/MaxBin.binning", truth=data / "truth.binning")
    db.score("filtered", exclude_genomes=data / "circular-elements.txt", drop_smallest=1)
    db.ingest("low", data / "runs/{run}.binning")
    assert_scores(db, read_tsv(data / "expected.tsv"))


def test_rank_sum_is_the_published_one(cami2, reference):
    published = read_tsv(reference / "cami2-strain-madness/published-rankings.tsv")
    sums = [re.search(r"\((\w+)\) \((\d+)\)", row["sum"]).groups() for row in published]
    board = cami2.leaderboard(rank_by="rank_sum")
    found = {run.split("-")[1]: score for run, score in zip(board.run, board.score, strict=True)}
    assert found == {label: int(total) for label, total in sums}
