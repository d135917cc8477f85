import json
import random
import shutil

import pytest
from scipy import stats

import binstore
from binstore import BinstoreError
from tests.support.basics import records, table

TRUTH = [(f"{genome}{n}", genome, 1000) for genome in "ABCDE" for n in range(4)]
OLD = {contig: genome.lower() for contig, genome, _ in TRUTH} | {"E2": "e2", "E3": "e2"}
NEW = OLD | {f"B{n}": "a" for n in range(4)} | {"C3": "c2", "D3": "", "E2": "e", "E3": "e"}


@pytest.fixture(scope="module")
def ingested(tmp_path_factory):
    home = tmp_path_factory.mktemp("changed")
    (home / "truth.tsv").write_text(table("contig genome length", TRUTH))
    db = binstore.connect(home / "binstore.duckdb")
    db.ingest("d", {"old": OLD, "new": NEW}, truth=home / "truth.tsv")
    return db


@pytest.fixture
def changed(ingested, db):
    shutil.copy(ingested.path, db.path)
    return db


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """Ten samples with a clean run, two noisier ones, and one that lacks a sample."""
    home, rng = tmp_path_factory.mktemp("diff"), random.Random(0)
    truth = [(s, n, f"g{n % 6}", rng.randint(1000, 9000)) for s in range(10) for n in range(90)]
    runs = [
        (s, run, n, f"g{rng.randrange(6)}" if rng.random() < noise else genome)
        for run, noise in {"clean": 0.02, "noisy": 0.15, "twin": 0.15, "short": 0}.items()
        for s, n, genome, _ in truth
        if (run, s) != ("short", 9)
    ]
    (home / "truth.tsv").write_text(table("sample contig genome length", truth))
    (home / "runs.tsv").write_text(table("sample run contig bin", runs))
    db = binstore.connect(home / "binstore.duckdb")
    db.ingest("d", home / "runs.tsv", truth=home / "truth.tsv")
    return db


def test_each_genome_is_gained_or_lost_for_a_reason(changed):
    genomes = changed.diff("old", "new").genomes
    assert genomes[["genome", "change", "reason"]].to_numpy().tolist() == [
        ["A", "lost", "now mixed with B"],
        ["B", "lost", "now mixed with A"],
        ["E", "gained", "was split over e, e2"],
        ["C", "lost", "now split over c, c2"],
        ["D", "lost", "now partly unbinned"],
    ]
    assert changed.sql("FROM diff_genomes('old', 'new')").equals(genomes)


def test_the_test_is_of_just_the_pair(study):
    found = study.diff("noisy", "clean")
    scores = study.sql("FROM scores").pivot(index="sample", columns="run", values="recovery_bp")
    test, first = stats.ttest_rel(scores.clean, scores.noisy), found.metrics.iloc[0]
    assert (first.metric, first.verdict, first.p) == ("recovery_bp", "better", 2**-9)
    interval = first.difference_low, first.difference_high
    assert interval == pytest.approx(test.confidence_interval(), abs=1e-5)
    assert len(found.metrics) == 5 and len(found.samples) == 10
    (stored,) = records(
        study, "FROM run_differences WHERE (old_entry, new_entry) = ('noisy', 'clean')"
    )
    assert (stored["difference_low"], stored["difference_high"]) == pytest.approx(interval)
    assert study.diff("noisy", "twin").metrics.verdict[0] == "undecided"


@pytest.mark.parametrize(
    ("old", "new", "sample"),
    [("noisy", "clean", ()), ("clean", "short", ()), ("twin", "noisy", "3")],
)
def test_gains_and_losses_add_up_to_the_difference(study, old, new, sample):
    found = study.diff(old, new, sample=sample)
    assert found.genomes.contribution.sum() == pytest.approx(found.metrics.difference[0], abs=1e-12)
    assert len(found.genomes) > 3


