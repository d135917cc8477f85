import random

from pytest import approx
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from binstore.metrics.dissimilarity import dissimilarity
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
