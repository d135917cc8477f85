import random

import numpy as np
import pytest
from scipy import stats

from binstore import BinstoreError
from binstore.metrics import resampling
from binstore.ranking.by_genome import GenomeTerms
from binstore.ranking.leaderboard import rankable
from tests.support.basics import RUN, TRUTH, records, rows, table

PERFECT = TRUTH.replace("genome", "bin")
POOR = "contig\tbin\nc1\tx\nc4\tx\nc6\tx\n"


@pytest.fixture
def study(db, write):
    """Twelve samples. 'good' and 'twin' are alike but for noise, and 'bad' is far behind."""
    rng = random.Random(0)
    truth = [(f"c{n}", f"g{n % 5}", 1000 + n) for n in range(60)]
    for sample in range(12):
        write(f"s{sample}/truth.tsv", table("contig genome length", truth))
        for run, noise in {"good": 0.1, "twin": 0.1, "bad": 0.7}.items():
            bins = [(c, f"g{rng.randrange(5)}" if rng.random() < noise else g) for c, g, _ in truth]
            write(f"s{sample}/{run}.tsv", table("contig bin", bins))
    db.ingest("d", "{sample}/{run}.tsv", truth="{sample}/truth.tsv")
    return db


def test_the_score_is_the_mean_over_samples_with_its_spread(study):
    board = {row["run"]: row for row in records(study, "FROM leaderboard")}
    for run, mean, sd in rows(
        study, "SELECT run, avg(sample_f1_bp), stddev(sample_f1_bp) FROM scores GROUP BY run"
    ):
        row = board[run]
        assert (row["score"], row["sample_f1_bp"], row["score_sd"]) == pytest.approx(
            (mean, mean, sd)
        )
        assert row["score_high"] - row["score_low"] == pytest.approx(
            2 * 1.96 * sd / 12**0.5, rel=0.15
        )
        assert (row["n_samples"], row["resampled"]) == (12, "samples")


def test_runs_that_cannot_be_told_apart_are_marked(study):
    found = rows(
        study, "SELECT run, tier, tied_with, rank_low, rank_high FROM leaderboard ORDER BY run"
    )
    assert found == [("bad", 2, [], 3, 3), ("good", 1, ["twin"], 1, 2), ("twin", 1, ["good"], 1, 2)]


def test_any_metric_ranks_in_its_own_direction(study):
    assert study.leaderboard(rank_by="misclassification_seq").run.iloc[-1] == "bad"
    assert study.leaderboard(rank_by="sample_f1_bp").equals(study.leaderboard())
    with pytest.raises(BinstoreError, match="Did you mean 'ari_bp'"):
        study.leaderboard(rank_by="ari_b")
    with pytest.raises(BinstoreError, match="genome datasets have no dissimilarity"):
        study.leaderboard(rank_by="dissimilarity")


def test_skipping_a_hard_sample_never_helps(db, write):
    for sample, result in {"easy": PERFECT, "hard": POOR}.items():
        write(f"{sample}/truth.tsv", TRUTH)
        write(f"{sample}/honest.tsv", result)
    for run in ("skips", "fails", "empty"):
        write(f"easy/{run}.tsv", PERFECT)
    write("hard/empty.tsv", "")
    sheet = write("sheet.tsv", "run\tsample\tpath\tstatus\nfails\thard\t\tfailed\n")
    db.ingest("d", "{sample}/{run}.tsv", truth="{sample}/truth.tsv", sheet=sheet)

    assert rows(db, "SELECT run, rank, n_empty, n_failed, n_missing FROM leaderboard") == [
        ("honest", 1, 0, 0, 0),
        ("empty", 2, 1, 0, 0),
        ("fails", 2, 0, 1, 0),
        ("skips", 2, 0, 0, 1),
    ]
    for metric in ("purity_bp", "ari_seq", "misclassification_bp", "pairs_fp", "rank_sum"):
        rank = db.leaderboard(rank_by=metric).set_index("run")["rank"]
        assert rank["honest"] < min(rank["skips"], rank["fails"]), metric


