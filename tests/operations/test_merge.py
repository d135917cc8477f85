"""Moving whole databases: merge, dump and restore, and compact."""

import shutil
from pathlib import Path

import pytest

import binstore
from benchmarks.repeat_rich import repeat_rich_pair
from binstore import BinstoreError
from binstore.demo.plasmids import write_bins
from tests.support import taxa
from tests.support.basics import RUN, TRUTH, members, rows, snapshot, table


@pytest.fixture
def other(write):
    write("two.tsv", "contig\tbin\nc5\tp\nc4\tp\nc9\tq\n")
    return binstore.connect("other.duckdb")


@pytest.fixture(scope="module")
def demo_snapshot(demo):
    return snapshot(demo)


def test_merging_gives_what_one_ingest_gives_and_is_idempotent(small, other):
    whole = binstore.connect("whole.duckdb")
    for db in (other, whole):
        db.ingest("e", "one.tsv", truth="truth.tsv")
        db.ingest("d", ["two.tsv", "one.tsv"], truth="truth.tsv")
        db.score("short", min_length=600)
    for db in (small, whole):
        db.score("long", min_length=2000)

    assert small.merge(other.path) == 2
    assert snapshot(small) == (expected := snapshot(whole))
    assert small.merge([other.path, whole.path, small.path]) == 0
    assert snapshot(small) == expected


def test_a_whole_database_survives_a_merge_under_other_keys(small, demo, demo_snapshot):
    small.merge(demo.path)
    small.remove("d")
    assert snapshot(small) == demo_snapshot


def test_merging_does_not_score_again(small, other):
    other.ingest("d", "two.tsv", truth="truth.tsv")
    with other.write() as session:
        session.run("UPDATE _store.score SET ari_bp = 42")
    small.merge(other.path)
    assert rows(small, "SELECT run FROM scores WHERE ari_bp = 42") == [("two",)]


def test_runs_are_scored_against_a_truth_from_the_other_side(small, other):
    other.ingest("d", "two.tsv")
    reverse = binstore.connect(shutil.copy(other.path, "reverse.duckdb"))
    reverse.merge(small.path)
    small.merge(other.path)
    assert rows(small, "SELECT run, purity_bp FROM scores") == [("one", 14 / 15), ("two", 1)]
    assert snapshot(reverse) == snapshot(small)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"runs": RUN.replace("c3\ty", "c3\tx")}, "run 'one' of sample 'd'"),
        ({"truth": TRUTH.replace("c3\tA", "c3\tB")}, "the truth of sample 'd'"),
        ({"truth": TRUTH.replace("\n", "\t5\n").replace("h\t5", "h\ttaxid")}, "or taxa there"),
        ({"contigs": "c1\t4000\nc2\t3000\n"}, "the contigs of sample 'd' lack 4"),
        ({"truth": TRUTH.replace("4000", "4001")}, "contig 'c1' has another length"),
        ({"contigs": "k1\t500\n"}, "the contigs of sample 'd' lack 6"),
        ({"runs": "plasmid\tcontig\tcontig_len\np\tc1\t4000\n"}, "of kind plasmid there"),
    ],
)
def test_conflicts_are_refused(small, other, write, files, cause):
    other.ingest("d", **{role: write("theirs/one.tsv", text) for role, text in files.items()})
    before = small.path.read_bytes()
    with pytest.raises(BinstoreError, match=cause):
        small.merge(other.path)
    assert small.path.read_bytes() == before


def test_plasmid_sides_may_share_no_contig_but_not_for_a_prefix(db, other, write):
    def plasmid(*contigs):
        return table("plasmid contig contig_len", [("p", contig, 500) for contig in contigs])

    db.ingest("d", truth=write("truth.tsv", plasmid("k1", "k2")))
    other.ingest("d", write("run.tsv", plasmid("s1_k1", "s1_k2")))
    with pytest.raises(BinstoreError, match="carry the prefix 's1_'"):
        db.merge(other.path)
    other.ingest("d", write("run.tsv", plasmid("k3", "k4")))
    db.merge(other.path)
    assert rows(db, "SELECT dissimilarity FROM scores") == [(1,)]


def test_unknown_taxa_are_noted_once_and_plasmids_may_still_share_contigs(db, other, write, caplog):
    run, truth = write("run.txt", taxa.assignments(c1=21, c2=999)), write("truth.txt", taxa.TRUTH)
    other.ingest("t", run, truth=truth, kind="taxon", taxonomy=taxa.write_dump(write))
    shared = table("plasmid contig contig_len", [("p", "k1", 500), ("q", "k1", 500)])
    other.ingest("p", write("plasmids.tsv", shared))
    caplog.clear()
    assert [db.merge(other.path), db.merge(other.path)] == [2, 0]
    assert caplog.text.count("run.txt: the taxonomy lacks 1 id ('999')") == 1


