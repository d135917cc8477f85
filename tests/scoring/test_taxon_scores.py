"""Taxonomic runs: their scores at each rank, and the part of the taxonomy that is kept."""

import io
import tarfile
import zipfile
from itertools import product

import pytest

import binstore
from binstore.errors import BinstoreError
from binstore.formats.readers import read_binning
from binstore.taxonomy.ncbi import Taxonomy
from tests.support.basics import read_tsv, records, rows, snapshot
from tests.support.taxa import NODES, TRUTH, assignments, dump_files, write_dump

RUN = assignments(c1=91, c2=22, c3=20, c4=31, c5=31)

AMBER_NAMES = {
    "accuracy_{}": "accuracy_{}",
    "ari_{}": "adjusted_rand_index_{}",
    "rand_{}": "rand_index_{}",
    "avg_f1_{}": "f1_score_{}",
    "sample_f1_{}": "f1_score_per_{}",
    "misclassification_{}": "misclassification_{}",
    "binned_{}": "percentage_of_assigned_{}s",
    "avg_purity_{}": "precision_avg_{}",
    "avg_purity_sem_{}": "precision_avg_{}_sem",
    "purity_{}": "precision_weighted_{}",
    "avg_completeness_{}": "recall_avg_{}",
    "avg_completeness_sem_{}": "recall_avg_{}_sem",
    "completeness_{}": "recall_weighted_{}",
    "unifrac_{}": "unifrac_{}",
}


@pytest.fixture
def ingest(db, write):
    def run(text=RUN, dump=None, into=db):
        truth, dump = write("truth.binning", TRUTH), dump or write_dump(write)
        into.ingest("t", write("one.txt", text), truth=truth, kind="taxon", taxonomy=dump)
        return into

    return run


def by_rank(db, condition="scoring = 'default' AND run = 'one'"):
    return {row["rank"]: row for row in records(db, f"FROM taxon_scores WHERE {condition}")}


def lineage(db, label):
    found = rows(db, f"SELECT lineage FROM lineages WHERE label = '{label}'")[0][0]
    return [(taxon["rank"], taxon["taxid"]) for taxon in found]


def test_cami2_submissions_agree_with_amber(db, reference):
    data = reference / "cami2-strain-madness"
    runs, dump = data / "taxa/runs/{run}.binning", data / "taxa/taxdump"
    db.ingest("taxa", runs, truth=data / "truth.binning", kind="taxon", taxonomy=dump)
    scores = {(row["run"], row["rank"]): row for row in records(db, "FROM taxon_scores")}
    expected = read_tsv(data / "taxa/amber-2.0.8.tsv")
    assert len(scores) == len(expected) == 35
    for row in expected:
        for (ours, theirs), unit in product(AMBER_NAMES.items(), ["bp", "seq"]):
            text = row[theirs.format(unit)]
            wanted = pytest.approx(float(text), abs=1e-9, rel=0) if text else None
            assert scores[row["Tool"], row["rank"]][ours.format(unit)] == wanted
    assert rows(db, "SELECT count(*) FROM lineages WHERE NOT is_known") == [(31,)]


def test_each_rank_judges_the_contigs_whose_truth_has_it(ingest):
    db = ingest()
    scores = by_rank(db)
    assert [*scores] == ["superkingdom", "phylum", "genus", "species", "strain"]
    assert scores["genus"]["accuracy_bp"] == scores["genus"]["ari_seq"] == 1
    species = scores["species"]
    assert species["purity_bp"] == 5500 / 8500
    assert species["completeness_bp"] == 5500 / 9500
    assert species["binned_seq"] == 3 / 4
    assert species["avg_purity_seq"] == pytest.approx(2 / 3)
    assert rows(
        db,
        """SELECT taxid, name, purity_bp, completeness_bp FROM taxa
        WHERE rank = 'species' ORDER BY taxid""",
    ) == [
        (21, "Escherichia coli", 1, 4 / 7),
        (22, "Escherichia albertii", 0, 0),
        (31, "Vibrio cholerae", 1, 1),
    ]


def test_a_rank_that_the_run_never_reaches_scores_zero(ingest):
    strain = by_rank(ingest())["strain"]
    assert (strain["n_bins"], strain["sample_f1_bp"], strain["purity_bp"]) == (0, 0, None)


