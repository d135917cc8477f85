"""Truths that give a contig several genomes, and runs that put one in several bins."""

from collections import defaultdict
from statistics import fmean

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from binstore.metrics.kinds import GENOME
from binstore.ranking.by_genome import GenomeDraws
from tests.support.basics import records, rows, table
from tests.support.overlaps import N_SAMPLES, ingested, simulate

METRICS = {name: metric for name, metric in GENOME.metrics.items() if metric.needs == "truth"}
SCORINGS = {"default": set(), "filtered": {"g0"}}


def by_the_definitions(lengths, genomes, bins, excluded):
    def bp(contigs):
        return sum(lengths[contig] for contig in contigs)

    lead = {k: max(genomes, key=lambda s: bp(own & genomes[s])) for k, own in bins.items()}
    counted = {s: own for s, own in genomes.items() if s not in excluded}
    right = [bins[k] & genomes[s] for k, s in lead.items() if s in counted]
    labels = [
        (k, max((s for s in genomes if contig in genomes[s]), key=lambda s: bp(own & genomes[s])))
        for k, own in bins.items()
        for contig in own
    ]
    kept = defaultdict(set)
    for contig in lengths:
        holders = sorted((k for k in bins if contig in bins[k]), key=lambda k: -bp(bins[k]))
        for k in holders[: sum(contig in own for own in genomes.values())]:
            kept[k].add(contig)
    recovery = dict.fromkeys(genomes, 0)
    for own in kept.values():
        matches = {
            s: max(0, 2 * bp(own & true) / bp(own | true) - 1) for s, true in genomes.items()
        }
        best = max(matches, key=matches.get)
        recovery[best] = max(recovery[best], matches[best])
    size = sum(map(bp, counted.values()))
    judged = sum(bp(bins[k]) for k, s in lead.items() if s in counted)
    return {
        "recovery_bp": sum(recovery[s] * bp(own) for s, own in counted.items()) / size,
        "avg_recovery_bp": fmean(recovery[s] for s in counted),
        "purity_bp": sum(map(bp, right)) / judged if judged else None,
        "completeness_bp": sum(max(bp(s & k) for k in bins.values()) for s in counted.values())
        / size,
        "accuracy_bp": bp(set().union(*right)) / bp(set().union(*counted.values())),
        "binned_bp": bp(set().union(*bins.values())) / bp(lengths),
        "ari_seq": adjusted_rand_score(*zip(*labels, strict=True)),
    }


@pytest.fixture(scope="module")
def simulated(tmp_path_factory):
    return ingested(tmp_path_factory.mktemp("overlapping"))


def test_scores_follow_their_definitions(simulated):
    scores = records(simulated, "FROM scores")
    assert len(scores) == 2 * N_SAMPLES
    for row in scores:
        expected = by_the_definitions(*simulate(int(row["sample"])), SCORINGS[row["scoring"]])
        assert {name: row[name] for name in expected} == pytest.approx(expected, abs=1e-9)


def test_every_metric_stays_in_its_range_and_the_losses_add_up(simulated):
    for row in records(simulated, "FROM scores"):
        for name, metric in METRICS.items():
            assert row[name] is None or metric.minimum <= row[name] <= (metric.maximum or np.inf)
        lost = sum(value for name, value in row.items() if name.startswith("lost_"))
        assert lost + row["recovery_bp"] == pytest.approx(1)


@pytest.mark.parametrize("scoring", SCORINGS)
def test_a_resample_with_all_weights_at_1_is_the_stored_score(simulated, scoring):
    with simulated.read() as session:
        stored = session.records("FROM _store.score WHERE scoring = $name", name=scoring)
        draws = GenomeDraws(session, scoring, [row["binning_id"] for row in stored])
        for name in (name for name, metric in METRICS.items() if metric.better):
            found = draws.scores(name, np.ones((draws.n_genomes, 1)))[:, 0]
            expected = np.array([row[name] for row in stored], dtype=float)
            assert found == pytest.approx(expected, abs=1e-9, nan_ok=True), name


def test_renaming_changes_nothing_but_ties(simulated, tmp_path):
    renamed = ingested(tmp_path, lambda name: f"{name[0]}{9 - int(name[1])}")
    tied = """SELECT sample FROM contingency GROUP BY sample, scoring, {}, shared_bp
        HAVING count(*) > 1 UNION SELECT sample FROM bins GROUP BY sample, scoring, size_bp
        HAVING count(*) > 1"""
    has_ties = {s for side in ("bin", "genome") for (s,) in rows(simulated, tied.format(side))}
    before, after = (
        [row for row in records(db, "FROM scores") if row["sample"] not in has_ties]
        for db in (simulated, renamed)
    )
    assert sum(bool(row["overlap_bp"]) for row in before) >= 6
    assert after == before


def test_one_shared_base_pair_moves_no_score_far(db, write):
    truth = [(n, f"g{n % 10}", 1000) for n in range(100)] + [
        ("rep", f"g{n}", 50_000) for n in range(5)
    ]
    truth += [("tiny", "g8", 1), ("tiny", "g9", 1)]
    unique = [(n, f"b{n % 10}") for n in range(100)]
    exact = [(contig, f"b{genome[1]}") for contig, genome, _ in truth]
    runs = {"unique": unique, "more": [*unique, ("tiny", "b9")], "exact": exact}
    paths = [write(f"{name}.tsv", table("contig bin", entries)) for name, entries in runs.items()]
    db.ingest("d", paths, truth=write("truth.tsv", table("contig genome length", truth)))
    found = db.leaderboard().set_index("run")[["score", "sample_f1_bp", "accuracy_bp"]]
    assert found.loc["exact"].tolist() == [1, 1, 1]
    assert found.loc["more"].tolist() == pytest.approx(found.loc["unique"].tolist(), abs=1e-4)
    assert rows(db, "SELECT DISTINCT sum(size_bp) FROM genomes GROUP BY run") == [(350_002,)]


def test_each_loss_is_put_down_to_its_cause(db, write):
    names = ["whole", "mixed1", "mixed2", "split", "tailless"]
    truth = [(f"{name}-{n}", name, 100) for name in names for n in range(4)]
    run = [(c, c if name == "split" else name.strip("12")) for c, name, _ in truth[:-1]]
    paths = write("run.tsv", table("contig bin", [(c, f"b-{name}") for c, name in run]))
    db.ingest("d", paths, truth=write("truth.tsv", table("contig genome length", truth)))
    assert rows(db, "SELECT genome, recovery, recovery_bin, main_loss FROM genomes ORDER BY 1") == [
        ("mixed1", 0, None, "mixed"),
        ("mixed2", 0, None, "mixed"),
        ("split", 0, None, "split"),
        ("tailless", 0.5, "b-tailless", "unbinned"),
        ("whole", 1, "b-whole", None),
    ]
    losses = "SELECT recovery_bp, lost_mixed_bp, lost_split_bp, lost_unbinned_bp FROM scores"
    assert rows(db, losses) == [(0.3, 0.4, 0.2, 0.1)]
