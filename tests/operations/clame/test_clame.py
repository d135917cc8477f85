import gzip
import random
from pathlib import Path

import pytest

from benchmarks.simulate_reads import simulate_reads
from binstore.errors import BinstoreError
from tests.support.basics import records, rows, table

READS, GENOMES = simulate_reads(4000, depths=(20, 60), repeat_bp=300, copies=1, seed=7)
NAMED = [(f"r{n}", read.decode()) for n, read in enumerate(READS)]
FASTA = "".join(f">{name} lane 1\n{read}\n" for name, read in NAMED)
TRUTH = table("read genome length", ((f"r{n}", genome, 150) for n, genome in enumerate(GENOMES)))
RESULT_VIEWS = ("memberships", "mad_rounds", "mad_histograms", "contig_values")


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


def test_a_graph_without_a_bin_is_an_empty_run(db, write, cli):
    said = cli("clame", "--dataset", "d", "--run", "c", write("g.tsv", "a\tb\n")).stderr
    assert "lower --min-size" in said
    assert rows(db, "SELECT status FROM runs") == [("empty",)]


def test_a_refused_command_changes_nothing(small, write):
    before = small.path.read_bytes()
    for content, options, message in [
        (">a\nACGT\n", {"fasta": "bins"}, "none of its 1 contig is in sample"),
        (">c1\nACGT\n", {}, "reads.*: contig 'c1' is 4 bp here"),
        (">a\nACGT\n", {"overlap": 0}, "overlap 0 is not from 1"),
        (">a\nACGT\n", {"cut": float("nan")}, "the cut nan"),
        (">a\nACGT\n", {"fasta": "."}, "not an empty folder"),
        (">a\nACGT\n", {"run": "one"}, "`binstore clame` did not make"),
        ("a\tb\n", {"fasta": "bins"}, "no sequences to write"),
        (">a\nACGT\n", {"fastq": "bins"}, "FASTA has no qualities"),
    ]:
        settings = {"run": "c", "min_size": 1, "overlap": 3} | options
        with pytest.raises(BinstoreError, match=message):
            small.clame("d", reads=write("reads", content), **settings)
    assert small.path.read_bytes() == before
    assert not Path("bins").exists()


def test_errors_advise_only_options_that_the_command_has(db, write):
    truth, pair = (
        write("truth.tsv", TRUTH),
        write("pairs.fa", ">r0\nAC\n>r0\nAC\n>r1\nAC\n>r1\nAC\n"),
    )
    for sample in "ab":
        db.ingest("d", truth=truth, sample=sample)
    with pytest.raises(BinstoreError, match=r"these reads are\n  Add --sample\.$"):
        db.clame("d", "c", pair)
    with pytest.raises(BinstoreError, match=r"a suffix such as '/1'\. Make them agree"):
        db.clame("d", "c", pair, sample="a", overlap=2, min_size=1)


def test_defaults_part_the_reference_genomes_and_the_papers_settings_do_not(reference, db):
    db.ingest("d", truth=reference / "clame-reads/truth.tsv")
    for preset in ("default", "paper"):
        db.clame("d", preset, reference / "clame-reads/reads.fasta.gz", preset=preset, min_size=100)
    default, paper = records(db, "FROM scores ORDER BY run")
    assert default["precision_seq"] >= 0.95 > paper["precision_seq"]
    assert default["recall_seq"] >= 0.7
    assert default["binned_seq"] >= 0.85


def test_reads_that_need_more_memory_than_allowed_are_refused_while_they_are_read(write, cli):
    reads = write("reads.fa", FASTA * 10 + "cut short>")
    said = cli("clame", "--dataset", "d", "--run", "c", "--memory", "351MB", reads, status=1).stderr
    assert "reads already need about 0.35 GB, which is more than --memory allows" in said
