import random
import shutil

from pytest import approx
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

import binstore
from binstore.demo.plasmids import write_benchmark
from binstore.ingest.load import load
from binstore.ingest.sources import Source
from binstore.metrics.dissimilarity import dissimilarity
from binstore.scoring import pairs_layout, pairs_storing
from binstore.store import definition
from tests.support.basics import RUN, TRUTH, records, rows, table

OTHER = "contig\tbin\nc1\tp\nc2\tp\nc3\tq\nc4\tr\nc5\tr\nc6\tr\n"
DISAGREEMENTS = "SELECT contig, bin_a, bin_b, reason FROM disagreements ORDER BY contig"


def test_genome_runs_are_compared_without_a_truth(db, write):
    rng = random.Random(1)
    lengths = {f"k_{n}": rng.randint(1, 9) for n in range(300)}
    runs = [
        {c: str(rng.choice([n % 7, n % 7, n % 5])) for n, c in enumerate(lengths) if n % skip}
        for skip in (9, 11)
    ]
    for name, run in zip("ba", reversed(runs), strict=True):
        entries = [(contig, label, lengths[contig]) for contig, label in run.items()]
        db.ingest("d", write(f"{name}.tsv", table("contig bin length", entries)))
    assert db.compare() == (1, 0)
    [found] = records(db, "FROM comparisons")
    assert (found["run_a"], found["run_b"]) == ("a", "b")
    both = sorted(runs[0].keys() & runs[1].keys())
    for unit, items in {"seq": both, "bp": [c for c in both for _ in range(lengths[c])]}.items():
        labels = [[run[contig] for contig in items] for run in runs]
        assert found[f"ari_{unit}"] == approx(adjusted_rand_score(*labels))
        assert found[f"nmi_{unit}"] == approx(normalized_mutual_info_score(*labels))
    sides = ({b: [c for c in run if run[c] == b] for b in run.values()} for run in runs)
    assert found["dissimilarity"] == approx(dissimilarity(*sides, lengths).dissimilarity)


def test_views_show_where_runs_disagree_and_agree(small, write):
    small.ingest("d", write("two.tsv", OTHER))
    small.compare()
    assert rows(small, DISAGREEMENTS) == [("c3", "y", "q", "split"), ("c6", None, "r", "missing")]
    agreed = "SELECT runs, bins, contigs, size_bp, unanimous FROM agreed_bins"
    assert rows(small, agreed) == [(["one", "two"], ["x", "p"], ["c1", "c2"], 7000, True)]
    small.ingest("d", write("three.tsv", "contig\tbin\nc1\tz\n"))
    assert rows(small, "SELECT n_runs, unanimous FROM agreed_bins") == [(2, False)]


def test_without_lengths_only_what_needs_them_is_missing(db, write, cli):
    db.ingest("d", [write("one.tsv", RUN), write("two.tsv", OTHER)])
    assert "--contigs" in cli("compare").stderr
    query = "SELECT dissimilarity, proven, ari_bp, ari_seq FROM comparisons"
    assert rows(db, query) == [(None, None, None, approx(6 / 11))]
    assert rows(db, DISAGREEMENTS) == [("c3", "y", "q", "split"), ("c6", None, "r", "missing")]

    db.ingest("d", contigs=write("lengths.tsv", TRUTH))
    assert db.compare() == (1, 0)
    assert None not in rows(db, query)[0]


def test_only_new_and_replaced_runs_are_compared_again(small, write):
    small.ingest("d", [write("two.tsv", OTHER), write("three.tsv", OTHER)])
    assert [small.compare().added, small.compare().added] == [3, 0]
    small.ingest("d", write("two.tsv", RUN))
    assert rows(small, "SELECT run_a, run_b FROM comparisons") == [("one", "three")]
    assert small.compare().added == 2
    assert rows(small, "SELECT run_a, run_b FROM comparisons WHERE dissimilarity = 0") == [
        ("one", "two")
    ]


def test_a_scoring_sets_the_minimum_length(small, write):
    small.ingest("d", write("two.tsv", OTHER))
    small.score("long", min_length=2000)
    small.compare(scoring="long")
    assert rows(small, "SELECT scoring, dissimilarity, ari_bp FROM comparisons") == [("long", 0, 1)]