def test_unifrac_adds_up_the_mass_that_is_missing_below_each_branch(ingest):
    # E. coli lacks 3000 bp of 10000, E. albertii 1000 and the strain 4000.
    assert by_rank(ingest())["genus"]["unifrac_bp"] == pytest.approx(0.8)
    assert by_rank(ingest(TRUTH))["genus"]["unifrac_bp"] == 0
    # Each genus is four ranks below the phylum, since the lineages skip three.
    phylum_only = assignments(c1=10, c2=10, c3=10, c4=10, c5=10)
    assert by_rank(ingest(phylum_only))["genus"]["unifrac_bp"] == pytest.approx(4 + 0.95 + 0.4)


def test_a_run_that_classifies_nothing_is_empty(ingest):
    db = ingest(assignments(c1=0, c2=0))
    assert rows(db, "SELECT status FROM runs") == [("empty",)]
    assert rows(db, "SELECT DISTINCT accuracy_bp, unifrac_bp FROM taxon_scores") == [(0, None)]


def test_small_taxa_and_short_contigs_leave_under_their_scorings(ingest):
    db = ingest()
    db.score("filtered", drop_smallest=20)
    db.score("long", min_length=2000)
    filtered = by_rank(db, "scoring = 'filtered'")["species"]
    assert (filtered["n_bins"], filtered["completeness_bp"]) == (2, 4000 / 9500)
    assert rows(db, "SELECT taxid FROM taxa WHERE dropped ORDER BY 1") == [(30,), (31,)]
    assert by_rank(db, "scoring = 'long'")["species"]["completeness_bp"] == 4 / 7


def test_dropping_a_false_taxon_leaves_the_completeness_alone(ingest):
    db = ingest(assignments(c1=21, c2=21, c3=40))
    db.score("filtered", drop_smallest=20)
    plain, filtered = (by_rank(db, f"scoring = '{name}'") for name in ("default", "filtered"))
    assert (plain["phylum"]["avg_purity_bp"], filtered["phylum"]["avg_purity_bp"]) == (0.5, 1)
    assert plain["phylum"]["avg_completeness_bp"] == filtered["phylum"]["avg_completeness_bp"]


def test_the_leaderboard_takes_a_rank(ingest, write, cli):
    db = ingest()
    db.ingest("t", write("two.txt", assignments(c1=21, c2=21, c3=31)))
    assert [*db.leaderboard(rank="genus").run] == ["one", "two"]
    assert [*db.leaderboard(rank="species").run] == ["two", "one"]
    shown = cli("leaderboard").stdout
    assert shown.startswith("t, species")
    assert "from: superkingdom, phylum, genus, species, strain." in shown


def test_merged_ids_are_followed_and_an_unranked_node_under_a_species_is_a_strain(ingest):
    db = ingest()
    assert lineage(db, 91) == [("superkingdom", 2), ("phylum", 10), ("genus", 20), ("species", 21)]
    assert lineage(db, 25) == [*lineage(db, 21), ("strain", 24)]


def test_a_dump_without_superkingdoms_has_the_newer_ranks(ingest, write):
    ranks = {5: "cellular root", 2: "domain"}
    nodes = [(n, parent, ranks.get(n, rank), name) for n, parent, rank, name in NODES]
    nodes += [(50, 1, "acellular root", "Viruses"), (51, 50, "realm", "Riboviria")]
    db = ingest(assignments(c1=21, c2=51), write_dump(write, nodes=nodes))
    assert [*by_rank(db)][:4] == ["cellular root", "domain", "kingdom", "phylum"]
    assert lineage(db, 51) == [("acellular root", 50), ("realm", 51)]
    assert by_rank(db)["cellular root"]["binned_seq"] == 1 / 5


def test_unknown_ids_are_counted_and_shown(ingest, caplog):
    db = ingest(assignments(c1=21, c2=777, c3=777, c4=-2))
    assert "lacks 2 ids ('-2', '777'), which leaves 3 contigs" in caplog.text
    species = by_rank(db)["species"]
    assert (species["n_unknown"], species["binned_seq"]) == (3, 1 / 4)


def test_new_ids_need_the_dump_again(ingest, write):
    db = ingest()
    before, later = db.path.read_bytes(), write("two.txt", assignments(c1=24, c2=21))
    with pytest.raises(BinstoreError, match=r"(?s)two.txt: 1 label .*'24'.*--taxonomy"):
        db.ingest("t", later)
    assert db.path.read_bytes() == before
    db.ingest("t", later, taxonomy=write_dump(write))
    assert by_rank(db, "run = 'two'")["strain"]["accuracy_bp"] == 1


