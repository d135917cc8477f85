"""Genome scores through the database."""

import random
import subprocess

import pytest

import binstore
from binstore import BinstoreError
from binstore.metrics.catalog import METRICS
from tests.support.basics import ROOT, RUN, TRUTH, read_tsv, records, rows, table


def score(db, run="one", scoring="default"):
    (found,) = records(db, f"FROM scores WHERE run = '{run}' AND scoring = '{scoring}'")
    return found


def simulate(rng, n_contigs=300, repeats=0):
    """Return rows of a truth and a run, with repeats in a second genome and a second bin."""
    lengths = {f"c{n}": rng.randint(500, 10**6) for n in range(n_contigs)}
    truth = [(name, f"g{rng.randrange(9)}", length) for name, length in lengths.items()]
    run = [(c, f"b{g[1] if rng.random() < 0.7 else rng.randrange(12)}") for c, g, _ in truth[20:]]
    truth += [(c, f"g{rng.randrange(9)}", n) for c, _, n in rng.sample(truth, repeats)]
    run += [(c, f"b{rng.randrange(12)}") for c, _ in rng.sample(run, repeats)]
    return truth, run


def test_scores_of_a_small_case(small):
    expected = {
        "purity_bp": 14 / 15,
        "completeness_bp": 14 / 15.5,
        "binned_seq": 5 / 6,
        "avg_purity_bp": (1 + 7 / 8) / 2,
        "avg_completeness_seq": (2 / 3 + 1 + 0) / 3,
        "precision_seq": 4 / 5,
        "high_quality_genomes": 0,
        "medium_quality_genomes": 1,
        "pairs_tp": 2,
        "pairs_fp": 2,
        "pairs_fn": 2,
        "pairs_tn": 4,
        "unlabelled_bp": 0,
        "n_bins": 2,
    }
    assert {name: score(small)[name] for name in expected} == pytest.approx(expected)


def test_bins_and_genomes_name_their_matches(small):
    assert rows(
        small, "SELECT bin, genome, purity_bp, completeness_bp, quality FROM bins ORDER BY bin"
    ) == [
        ("x", "A", 1, 7 / 8, "medium"),
        ("y", "B", 7 / 8, 1, "low"),
    ]
    assert rows(
        small, "SELECT genome, bin, completeness_bp, n_bins FROM genomes ORDER BY genome"
    ) == [
        ("A", "x", 7 / 8, 2),
        ("B", "y", 1, 1),
        ("C", None, 0, 0),
    ]


def test_recovered_genomes_at_chosen_thresholds(small):
    counts = [
        rows(small, f"SELECT n_genomes FROM recovered({t})")
        for t in ("0.8, 0.2", "0.875, 0.2", "0.8, 0.125")
    ]
    assert counts == [[(2,)], [(1,)], [(1,)]]
    with pytest.raises(BinstoreError, match="fractions"):
        small.sql("FROM recovered(90, 5)")


def test_an_empty_run_is_a_result(small, write):
    small.ingest("d", write("none.tsv", ""))
    found = score(small, "none")
    zeros = "completeness_bp accuracy_seq binned_bp sample_f1_bp avg_f1_bp cami1_f1_seq n_bins"
    assert [found[name] for name in zeros.split()] == [0] * 7
    assert [found[name] for name in ("purity_bp", "ari_bp", "nmi_seq", "f1_bp")] == [None] * 4
    assert rows(small, "SELECT status FROM runs WHERE run = 'none'") == [("empty",)]


def test_unlabelled_contigs_are_kept_but_not_scored(small, write):
    small.ingest("d", write("more.tsv", RUN + "c7\tx\nc8\tz\n"))
    more, one = score(small, "more"), score(small)
    assert (more["unlabelled_seq"], more["unlabelled_bp"]) == (2 / 7, None)
    assert (more["ari_bp"], more["avg_purity_bp"]) == (one["ari_bp"], one["avg_purity_bp"])

    lengths = TRUTH.replace("genome", "note") + "c7\t\t3000\nc8\t\t2000\n"
    small.ingest("d", contigs=write("lengths.tsv", lengths))
    assert score(small, "more")["unlabelled_bp"] == 5 / 20


def test_contigs_without_bases_give_no_nan(db, write):
    truth = write("truth.tsv", TRUTH + "c7\tD\t0\nc8\tA\t0\n")
    db.ingest("d", write("one.tsv", RUN + "c7\tz\nc8\tw\n"), truth=truth)
    assert score(db)["avg_purity_bp"] == (1 + 7 / 8) / 2
    for view in ("scores", "bins", "genomes", "leaderboard"):
        assert "nan" not in repr(rows(db, f"FROM {view}"))


def test_minimum_length_takes_contigs_from_both_sides(small):
    small.score("long", min_length=2000)
    found = score(small, scoring="long")
    assert (found["ari_bp"], found["binned_bp"], found["avg_completeness_bp"]) == (1, 1, 1)


def test_excluded_genomes_still_contaminate(small):
    small.score("no-a", exclude_genomes=["A"])
    small.score("only", only_genomes=["B", "C"])
    found = score(small, scoring="no-a")
    assert (found["purity_bp"], found["completeness_bp"]) == (7 / 8, 7 / 7.5)
    assert found["binned_bp"] == score(small)["binned_bp"]
    assert score(small, scoring="only") == found | {"scoring": "only"}


