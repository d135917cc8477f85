import random
import shutil

import numpy as np
import pytest

import binstore
from binstore import BinstoreError
from tests.support.basics import RUN, TRUTH, records, rows, table

NOISE = {"steady": [0.10, 0.10, 0.10], "erratic": [0, 0.14, 0.2], "poor": [0.6, 0.6, 0.6]}


@pytest.fixture(scope="module")
def seeds(tmp_path_factory):
    """Three tools with three seeds each on eight samples. One seed of 'erratic' is lucky."""
    home, rng = tmp_path_factory.mktemp("seeds"), random.Random(0)
    truth = [(s, n, f"g{n % 8}", 1000) for s in range(8) for n in range(400)]
    (home / "truth.tsv").write_text(table("sample contig genome length", truth))
    sheet = []
    for tool, noises in NOISE.items():
        for seed, noise in enumerate(noises):
            bins = [
                (s, n, rng.randrange(8) if rng.random() < noise else n % 8) for s, n, *_ in truth
            ]
            (home / f"{tool}{seed}.tsv").write_text(table("sample contig bin", bins))
            sheet.append((f"{tool}{seed}", f"{tool}{seed}.tsv", tool, seed))
    (home / "runs.tsv").write_text(table("run path tool seed", sheet))
    db = binstore.connect(home / "binstore.duckdb")
    db.ingest("d", truth=home / "truth.tsv", sheet=home / "runs.tsv")
    return db


@pytest.mark.parametrize("sample", [(), "0"])
def test_seeds_are_one_row_and_a_lucky_one_is_no_win(seeds, sample):
    single = seeds.leaderboard(sample=sample).set_index("run")
    assert (single.index[0], list(single.tied_with.iloc[0])) == ("erratic0", [])
    grouped = seeds.leaderboard(sample=sample, group_by="tool").set_index("run")
    for tool in NOISE:
        own = single.score[[f"{tool}{seed}" for seed in range(3)]]
        found = grouped.loc[tool]
        assert (found.score, found.replicate_sd) == pytest.approx((own.mean(), own.std()))
        assert list(found.replicates) == list(own.index)
    assert list(grouped.tied_with["steady"]) == ["erratic"]
    widths = grouped.score_high - grouped.score_low
    assert widths["erratic"] > 2 * widths["steady"]


def test_groups_follow_any_parameters(seeds, cli):
    assert sorted(seeds.leaderboard(group_by="seed").run) == ["seed=0", "seed=1", "seed=2"]
    assert seeds.leaderboard(group_by=["tool", "seed"]).run[0] == "erratic seed=0"
    assert "sd of runs" in cli("leaderboard", "--db", seeds.path, "--group-by", "tool").stdout
    with pytest.raises(BinstoreError, match="Did you mean 'seed'"):
        seeds.leaderboard(group_by="seeds")
    with pytest.raises(BinstoreError, match="no run has a version"):
        seeds.leaderboard(group_by="version")


def test_datasets_weigh_alike_and_gaps_count(db, write, cli):
    truth, one = write("truth.tsv", TRUTH), write("one.tsv", RUN)
    best = write("best.tsv", TRUTH.replace("genome", "bin"))
    for sample in "abc":
        write(f"in/{sample}/truth.tsv", TRUTH)
        write(f"in/{sample}/one.tsv", RUN)
        write(f"in/{sample}/best.tsv", best.read_text())
    db.ingest("large", "in/{sample}/{run}.tsv", truth="in/{sample}/truth.tsv")
    db.ingest("small", {"one": best}, truth=truth)
    db.ingest("third", [one, best], truth=truth)
    ((score,),) = rows(db, "SELECT DISTINCT recovery_bp FROM scores WHERE recovery_bp < 1")

    overall = records(db, "FROM overall_leaderboard")
    assert [(row["run"], row["n_datasets_missing"]) for row in overall] == [("one", 0), ("best", 1)]
    assert [row["score"] for row in overall] == pytest.approx([(2 * score + 1) / 3, 2 / 3])
    assert overall[1]["dataset_scores"] == {"large": 1, "small": None, "third": 1}
    assert (overall[1]["score_low"], overall[1]["score_high"]) == (0, 1)
    assert db.leaderboard(overall=True).equals(db.sql("FROM overall_leaderboard"))
    chosen = db.leaderboard(["large", "third"], overall=True, rank_by="binned_seq")
    assert np.allclose(chosen.score, [1, 5 / 6])
    assert "3 datasets cannot show a difference" in cli("leaderboard", "--overall").stdout

    db.remove("small")
    assert rows(db, "SELECT run, n_datasets FROM overall_leaderboard") == [("best", 2), ("one", 2)]


def test_a_single_run_varies_as_the_others_do_and_keeps_out_of_its_namesakes_group(seeds, db):
    shutil.copy(seeds.path, db.path)
    db.ingest("d", {"erratic": seeds.path.with_name("erratic0.tsv")})
    grouped = db.leaderboard(group_by="tool").set_index("run")
    assert (grouped.index[0], len(grouped.replicates["erratic"])) == ("erratic (run)", 3)
    assert "erratic" in grouped.tied_with.iloc[0]