def test_another_release_scores_all_runs_again(ingest, write, tmp_path):
    newer = write_dump(
        write, "newer", nodes=[n for n in NODES if n[0] != 22], merged=[(22, 21), (91, 21)]
    )
    db = ingest()
    db.ingest("t", taxonomy=newer)
    assert by_rank(db)["species"]["purity_bp"] == 1
    assert snapshot(db) == snapshot(ingest(dump=newer, into=binstore.connect(tmp_path / "b.db")))


def test_shards_merge_to_the_whole(ingest, write, tmp_path):
    shard = binstore.connect(tmp_path / "shard.db")
    two = write("two.txt", assignments(c1=24, c2=21))
    db = ingest()
    options = {"truth": "truth.binning", "kind": "taxon", "taxonomy": "taxdump"}
    shard.ingest("t", two, **options)
    shard.merge(db.path)
    db.ingest("t", two, **options)
    assert snapshot(shard) == snapshot(db)


def archive(suffix):
    buffer = io.BytesIO()
    if suffix == "zip":
        with zipfile.ZipFile(buffer, "w") as packed:
            for name, text in dump_files().items():
                packed.writestr(name, text)
    else:
        with tarfile.open(fileobj=buffer, mode="w:gz") as packed:
            for name, text in dump_files().items():
                member = tarfile.TarInfo(f"taxdump/{name}")
                member.size = len(text)
                packed.addfile(member, io.BytesIO(text.encode()))
    return buffer.getvalue()


@pytest.mark.parametrize("suffix", ["zip", "tar.gz"])
def test_the_dump_may_be_an_archive(write, tmp_path, suffix):
    taxonomy = Taxonomy(write(f"dump.{suffix}", archive(suffix)), tmp_path)
    assert taxonomy.lineage(91)[-1] == ("species", 7, 21, "Escherichia coli")


def test_a_large_dump_may_be_in_any_order_and_have_windows_line_ends(write, tmp_path):
    nodes = [*((n, 20, "species", f"Species {n}") for n in range(70_000, 100, -1)), *NODES]
    for name, text in dump_files(nodes).items():
        write(f"taxdump/{name}", text.replace("\n", "\r\n") + "\r\n")
    taxonomy = Taxonomy(tmp_path / "taxdump", tmp_path)
    for n in range(101, 70_000, 97):
        assert [taxon.name for taxon in taxonomy.lineage(n)[2:]] == ["Escherichia", f"Species {n}"]
    assert taxonomy.lineage(70_001) is None


DAMAGE = [
    ("taxdump/nodes.dmp", "", "nodes.dmp is missing or empty"),
    ("taxdump/nodes.dmp", "1\t|\t1\t|\tno rank\t|\n21\t|\t2", "nodes.dmp:2: the row is not"),
    ("taxdump/nodes.dmp", "21\t|\t20\t|\tspecies\t|\n", "20 is a parent, but has no row"),
    ("taxdump/nodes.dmp", "21\t|\t2\t|\tx\t|\n2\t|\t21\t|\tx\t|\n", "is its own ancestor"),
    ("taxdump/merged.dmp", "91 21\n", "merged.dmp:1: the row is not"),
    ("cut.tar.gz", archive("tar.gz")[:300], "cannot be unpacked"),
    ("table.tsv", "contig\ttaxid\n", "cannot be unpacked"),
]


@pytest.mark.parametrize(("name", "content", "message"), DAMAGE, ids=range(len(DAMAGE)))
def test_a_damaged_dump_is_refused(write, tmp_path, name, content, message):
    folder, path = write_dump(write), write(name, content)
    with pytest.raises(BinstoreError, match=message):
        Taxonomy(folder if path.parent == folder else path, tmp_path).lineage(21)


REFUSED = [
    (RUN + "c1\t31\n", "1 contig with several taxa: 'c1'"),
    (assignments(c1="Escherichia coli"), "neither a taxon id nor a lineage"),
    (assignments(c1="g__Escherichia"), "Name taxa one way"),
    ("C\tc1\t#REF!\t4000\t0:1\nC\tc2\t21\t3000\t0:1\n", "nor a lineage: '#REF!'"),
    ("contig\tbin\nc1\t21\n", "does not give each contig a taxon"),
    ("@@SEQUENCEID\tBINID\nc1\t21\n", "no TAXID column"),
    (" 99.5\t20\t3\tR\t1\troot\n 90.0\t17\t0\tD\t2\t  Bacteria\n", "not a report"),
]