def test_a_scoring_reaches_later_runs_and_can_be_redefined(small, write):
    small.score("long", min_length=2000)
    small.ingest("later", write("two.tsv", RUN), truth="truth.tsv")
    assert score(small, "two", "long")["ari_bp"] == 1
    small.score("long", dataset="later", min_length=1)
    assert score(small, "two", "long")["ari_bp"] == score(small)["ari_bp"]
    assert score(small, "one", "long")["ari_bp"] == 1


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"name": "default"}, "cannot be named"),
        ({"name": "s", "alpha": float("nan")}, "alpha is nan"),
        ({"name": "s", "min_length": -1}, "min_length is -1"),
        ({"name": "s", "exclude_genomes": ["a"]}, "no truth has any"),
        ({"name": "s", "dataset": "e"}, "unknown dataset"),
    ],
)
def test_bad_settings_are_refused(small, settings, cause):
    with pytest.raises(BinstoreError, match=cause):
        small.score(**settings)


def test_ties_go_to_the_first_name_in_byte_order(db, write):
    truth = write(
        "truth.tsv", table("contig genome length", [("1", "a", 5), ("2", "B", 5), ("3", "B", 5)])
    )
    db.ingest("d", write("one.tsv", "contig\tbin\n1\tb9\n2\tb9\n3\tb10\n"), truth=truth)
    assert rows(db, "SELECT genome FROM bins WHERE bin = 'b9'") == [("B",)]
    assert rows(db, "SELECT bin FROM genomes WHERE genome = 'B'") == [("b10",)]


@pytest.mark.parametrize("seed", range(2))
def test_names_order_and_threads_change_no_score(tmp_path, write, seed):
    rng = random.Random(seed)
    truth, run = simulate(rng, repeats=30)

    def scored(name, threads):
        db = binstore.connect(tmp_path / f"{name}.duckdb", threads=threads)
        files = (
            write("t.tsv", table("contig genome length", truth)),
            write("one.tsv", table("contig bin", run)),
        )
        db.ingest("d", files[1], truth=files[0])
        return score(db), records(db, "SELECT score_low, score_high FROM leaderboard")

    first = scored("first", threads=1)
    run = [(contig, name[::-1] + "'") for contig, name in rng.sample(run, len(run)) + run[:9]]
    rng.shuffle(truth)
    assert scored("second", threads=4) == first


def test_scores_are_exact_at_a_trillion_bases(db, write):
    truth = table(
        "contig genome length", [("a", "A", 10**12), ("b", "B", 10**12 + 1), ("c", "B", 7)]
    )
    db.ingest("d", write("one.tsv", "contig\tbin\na\tx\nc\tx\nb\ty\n"), truth=write("t.tsv", truth))
    assert score(db)["purity_bp"] == (2 * 10**12 + 1) / (2 * 10**12 + 8)
    assert 1 - score(db)["ari_bp"] == pytest.approx(1.4e-11, rel=1e-4)


def test_sql_functions_give_the_stored_scores_and_take_any_subset(small):
    found = small.sql(
        """SELECT ari(bin, genome) AS ari_seq, nmi(bin, genome, length) AS nmi_bp,
            rand_index(bin, genome, length) AS rand_bp
        FROM memberships JOIN truth USING (dataset, sample, contig, length)"""
    )
    assert found.iloc[0].to_dict() == pytest.approx({name: score(small)[name] for name in found})
    by_size = small.sql(
        """SELECT length > 1000, ari(bin, genome) AS ari
        FROM memberships JOIN truth USING (dataset, sample, contig, length) GROUP BY 1 ORDER BY 1"""
    )
    assert by_size.ari.fillna(-1).tolist() == [-1, 1]


def test_contigs_in_several_bins_score_as_in_amber(db, write, peer_python):
    truth, runs = "", {"once": "", "repeated": ""}
    for seed, repeats in enumerate([0, 10, 150]):
        entries, run = simulate(random.Random(seed), repeats=repeats)
        header = f"\n@Version:0.9.1\n@SampleID:s{seed}\n"
        truth += header + table("@@SEQUENCEID BINID LENGTH", entries[:300])
        runs["once"] += header + table("@@SEQUENCEID BINID", run[:280])
        runs["repeated"] += header + table("@@SEQUENCEID BINID", run)
    paths = [write(f"{name}.binning", text) for name, text in {"truth": truth, **runs}.items()]
    output = paths[0].with_name("amber.tsv")
    subprocess.run([peer_python, ROOT / "benchmarks/amber_scores.py", output, *paths], check=True)

    db.ingest("d", paths[1:], truth=paths[0])
    ours = {(row["sample"], row["run"]): row for row in records(db, "FROM scores")}
    theirs = {(row["Sample"], row["Tool"]): row for row in read_tsv(output)}
    assert ours.keys() == theirs.keys()
    for key, row in theirs.items():
        expected = {
            name: float(row[metric.in_amber])
            for name, metric in METRICS.items()
            # AMBER's accuracy counts a contig once for each of its bins.
            if metric.in_amber and not (name.startswith("accuracy") and ours[key]["overlap_seq"])
        }
        assert {name: ours[key][name] for name in expected} == pytest.approx(expected, abs=1e-9)


def test_every_genome_metric_has_a_value_in_its_range(cami2):
    for row in records(cami2, "FROM scores"):
        for metric in METRICS.values():
            if "genome" in metric.kinds and metric.needs == "truth":
                assert metric.minimum <= row[metric.metric] <= (metric.maximum or float("inf"))