def test_the_command_says_why_it_compared_nothing(small, cli):
    assert "takes two" in cli("compare").stderr
    assert "budget is -1" in cli("compare", "--budget", "-1", status=1).stderr
    assert "budget is nan" in cli("compare", "--budget", "nan", status=1).stderr
    assert "Did you mean 'default'" in cli("compare", "--scoring", "defualt", status=1).stderr


def test_comparisons_outlive_a_change_of_truth(small, write):
    small.ingest("d", write("two.tsv", OTHER))
    small.compare()
    before = rows(small, "FROM comparisons"), rows(small, "FROM scores")
    small.ingest("d", truth=write("truth.tsv", TRUTH.replace("c3\tA", "c3\tB")))
    assert rows(small, "FROM comparisons") == before[0] != []
    assert rows(small, "FROM scores") != before[1]
    small.ingest("d", truth=write("truth.tsv", TRUTH.replace("4000", "4001")))
    assert rows(small, "FROM comparisons") == []


def test_runs_of_different_assemblies_are_never_mixed(db, write):
    # The contigs and bins have the same names in both assemblies.
    for assembly, runs in {"k21": (RUN, OTHER), "k99": (RUN, RUN)}.items():
        write(f"{assembly}/contigs.lengths", TRUTH)
        for name, content in zip("ab", runs, strict=True):
            write(f"{assembly}/{name}.tsv", content)
    db.ingest("d", "{assembly}/{run}.tsv", contigs="{assembly}/contigs.lengths")
    assert db.compare().added == 2
    query = "SELECT assembly, dissimilarity > 0 FROM comparisons"
    assert rows(db, query) == [("k21", True), ("k99", False)]
    for view in ("errors", "disagreements"):
        assert rows(db, f"SELECT DISTINCT assembly FROM {view}") == [("k21",)]
    assert rows(db, "SELECT assembly, bins, unanimous FROM agreed_bins ORDER BY ALL") == [
        ("k21", ["x", "p"], True),
        ("k99", ["x", "x"], True),
        ("k99", ["y", "y"], True),
    ]


def test_a_run_known_only_from_a_report_is_passed_over(small, write):
    small.ingest("d", write("two.tsv", RUN))
    with small.write() as session:
        load(session, "d", None, [Source("run", None, run="unseen", has_memberships=False)])
    assert rows(small, "SELECT count(*) FROM runs") == [(3,)]
    assert small.compare().added == 1
    assert rows(small, "SELECT DISTINCT unanimous FROM agreed_bins") == [(True,)]


def test_reading_and_storing_in_many_batches_changes_nothing(db, tmp_path, monkeypatch):
    write_benchmark(tmp_path / "in", seed=1, n_isolates=3)
    db.ingest("d", "in/{sample}/{run}_bins.tsv")
    batched = binstore.connect(shutil.copy(db.path, "batched.duckdb"))
    db.compare()
    monkeypatch.setattr(pairs_layout, "MAX_ENTRIES", 1)
    monkeypatch.setattr(pairs_storing, "_MAX_WAITING_ROWS", 40)
    batched.compare()
    for view in ("comparisons", "disagreements"):
        assert rows(db, f"FROM {view} ORDER BY ALL") == rows(batched, f"FROM {view} ORDER BY ALL")


def test_an_upgrade_finds_the_same_largest_parts_as_compare(db, tmp_path):
    write_benchmark(tmp_path / "in", seed=2, n_isolates=3)
    db.ingest("d", "in/{sample}/{run}_bins.tsv", truth="in/{sample}/truth.tsv")
    db.score("long", min_length=3000)
    db.compare(scoring="long")
    with db.read() as session:
        for name in ("comparison", "membership", "repeat_copy", "sample", "scoring", "contig"):
            session.run(f"CREATE TEMP TABLE old_{name} AS FROM _store.{name}")
        session.run(definition.scripts("migrations")["2_pairs.sql"])
        stored = session.rows("FROM _store.largest_part ORDER BY ALL")
        assert session.rows("FROM old_largest_part ORDER BY ALL") == stored != []