def test_runs_that_would_score_wrongly_are_refused(ingest):
    before = (db := ingest()).path.read_bytes()
    for text, message in REFUSED:
        with pytest.raises(BinstoreError, match=message):
            ingest(text)
    assert db.path.read_bytes() == before


ALIKE = [
    "C\tc1\t91\t4000\t" + "21:3 0:1 " * 150_000 + "\nC\tc2\t22\t3000\tA:5 22:9 \n"
    "U\tc3\t0\t1000\t0:966\n",
    "C\tc1\tE. coli (taxid 21)\t98|94\t21:3 |:| 0:60\nC\tc2\tE. albertii (taxid 22)\t9|9\t|:|\n"
    "U\tc3\tunclassified (taxid 0)\t98|94\t0:64 |:| 0:60\n",
    "C\tc1\t21\nC\tc2\t22\nU\tc3\t0\n",
    "c1\t21\nc2\t22\nc3\t0\n",
    "21,c1\n22,c2\n",
    "My results\n\nTax ID;Contig;bin\r\n21.0;c1;x\r\n22.0;c2;x\r\n;c3;x\r\n",
    "@SampleID:t\n@@SEQUENCEID\tBINID\tTAXID\nc1\tx\t21\nc2\tx\t22\n",
]


def test_formats_of_assignments_read_alike(db, write):
    runs = [write(f"run{n}.txt", text) for n, text in enumerate(ALIKE)]
    truth, dump = write("truth.binning", TRUTH), write_dump(write)
    db.ingest("t", runs, truth=truth, kind="taxon", taxonomy=dump)
    found = "SELECT purity_bp, binned_seq, n_unknown FROM taxon_scores WHERE rank = 'species'"
    assert rows(db, found) == [(4 / 7, 0.5, 0)] * len(ALIKE)


def test_a_bin_named_c_is_not_taken_for_kraken2(write):
    (chunk,) = read_binning(write("run.tsv", "C\tc1\t4000\nC\tc2\t3000\n"), "bin", None)
    assert chunk.layout.format.name == "table"


def test_named_lineages_need_no_dump(db, write):
    above = "d__Bacteria;p__Bacillota;c__Bacilli;o__Bacillales;f__Bacillaceae;g__Bacillus"
    truth = f"contig\tclassification\tlength\nc1\t{above};s__Bacillus a\t3\nc2\t{above};s__\t1\n"
    names = "Firmicutes,Bacilli,Bacillales,Bacillaceae,Bacillus"
    runs = {
        "one": write("a.csv", f"c1,{names},Bacillus a\nc2,{names},__Unclassified__\n"),
        "two": write("b.tsv", f"c1\t{above};s__unassigned\nc2\tUnclassified\n"),
        "three": write("c.csv", "contig,Genus,Species\nc1,Bacillus,Bacillus b\nc2,Bacillus,\n"),
    }
    db.ingest("t", runs, truth=write("truth.tsv", truth), kind="taxon")
    assert rows(
        db,
        """SELECT run, list(accuracy_bp ORDER BY depth) FROM taxon_scores
        WHERE rank IN ('phylum', 'genus', 'species') GROUP BY run ORDER BY run""",
    ) == [("one", [0, 1, 1]), ("three", [0, 1, 0]), ("two", [0.75, 0.75, 0])]


def test_a_rank_counts_only_the_samples_whose_truth_reaches_it(db, write):
    write("fine/truth.txt", TRUTH)
    write("coarse/truth.txt", "@@SEQUENCEID\tTAXID\tLENGTH\nc1\t20\t4000\nc2\t30\t3000\n")
    for sample in ("fine", "coarse"):
        write(f"{sample}/one.txt", assignments(c1=21, c2=22))
    dump = write_dump(write)
    db.ingest("t", "{sample}/one.txt", truth="{sample}/truth.txt", kind="taxon", taxonomy=dump)
    db.ingest("t", "two=fine/one.txt", sample="fine")
    board = """SELECT taxon_rank, n_samples, n_missing FROM leaderboard
        WHERE run = 'two' AND taxon_rank IN ('genus', 'species')"""
    assert rows(db, board) == [("genus", 2, 1), ("species", 1, 0)]
