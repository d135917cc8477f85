import gzip
import random
from pathlib import Path

import numpy as np
import pytest

from benchmarks.simulate_reads import simulate_reads
from binstore.errors import BinstoreError
from binstore.operations.clame.reads import read_graph
from tests.support.basics import records, rows, snapshot, table

READS, GENOMES = simulate_reads(4000, depths=(20, 60), repeat_bp=300, copies=1, seed=7)
NAMED = [(f"r{n}", read.decode()) for n, read in enumerate(READS)]
FASTA = "".join(f">{name} lane 1\n{read}\n" for name, read in NAMED)
TRUTH = table("read genome length", ((f"r{n}", genome, 150) for n, genome in enumerate(GENOMES)))
RESULT_VIEWS = ("memberships", "mad_rounds", "mad_histograms", "contig_values")

PAF_ROW = "{}\t150\t0\t90\t+\t{}\t150\t60\t150\t60\t{}\t0\ttp:A:S\n"
GRAPHS = {
    "edges.tsv": "a\tb\nc\tb\nb\ta\nd\td\n",
    "edges.csv": 'My graph\r\n\r\nSource,Target,Weight\r\na,b,1\r\n,,\r\n"b", c,2\r\nd,d,1\r\n',
    "weights.tsv": "weight\tto\tfrom\n1\ta\tb\n\tb\tc\n1\td\td\n",
    "edges.txt": "# pairs\na b\nb  c\nd d\n",
    "overlaps.paf": "".join(
        PAF_ROW.format(*row) for row in [(*"ab", 90), (*"cb", 70), (*"dc", 69)]
    ),
    "graph.gfa": "H\tVN:Z:1.0\nS\td\t*\nS\ta\tAC\nL\ta\t+\tb\t-\t0M\nL\tb\t+\tc\t+\t*\n",
    "out.result": "0\t0\t2\t\n1\t1\t\n2\t0\t2\t3\t\n3\t2\t3\t\n",
}


def results(db):
    return [rows(db, f"FROM {view} ORDER BY ALL") for view in RESULT_VIEWS]


def test_the_command_stores_a_scored_run_and_writes_its_bins(db, write, cli):
    db.ingest("d", truth=write("truth.tsv", TRUTH))
    arguments = "clame --dataset d --run c --min-size 100 --fasta bins".split()  # noqa: SIM905
    assert "2 bins" in cli(*arguments, write("reads.fa", FASTA)).stderr
    [score] = records(db, "FROM scores")
    assert score["precision_seq"] > 0.95
    assert score["binned_seq"] > 0.85
    assert rows(db, "SELECT tool, parameters['min_size'], cpu_seconds > 0 FROM runs") == [
        ("binstore clame", "100", True)
    ]
    db.ingest("d", {"files": "bins"})
    found = "SELECT bin, contig FROM memberships WHERE run = '{}' ORDER BY ALL"
    assert rows(db, found.format("files")) == rows(db, found.format("c"))
    header, read = Path("bins/bin_1.fasta").read_text().split("\n")[:2]
    assert f"{header}\n{read}\n" in FASTA


def test_rounds_and_histograms_account_for_every_read(db, write):
    db.clame("d", "c", write("reads.fa", FASTA), min_size=100)
    rounds = records(db, "FROM mad_rounds")
    assert rounds[0]["n_removed"] > 0
    for each in rounds:
        left = sum(child["size"] for child in rounds if child["parent_round"] == each["round"])
        assert left == (0 if each["stop"] else each["size"] - each["n_removed"])
    assert rows(
        db, "SELECT bin, sum(n_before), sum(n_after) FROM mad_histograms GROUP BY bin ORDER BY bin"
    ) == rows(
        db, f"SELECT bin, {rounds[0]['size']}, count(*) FROM memberships GROUP BY bin ORDER BY bin"
    )


def test_order_case_format_and_compression_change_nothing(db, write):
    db.clame("d", "c", write("reads.fa", FASTA), min_size=20)
    expected = results(db)
    shuffled = random.Random(0).sample(NAMED, len(NAMED))
    fastq = "".join(f"@{name}\r\n{read.lower()}\r\n+\r\n{'@' * 150}\r\n" for name, read in shuffled)
    db.clame("d", "c", write("reads.gz", gzip.compress(fastq.encode())), min_size=20)
    assert results(db) == expected


