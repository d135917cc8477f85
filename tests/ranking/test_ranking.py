import random

import pytest

from binstore import BinstoreError
from binstore.metrics.catalog import RANKING_METRICS
from tests.support.basics import RUN, TRUTH, records, rows, table

PERFECT = TRUTH.replace("genome", "bin")
POOR = "contig\tbin\nc1\tx\nc4\tx\nc6\ty\n"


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
        study, "SELECT run, avg(recovery_bp), stddev(recovery_bp) FROM scores GROUP BY run"
    ):
        row = board[run]
        assert (row["score"], row["recovery_bp"], row["score_sd"]) == pytest.approx(
            (mean, mean, sd)
        )
        assert row["score_high"] - row["score_low"] == pytest.approx(
            2 * 1.96 * sd / 12**0.5, rel=0.2
        )
        assert (row["n_samples"], row["resampled"]) == (12, "samples")


def test_runs_that_cannot_be_told_apart_are_marked(study):
    found = rows(
        study, "SELECT run, tier, tied_with, rank_low, rank_high FROM leaderboard ORDER BY run"
    )
    assert found == [("bad", 2, [], 3, 3), ("good", 1, ["twin"], 1, 2), ("twin", 1, ["good"], 1, 2)]


def test_any_metric_ranks_in_its_own_direction(study):
    assert study.leaderboard(rank_by="misclassification_seq").run.iloc[-1] == "bad"
    assert study.leaderboard(rank_by="recovery_bp").equals(study.leaderboard())
    with pytest.raises(BinstoreError, match="Did you mean 'ari_bp'"):
        study.leaderboard(rank_by="ari_b")
    with pytest.raises(BinstoreError, match="genome datasets have no dissimilarity"):
        study.leaderboard(rank_by="dissimilarity")


def test_skipping_a_hard_sample_never_helps(db, write, cli):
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
    assert "lack of any result to rank: 'skips'" in cli("leaderboard", "--sample", "hard").stderr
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


def test_a_leader_that_beats_every_run_is_tied_with_none(cami2):
    beaten = "SELECT max(p) FROM run_differences WHERE new_entry = 'CONCOCT-G2'"
    assert 0.05 / 231 < rows(cami2, beaten)[0][0] < 0.05
    assert rows(cami2, "SELECT run, tied_with FROM leaderboard WHERE tier = 1") == [
        ("CONCOCT-G2", [])
    ]


def test_one_sample_is_resampled_over_genomes(cami2):
    for row in records(cami2, "FROM leaderboard"):
        assert row["resampled"] == "genomes"
        assert row["score_low"] < row["score"] < row["score_high"]
        assert row["rank_low"] <= row["rank"] <= row["rank_high"]


def test_markdown_and_latex_keep_names_as_text(small, write, cli):
    small.ingest("d", {r"a|b_*&\input{x}": write("two.tsv", RUN)})
    assert r"| a\|b\_\*\&\\input{x} |" in cli("leaderboard", "--format", "markdown").stdout
    latex = cli("leaderboard", "--format", "latex").stdout
    assert r"a\textbar{}b\_*\&\textbackslash{}input\{x\} &" in latex


def test_a_sample_counts_once_any_run_was_tried_on_it(small, write):
    board = "SELECT n_samples, n_failed, n_missing, score / recovery_bp FROM leaderboard"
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


def test_two_samples_show_no_difference_however_steady(db, write, cli):
    for sample in ("s1", "s2"):
        write(f"{sample}/truth.tsv", TRUTH)
        write(f"{sample}/all.tsv", PERFECT)
        write(f"{sample}/fewer.tsv", PERFECT.replace("c6\tC\t500\n", ""))
    db.ingest("d", "{sample}/{run}.tsv", truth="{sample}/truth.tsv")
    assert rows(db, "SELECT tier, tied_with FROM leaderboard") == [(1, ["fewer"]), (1, ["all"])]
    shown = cli("leaderboard", "--rank-by", "high_quality_genomes").stdout
    assert "2 samples cannot show a difference, however large" in shown


def test_there_is_no_winner_where_nothing_is_recovered(db, write, cli):
    lump = table("contig bin", [(f"c{n}", "x") for n in range(1, 7)])
    truth = write(
        "truth.tsv", table("contig genome length", [(f"c{n}", n, 9) for n in range(1, 7)])
    )
    db.ingest("d", [write("a.tsv", lump), write("b.tsv", "")], truth=truth)
    shown = cli("leaderboard").stdout
    assert "No run recovers any genome, so there is no winner." in shown
    assert "first by" not in shown


def test_the_terminal_says_whether_the_winner_holds_under_other_rankings(cami2, cli):
    shown = cli("leaderboard", "--db", cami2.path).stdout
    assert "CONCOCT-G2 is also first by high_quality_genomes, sample_f1_bp and rank_sum" in shown
    assert "by avg_f1_bp (Autometa-C2 leads) and 9th by ari_bp (MetaWRAP-D1 leads)" in shown
    places = (
        "SELECT metric, rank FROM other_rankings WHERE run = 'Autometa-C2' AND metric LIKE '%f1%'"
    )
    assert dict(rows(cami2, places)) == {"sample_f1_bp": 22, "avg_f1_bp": 1}


def test_overlapping_bins_are_marked_and_stay_inside_their_intervals(db, write, cli):
    truth = table("contig genome length", [(n, f"g{n % 10}", 1000) for n in range(100)])
    honest = [(n, f"b{(n + n // 90) % 10}") for n in range(100)]
    overlap = [(n, f"b{n % 10}") for n in range(80)] + [(n, f"b{(n + 1) % 10}") for n in range(40)]
    blind = [(n, name) for n in range(100) for name in ("all", f"s{n}", f"t{n}")]
    runs = {"honest": honest, "overlap": overlap, "blind": blind}
    paths = [write(f"{name}.tsv", table("contig bin", entries)) for name, entries in runs.items()]
    db.ingest("d", paths, truth=write("truth.tsv", truth))
    assert rows(db, "SELECT run, overlap_bp, accuracy_bp FROM leaderboard") == [
        ("honest", 0, 0.9),
        ("overlap", 0.5, 0.8),
        ("blind", 1, 1),
    ]
    assert "Contigs are in several bins in overlap and blind." in cli("leaderboard").stdout
    binned = db.leaderboard(rank_by="binned_bp").set_index("run").loc["overlap"]
    assert (binned.score_low, binned.score, binned.score_high) == pytest.approx([0.8] * 3)


def test_ambers_names_lead_to_our_metrics_and_unknown_ones_list_them_all(small, cli):
    found = cli("leaderboard", "--rank-by", "recall_avg_bp")
    assert "Ranked by avg_completeness_bp" in found.stdout
    assert "what AMBER calls recall_avg_bp is avg_completeness_bp" in found.stderr
    refusal = cli("leaderboard", "--rank-by", "best", status=1).stderr
    assert all(name in refusal for name in RANKING_METRICS)


def test_runs_and_samples_can_be_chosen(study):
    chosen = study.leaderboard(run=["g*", "bad"], sample="s3")
    scores = "SELECT recovery_bp FROM scores WHERE sample = 's3' AND run != 'twin' ORDER BY 1 DESC"
    assert chosen.score.tolist() == [score for (score,) in rows(study, scores)]
    assert (chosen.run.tolist(), set(chosen.resampled)) == (["good", "bad"], {"genomes"})
    with pytest.raises(BinstoreError, match="Did you mean 'twin'"):
        study.leaderboard(run="twins")