def test_the_longer_search_wins_a_merge(db, other, tmp_path):
    predicted, true, lengths = repeat_rich_pair(0, 14)
    write_bins(tmp_path / "a.tsv", predicted, lengths)
    write_bins(tmp_path / "b.tsv", true, lengths)
    for side, budget in [(db, 0), (other, 10)]:
        side.ingest("d", ["a.tsv", "b.tsv"])
        side.compare(budget=budget)
    assert rows(db, "SELECT proven FROM comparisons") == [(False,)]
    db.merge(other.path)
    assert snapshot(db) == snapshot(other)


def test_scorings_of_one_name_must_agree(small, other):
    other.ingest("e", "one.tsv", truth="truth.tsv")
    other.score("long", min_length=1000)
    small.score("long", min_length=2000)
    with pytest.raises(BinstoreError, match="scoring 'long' has other settings"):
        small.merge(other.path)


def test_a_dump_restores_everything_but_local_folders(demo, demo_snapshot, db):
    demo.dump("dump [1]")
    db.restore("dump [1]")
    assert snapshot(db) == demo_snapshot
    assert rows(db, "FROM _store.binning WHERE contains(source_path, '/')") == []
    with pytest.raises(BinstoreError, match="exists already"):
        db.restore("dump [1]")

    Path("dump [1]/membership.parquet").unlink()
    with pytest.raises(BinstoreError, match=r"lacks membership\.parquet"):
        binstore.connect("partial.duckdb").restore("dump [1]")


def test_compacting_gives_back_the_space_of_what_was_removed(small, write):
    entries = [(f"contig_{n * 7919}", f"g{n % 97}", n + 1) for n in range(150_000)]
    small.ingest("big", truth=write("big.tsv", table("contig genome length", entries)))
    small.ingest("d", write("two.tsv", RUN))
    small.remove("big")
    before = snapshot(small)
    assert small.compact() > 500_000
    assert snapshot(small) == before


@pytest.mark.parametrize("is_truth_ours", [False, True])
def test_a_truth_from_the_other_side_keeps_comparisons_and_joins_pieces(
    db, other, write, caplog, is_truth_ours
):
    with_truth, with_runs = (db, other) if is_truth_ours else (other, db)
    with_truth.ingest("d", truth=write("truth.tsv", TRUTH))
    lengths = "contig\tbin\tlength\n" + TRUTH.partition("\n")[2]
    runs = [write("one.tsv", lengths), "two.tsv", write("concoct.csv", "c1.0,0\nc1.1,0\nc4,1\n")]
    with_runs.ingest("d", runs)
    with_runs.compare()
    before = rows(with_runs, "SELECT ari_seq FROM comparisons WHERE run_a = 'one'")
    db.merge(other.path)
    assert rows(db, "SELECT ari_seq FROM comparisons WHERE run_a = 'one'") == before != []
    assert members(db, "concoct") == {"0": ["c1"], "1": ["c4"]}
    assert "two.tsv: 1 of 3 contigs are not in the truth" in caplog.text


def test_assemblies_and_descriptions_merge_in_either_order(db, other, write, caplog):
    write("truth.tsv", TRUTH)
    write("one.tsv", RUN)
    for side, assembly, column in [(db, "k51", "host"), (other, "k83", "depth")]:
        side.ingest(
            "d",
            "one.tsv",
            truth="truth.tsv",
            assembly=assembly,
            sample_info=write("samples.tsv", f"sample\t{column}\nd\t1\n"),
            genome_info=write("genomes.tsv", f"genome\t{column}\nA\t1\n"),
        )
    reverse = binstore.connect(shutil.copy(other.path, "reverse.duckdb"))
    reverse.merge(db.path)
    assert db.merge(other.path) == 1
    described = {"host": "1", "depth": "1"}
    for merged in (db, reverse):
        found = rows(merged, "SELECT assembly, metadata FROM _store.sample ORDER BY assembly")
        assert found == [("k51", described), ("k83", described)]
        assert rows(merged, "SELECT attributes FROM _store.genome_info") == [(described,)]

    other.ingest("d", sample_info=write("samples.tsv", "sample\tdepth\nd\t2\n"))
    db.merge(other.path)
    assert "sample 'd' in dataset 'd' has another description" in caplog.text


@pytest.mark.parametrize("are_reports_ours", [False, True])
def test_reports_and_memberships_from_two_sides_make_one_run(db, other, write, are_reports_ours):
    write("report.tsv", "Name,Completeness,Contamination\nx,95,1\ny,60,2\n")
    report = "one=report.tsv"
    files = {"runs": write("one.tsv", RUN), "truth": write("truth.tsv", TRUTH)}
    with_reports, with_bins = (db, other) if are_reports_ours else (other, db)
    with_reports.ingest("d", quality=report)
    with_bins.ingest("d", **files)
    whole = binstore.connect("whole.duckdb")
    whole.ingest("d", **files, quality=report)
    assert db.merge(other.path) == 0
    assert snapshot(db) == snapshot(whole)