def test_they_add_up_for_plasmids_and_mags_too(demo):
    for dataset, metric in demo.sql("SELECT DISTINCT dataset, metric FROM leaderboard").to_numpy():
        old, *_, new = demo.leaderboard(dataset).entry
        found = demo.diff(old, new, dataset=dataset)
        assert found.metrics.metric[0] == metric and found.genomes.reason.notna().all()
        assert found.genomes.contribution.sum() == pytest.approx(found.metrics.difference[0])


@pytest.mark.parametrize(
    ("old", "new", "margin", "status", "words"),
    [
        ("noisy", "clean", 0, 0, ""),
        ("clean", "noisy", 0.9, 0, ""),
        ("clean", "noisy", 0.01, 3, "noisy is worse than clean by 0."),
        ("noisy", "short", 1, 3, "lacks 1 sample: 'd/9'"),
        ("short", "clean", 1, 0, ""),
        ("short", "twin", 0.01, 3, "twin is worse than short"),
        ("clean", "noisy", -1, 1, "Give 0 or more"),
    ],
)
def test_the_gate(study, cli, old, new, margin, status, words):
    done = cli("diff", old, new, "--db", study.path, "--fail-if-worse", margin, status=status)
    assert words in done.stderr and (status != 3 or words in done.stdout)


def test_every_format_has_the_same_rows(changed, cli):
    as_json = json.loads(cli("diff", "old", "new", "--format", "json").stdout)
    assert as_json["genomes"] == changed.diff("old", "new").genomes.to_dict("records")
    assert as_json["metrics"][0]["difference"] == pytest.approx(-0.4)
    assert "| now mixed with B |" in cli("diff", "old", "new", "--format", "markdown").stdout
    assert "Lost, wholly or in part: 4 genomes, -0.6000" in cli("diff", "old", "new").stdout


def test_another_metric_is_compared_without_ranking_all_runs(study, monkeypatch):
    monkeypatch.delattr("binstore.ranking.board.rank_boards")
    first = study.diff("noisy", "clean", rank_by="ari_bp").metrics.iloc[0]
    assert (first.metric, first.verdict) == ("ari_bp", "better")
    with pytest.raises(BinstoreError, match="genome datasets have no dissimilarity"):
        study.diff("noisy", "clean", rank_by="dissimilarity")


def test_runs_that_cannot_be_compared_are_refused(changed):
    with pytest.raises(BinstoreError, match="Did you mean 'new'"):
        changed.diff("old", "news")
    with pytest.raises(BinstoreError, match="as two runs"):
        changed.diff("old", "old")


def test_samples_that_only_the_new_run_has_earn_it_nothing(study):
    first = study.diff("short", "clean").metrics.iloc[0]
    assert (first.old, first.n_samples, first.verdict) == (1, 9, "worse")
    (stored,) = records(
        study, "FROM run_differences WHERE (old_entry, new_entry) = ('short', 'clean')"
    )
    assert stored["difference"] == pytest.approx(first.difference)


def test_undefined_values_are_not_shown_as_scores_and_pass_no_gate(changed):
    changed.ingest("d", {"empty": dict.fromkeys(OLD, -1)})
    shown = changed.diff("old", "empty").metrics.metric.tolist()
    assert shown == ["recovery_bp", "completeness_bp", "high_quality_genomes"]
    changed.score("nothing", min_length=5000)
    found = changed.diff("old", "new", scoring="nothing", fail_if_worse=1)
    assert found.failures == ["d: there is no recovery_bp to compare."]


def test_taxa_are_compared_at_a_rank_that_the_chosen_sample_reaches(db, write, cli):
    for sample, taxon in {"deep": "d__B;p__P;g__G", "shallow": "d__B;p__P"}.items():
        truth = write("truth.tsv", table("contig taxon length", [("c1", taxon, 900)]))
        runs = {"old": {"c1": "d__B;p__Q"}, "new": {"c1": "d__B;p__P"}}
        db.ingest("t", runs, truth=truth, kind="taxon", sample=sample)
    shown = cli("diff", "old", "new", "--sample", "shallow").output
    assert "phylum" in shown and "genus" not in shown
    refused = cli("diff", "old", "new", "--sample", "shallow", "--rank", "genus", status=1)
    assert "no leaderboard has both" in refused.stderr