@pytest.mark.parametrize("name", GRAPHS)
def test_every_graph_format_gives_the_same_graph(name, write):
    write("out.index", ">a\t0\n>d\t1\n>b\t2\n>c\t3\n")
    reads = read_graph(write(name, GRAPHS[name]))
    assert reads.names == ["a", "b", "c", "d"]
    assert np.transpose(reads.graph.edges.nonzero()).tolist() == [[0, 1], [1, 2]]


def test_reads_named_like_column_titles_keep_their_edge(write):
    assert read_graph(write("g.csv", "read1,read2\nread2,read3\n")).graph.edges.nnz == 2


def test_a_graph_without_a_bin_is_an_empty_run(db, write, cli):
    said = cli("clame", "--dataset", "d", "--run", "c", write("g.tsv", GRAPHS["edges.tsv"])).stderr
    assert "lower --min-size" in said
    assert rows(db, "SELECT status FROM runs") == [("empty",)]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("r.fa", "", "no read or edge"),
        ("r.fa", ">a 1\nACGT\n>b\nAC\n>a 2\nACGT\n", r"r.fa:5: the read at line 1 is also"),
        ("r.fa", ">\nACGT\n", "r.fa:1: the read has no name"),
        ("r.fa", ">a\nACGT\n", "the longest read has 4 bases"),
        ("g.tsv", "a\tb\nb\tc\td\n", "g.tsv:2: .* is not an edge"),
        ("bins.tsv", "contig\tbin\na\tx\n", "bins.tsv:1: this is the header of a table"),
        ("g.paf", PAF_ROW.format("a", "b", 90) + "a\t150\t0", "g.paf:2: this is not a row"),
        ("g.gfa", "S\ta\t*\nL\ta\t+\n", "g.gfa:2: this is not a segment or link"),
        ("x.result", "0\t0\t\n", "x.index with their names is not beside it"),
        ("out.result", "0\t0\t7\t\n", "out.result:1: .* has no read number '7'"),
        ("out.result", "0\t0\t\n", "it lists 1 read, but .* has 2"),
    ],
)
def test_a_bad_file_is_explained(write, name, content, message):
    write("out.index", ">a\t0\n>b\t1\n")
    with pytest.raises(BinstoreError, match=message):
        read_graph(write(name, content))


def test_a_refused_command_changes_nothing(small, write):
    before = snapshot(small)
    for content, options, message in [
        (">a\nACGT\n", {"fasta": "bins"}, "none of its 1 contig is in sample"),
        (">c1\nACGT\n", {}, "reads:1: contig 'c1' is 4 bp here"),
        (">a\nACGT\n", {"overlap": 0}, "overlap 0 is not from 1"),
        (">a\nACGT\n", {"cut": float("nan")}, "the cut nan"),
        (">a\nACGT\n", {"fasta": "."}, "not an empty folder"),
        (">a\nACGT\n", {"run": "one"}, "`binstore clame` did not make"),
        ("a\tb\n", {"fasta": "bins"}, "no sequences to write"),
    ]:
        settings = {"run": "c", "min_size": 1, "overlap": 3} | options
        with pytest.raises(BinstoreError, match=message):
            small.clame("d", reads=write("reads", content), **settings)
    assert snapshot(small) == before
    assert not Path("bins").exists()


def test_the_overlap_graph_equals_clames_own(reference):
    ours = read_graph(reference / "clame-reads/reads.fasta.gz")
    theirs = read_graph(reference / "clame-reads/clame.result.gz")
    assert ours.names == theirs.names
    assert ours.graph.edges.nnz == 234_155
    assert (ours.graph.edges != theirs.graph.edges).nnz == 0


def test_defaults_part_the_reference_genomes_and_the_papers_settings_do_not(reference, db):
    db.ingest("d", truth=reference / "clame-reads/truth.tsv")
    for preset in ("default", "paper"):
        db.clame("d", preset, reference / "clame-reads/reads.fasta.gz", preset=preset, min_size=100)
    default, paper = records(db, "FROM scores ORDER BY run")
    assert default["precision_seq"] >= 0.95 > paper["precision_seq"]
    assert default["recall_seq"] >= 0.7
    assert default["binned_seq"] >= 0.85
