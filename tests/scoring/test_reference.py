"""The genome scores against the published CAMI data."""

import re
import shutil

import pytest

from tests.support.basics import read_tsv, records, rows, table


def assert_scores(db, expected):
    scores = {(row["run"], row["scoring"]): row for row in records(db, "FROM scores")}
    assert len(scores) == len(expected)
    for row in expected:
        found = scores[row.pop("run"), row.pop("scoring", "default")]
        wanted = {name: float(value) for name, value in row.items()}
        assert {name: found[name] for name in row} == pytest.approx(wanted, abs=1e-9, rel=0)


def test_cami2_strain_madness(cami2, reference):
    for name in ("expected.tsv", "expected-recovery.tsv"):
        assert_scores(cami2, read_tsv(reference / "cami2-strain-madness" / name))


def test_cami1_low_with_a_filtered_scoring(db, reference):
    data = reference / "cami1-low"
    db.ingest("low", data / "runs/MaxBin.binning", truth=data / "truth.binning")
    db.score("filtered", exclude_genomes=data / "circular-elements.txt", drop_smallest=1)
    db.ingest("low", data / "runs/{run}.binning")
    assert_scores(db, read_tsv(data / "expected.tsv"))
    db.remove(scoring="filtered")
    assert_scores(db, read_tsv(data / "expected-recovery.tsv"))


def test_rank_sum_is_the_published_one(cami2, reference):
    published = read_tsv(reference / "cami2-strain-madness/published-rankings.tsv")
    sums = [re.search(r"\((\w+)\) \((\d+)\)", row["sum"]).groups() for row in published]
    board = cami2.leaderboard(rank_by="rank_sum")
    found = {run.split("-")[1]: score for run, score in zip(board.run, board.score, strict=True)}
    assert found == {label: int(total) for label, total in sums}
    assert dict(rows(cami2, "SELECT run, rank_sum FROM leaderboard")) == dict(
        zip(board.run, board.score, strict=True)
    )


def test_cami2_cannot_be_won_without_binning(cami2, db, write):
    shutil.copy(cami2.path, db.path)
    contigs = [name for (name,) in rows(db, "SELECT contig FROM contigs")]
    metabat = dict(rows(db, "SELECT contig, bin FROM memberships WHERE run = 'MetaBAT-A3'"))
    blind = [(contig, name) for contig in contigs for name in ("all", f"own-{contig}")]
    padded = [(contig, metabat.get(contig, f"own-{contig}")) for contig in contigs]
    for name, entries in {"blind": blind, "padded": padded}.items():
        write(f"{name}.tsv", table("contig bin", entries))
    db.ingest("strain-madness", ["blind.tsv", "padded.tsv"])
    board = db.leaderboard().set_index("run")
    assert (board.index[-1], board.score["blind"], board.overlap_bp["blind"]) == ("blind", 0, 1)
    assert board.score["padded"] == pytest.approx(board.score["MetaBAT-A3"], abs=5e-4)
    assert board["rank"]["padded"] >= 15
    assert board.other_ranks["blind"]["sample_f1_bp"] == 1