def test_finding_no_plasmid_where_there_is_none_is_right(db, write):
    none = "plasmid\tcontig\tcontig_len\n"
    for name, text in {"truth": none, "right": none, "wrong": none + "p\tc1\t9\n"}.items():
        write(f"in/{name}.tsv", text)
    db.ingest("d", "in/{run}.tsv", truth="in/truth.tsv")
    board = db.leaderboard(rank_by="plasmid_f1_bp")
    assert (board.run.tolist(), board.score.tolist()) == (["right", "wrong"], [1, 0])
    with pytest.raises(BinstoreError, match="would change nothing"):
        db.score("s", drop_smallest=1)


def test_a_scoring_that_leaves_nothing_gives_no_score(small):
    small.score("none", min_length=10**6)
    assert rows(small, "SELECT score FROM leaderboard WHERE scoring = 'none'") == [(None,)]


def test_the_ranking_follows_every_change(small, write):
    small.ingest("d", write("best.tsv", PERFECT))
    assert rows(small, "SELECT run, rank FROM leaderboard") == [("best", 1), ("one", 2)]
    small.ingest("d", write("best.tsv", POOR))
    assert rows(small, "SELECT run, rank FROM leaderboard") == [("one", 1), ("best", 2)]
    small.remove("d", run="one")
    assert rows(small, "SELECT run, rank FROM leaderboard") == [("best", 1)]


def test_one_sample_is_resampled_over_genomes(cami2):
    for row in records(cami2, "FROM leaderboard"):
        assert row["resampled"] == "genomes"
        assert row["score_low"] < row["score"] < row["score_high"]
        assert row["rank_low"] <= row["rank"] <= row["rank_high"]


def test_the_sums_over_genomes_give_the_stored_scores(db, reference):
    data = reference / "cami1-low"
    db.ingest("low", data / "runs/{run}.binning", truth=data / "truth.binning")
    db.score("f", exclude_genomes=data / "circular-elements.txt", drop_smallest=1, min_length=900)
    with db.read() as session:
        stored = session.records("FROM _store.score WHERE scoring = 'f'")
        terms = GenomeTerms(session, "f", [row["binning_id"] for row in stored])
        found = {name: terms.score(name, np.ones((len(terms), 1))) for name in rankable("genome")}
    found = {name: values[:, 0] for name, values in found.items() if values is not None}
    assert len(found) >= 30
    for name, values in found.items():
        assert values == pytest.approx([row[name] for row in stored], abs=1e-9), name


@pytest.mark.parametrize("df", [1, 2, 11, 53, 1499])
def test_p_values_agree_with_scipy(df):
    t = np.array([0, 0.5, 2, 3.5, 5])
    assert resampling.t_test_p(t, np.ones(5), df) == pytest.approx(2 * stats.t.sf(t, df), rel=1e-3)


def test_equal_runs_are_rarely_told_apart():
    rng = np.random.default_rng(0)
    weights = np.hstack([*resampling.resample_weights(10)]) / 10
    false_alarms = 0
    for _ in range(200):
        values = rng.normal(size=(6, 10))
        tied = resampling.indistinguishable(values.mean(axis=1), values @ weights, 10)
        false_alarms += tied.sum() < 6 * 5
    assert 2 <= false_alarms <= 18


def test_markdown_and_latex_keep_names_as_text(small, write, cli):
    small.ingest("d", {r"a|b_*&\input{x}": write("two.tsv", RUN)})
    assert r"| a\|b\_\*\&\\input{x} |" in cli("leaderboard", "--format", "markdown").stdout
    latex = cli("leaderboard", "--format", "latex").stdout
    assert r"a\textbar{}b\_*\&\textbackslash{}input\{x\} &" in latex


def test_a_sample_counts_once_any_run_was_tried_on_it(small, write):
    board = "SELECT n_samples, n_failed, n_missing, score / sample_f1_bp FROM leaderboard"
    small.ingest("d", truth="truth.tsv", sample="later")
    assert rows(small, board) == [(1, 0, 0, 1)]
    small.ingest("d", sheet=write("runs.csv", "run,sample,path,status\none,later,,failed\n"))
    assert rows(small, board) == [(2, 1, 0, 0.5)]


def test_tiers_part_no_runs_that_the_test_or_the_score_does_not(cami2):
    board = cami2.leaderboard(rank_by="rank_sum")
    tier_of = dict(zip(board.run, board.tier, strict=True))
    for first in board.drop_duplicates("tier").itertuples():
        assert all(tier_of[other] <= first.tier for other in first.tied_with)
    assert board.tier.nunique() > 1 == board.groupby("score").tier.nunique().max()
