"""Truths from reference genomes, from BinBencher's references, and from tables with coordinates."""

import json
import os
from pathlib import Path

import duckdb
import pytest

import binstore
from binstore.errors import BinstoreError
from binstore.formats import binbencher
from binstore.formats.text import sha256
from tests.support.basics import members, rows, snapshot, table
from tests.support.references import needs_minimap2, paf, write_genomes, write_sequences

SIZES = {"A": [8000, 2000], "A2": [10000], "B": [10000], "C": [5000]}
HITS = [
    ("a1", 4000, 0, 4000, "A.1", 0, 100),
    ("a1", 4000, 0, 4000, "A2.1", 0, 99),  # The sister strain gives way.
    ("a2", 4000, 0, 4000, "A.1", 2000, 100),  # It overlaps a1.
    ("same", 1000, 0, 1000, "A.2", 0, 100),
    ("same", 1000, 0, 1000, "A2.1", 9000, 99.9),  # Within the margin.
    ("chimera", 5000, 0, 2000, "A.1", 6000, 100),
    ("chimera", 5000, 2000, 5000, "B.1", 0, 100),
    ("b1", 7000, 0, 7000, "B.1", 3000, 100),
    ("part", 2000, 0, 1000, "C.1", 0, 100),
    ("far", 3000, 0, 3000, "C.1", 0, 90),
]
RUN = {"a1": "x", "a2": "x", "chimera": "x", "far": "x", "b1": "y", "same": "z"}
BINS = """SELECT bin, reference_genome, reference_purity, reference_completeness FROM bins
    WHERE scoring = '{}' ORDER BY bin"""
FATES = """SELECT genome, never_assembled_bp, in_no_bin_bp, in_other_bins_bp, in_best_bin_bp
    FROM genomes WHERE scoring = '{}' ORDER BY genome"""


@pytest.fixture
def hits(write):
    write_genomes(write, SIZES)
    return write("hits.paf", paf(SIZES, HITS))


@pytest.fixture(scope="module")
def mock(tmp_path_factory):
    """The hits and the run above, under several scorings. Tests must not change it."""
    home = tmp_path_factory.mktemp("mock")
    (home / "refs").mkdir()
    write_genomes(lambda name, text: (home / name).write_text(text), SIZES)
    (home / "hits.paf").write_text(paf(SIZES, HITS))
    lineages = [(name, f"g__G;s__G {name[0]}") for name in SIZES]
    (home / "info.tsv").write_text(table("genome lineage", lineages))
    db = binstore.connect(home / "mock.duckdb")
    db.truth("d", home / "hits.paf", references=home / "refs", genome_info=home / "info.tsv")
    db.ingest("d", {"one": RUN})
    db.score("long", min_length=4500)
    db.score("species", truth_rank="species")
    db.score("without", exclude_genomes=["B", "C"])
    db.score("large", min_bin_size=7000, min_bin_contigs=2)
    return db


def test_the_rule_labels_strains_and_chimeras(mock):
    labels = dict(rows(mock, "SELECT genome, list(contig ORDER BY contig) FROM truth GROUP BY ALL"))
    assert labels == {"A": ["a1", "a2", "same"], "A2": ["same"], "B": ["b1", "chimera"]}
    about = "SELECT n_genomes, completeness_of, truth_parameters['margin'] FROM samples"
    assert rows(mock, about) == [(4, "genome", "0.1")]


def test_overlaps_count_once_and_a_chimera_is_part_wrong(mock):
    assert rows(mock, BINS.format("default")) == [
        ("x", "A", 10 / 13, 0.8),
        ("y", "B", 1, 0.7),
        ("z", "A", 1, 0.1),
    ]
    # By its contigs, bin y would be 58% complete.
    assert rows(mock, "SELECT n_genomes FROM recovered(0.65, 0.1) WHERE scoring = 'default'") == [
        (1,)
    ]


def test_the_fates_of_a_genome_add_up_to_it(mock):
    assert rows(mock, FATES.format("default")) == [
        ("A", 1000, 0, 1000, 8000),
        ("A2", 9000, 0, 0, 1000),
        ("B", 0, 0, 3000, 7000),
        ("C", 4000, 1000, 0, 0),
    ]
    limits = """SELECT assembled_share, max_recovery_bp, max_high_quality_genomes,
        max_medium_quality_genomes FROM assembly_limits WHERE scoring = 'default'"""
    assert rows(mock, limits) == [(21 / 35, 18 / 35, 1, 2)]


def test_completeness_is_of_the_whole_genome_under_a_minimum_length(mock):
    assert rows(mock, BINS.format("long")) == [("x", "B", 0.6, 0.3), ("y", "B", 1, 0.7)]
    assert rows(mock, FATES.format("long"))[:2] == [("A", 8000, 0, 0, 2000), ("A2", 10000, 0, 0, 0)]


def test_a_taxon_is_as_complete_as_its_best_genome(mock):
    assert rows(mock, BINS.format("species"))[::2] == [
        ("x", "G A", 10 / 13, 0.8),
        ("z", "G A", 1, 0.1),
    ]


def test_excluded_genomes_still_contaminate_and_small_bins_are_unbinned(mock):
    jaccard = 1 / (13 / 10 + 1 / 0.8 - 1)
    scores = mock.sql("FROM scores").set_index("scoring")
    assert scores.recovery_bp["without"] == pytest.approx((2 * jaccard - 1) / 2)
    assert scores.medium_quality_genomes[["default", "without"]].tolist() == [1, 0]
    assert scores.n_bins["large"] == 1
    assert rows(mock, FATES.format("large"))[2] == ("B", 0, 7000, 0, 3000)


@pytest.mark.parametrize("scoring", ["default", "long", "species", "without", "large"])
def test_the_evaluator_gives_the_stored_scores(mock, scoring):
    found = mock.evaluator("d", scoring=scoring)(RUN)
    (stored,) = rows(mock, f"SELECT {', '.join(found)} FROM scores WHERE scoring = '{scoring}'")
    assert [*found.values()] == pytest.approx(stored)


def test_a_copy_of_a_contig_in_a_smaller_bin_recovers_nothing(mock):
    import pandas as pd

    copied = pd.DataFrame([*RUN.items(), ("chimera", "y")], columns=["contig", "bin"])
    evaluate = mock.evaluator("d")
    assert evaluate(copied)["recovery_bp"] == evaluate(RUN)["recovery_bp"]


def test_blast_gives_the_same_truth_as_paf(db, hits, write, mock):
    lines = (
        f"{c}\t{s}\t{same}\t{to - at}\t0\t0\t{at + 1}\t{to}\t{start + to - at}\t{start + 1}\t0\t9\n"
        for c, _, at, to, s, start, same in HITS
    )
    blast = write("blast.tsv", "".join(lines))
    with pytest.raises(
        BinstoreError, match=r"blast\.tsv:1: no file gives the length of contig 'a1'"
    ):
        db.truth("d", blast, references="refs")
    lengths = write("lengths.tsv", table("contig length", sorted({hit[:2] for hit in HITS})))
    db.truth("d", blast, references="refs", contigs=lengths)
    for view in ("alignments", "truth"):
        assert rows(db, f"FROM {view} ORDER BY ALL") == rows(mock, f"FROM {view} ORDER BY ALL")


def test_other_positions_replace_a_truth_with_the_same_labels(db, hits, write, mock, caplog):
    db.ingest("d", {"one": {"part": "x"}})  # A run may come first, and know an unlabelled contig.
    db.truth("d", hits, references="refs")
    db.ingest("d", {"one": RUN})
    assert "not in the truth" not in caplog.text
    assert rows(db, FATES.format("default")) == rows(mock, FATES.format("default"))
    assert db.truth("d", hits, references="refs").truths == 0

    write("hits.paf", paf(SIZES, [("a2", 4000, 0, 4000, "A.1", 0, 100), *HITS[:2], *HITS[3:-1]]))
    assert db.truth("d", hits, references="refs").truths == 1
    assert rows(db, BINS.format("default"))[0] == ("x", "A", 10 / 13, 0.6)
    with pytest.raises(BinstoreError, match="other contigs, bins or taxa"):
        db.merge(mock.path)


def test_a_changed_lineage_scores_again(db, hits, write):
    info = write("info.tsv", "genome\tlineage\nA\ts__X y\nB\ts__X z\n")
    db.truth("d", hits, references="refs", genome_info=info)
    db.score("species", truth_rank="species")
    db.ingest("d", {"one": RUN})
    db.ingest("d", genome_info=write("info.tsv", "genome\tlineage\nB\ts__X y\n"))
    assert rows(db, BINS.format("species"))[0] == ("x", "X y", 1, 0.8)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        (
            "refs/D.fa",
            ">d\nAC\n>B.1\nAC\n",
            r"D\.fa:3: the sequence 'B\.1' is also at refs/B\.fa:1",
        ),
        ("refs/B.fna", ">d\nAC\n", "are both genome 'B'"),
        ("refs/B.fa", ">b\nAC\n", r"hits\.paf:7: no reference genome has the sequence 'B\.1'"),
        ("refs/B.fa", ">B.1\nAC\n", r"hits\.paf:7: 'B\.1' has 10,000 bp here, but 2 in the ref"),
        ("refs/B.fa", "", r"B\.fa: the genome has no bases"),
        ("hits.paf", "", "holds no hit"),
        ("hits.paf", "B.1\t10000\t0\t9\t+\tb1\t7000\t0\t9\t9\t9\t60\n", "'B.1' is a reference"),
        ("hits.paf", paf(SIZES, HITS) + "\na1\t4000\t0\n", r"hits\.paf:12: 'a1 4000 0' is neither"),
    ],
)
def test_references_that_do_not_fit_are_refused(db, hits, write, name, text, message):
    write(name, text)
    with pytest.raises(BinstoreError, match=message):
        db.truth("d", hits, references="refs")
    assert not db.path.exists()


def test_the_references_tell_the_kind_or_it_is_asked_for(db, hits):
    with pytest.raises(BinstoreError, match="may be genomes, or the chromosome and plasmids"):
        db.truth("d", hits, references="refs/*.fa")
    assert db.truth("d", hits, references="r{sample}/", sample="efs").kind == "genome"


def test_two_files_of_hits_need_two_assemblies(db, hits, write):
    write("other.paf", paf(SIZES, HITS))
    with pytest.raises(BinstoreError, match="are both the truth") as raised:
        db.truth("d", "*.paf", references="refs")
    assert "{assembly}" in str(raised.value)
    assert db.truth("d", "{assembly}.paf", references="refs").truths == 2


def test_the_assemblies_of_a_sample_need_the_same_genomes(db, hits, write, caplog):
    db.truth("d", hits, references="refs", assembly="k21")
    db.truth("d", hits, references="refs", assembly="k55")
    write_genomes(write, {"D": [100]})
    with pytest.raises(BinstoreError, match=r"differ in their reference genomes \('D'\)"):
        db.truth("d", hits, references="refs", assembly="k99")
    other = binstore.connect("other.duckdb")
    other.truth("d", hits, references="refs", assembly="k99")
    with pytest.raises(BinstoreError, match=r"'k99'.* has other reference genomes"):
        db.merge(other.path)
    for assembly in ("k21", "k55"):
        db.truth("d", hits, references="refs", assembly=assembly)
    db.merge(other.path)
    assert caplog.text.count("differ in their reference genomes") == 1
    assert rows(db, "SELECT n_genomes FROM samples") == [(5,)] * 3


def test_a_folder_of_one_file_is_one_genome_with_a_note(db, write, caplog):
    write_genomes(write, {"A": SIZES["A"]})
    db.truth("d", write("hits.paf", paf(SIZES, HITS[:1])), references="refs")
    assert "A.fa: its 2 records count as one genome" in caplog.text


def test_what_is_no_single_genome_is_refused(db, hits, write):
    for references in ("refs/A.fa", "refs/{sample}.fa"):
        with pytest.raises(BinstoreError, match="this one file would be one genome"):
            db.truth("d", hits, kind="genome", references=references, sample="A")
    with pytest.raises(BinstoreError, match="give it as --contigs"):
        db.truth("d", write("contigs.fa", ">c\nACGT\n"), references="refs")
    with pytest.raises(BinstoreError, match="the assembly is also among the references"):
        db.truth("d", references="refs", contigs=write("refs/contigs.fa", ">c\nACGT\n"))


@needs_minimap2
def test_minimap2_aligns_once_and_is_recorded(db, cli, write, monkeypatch):
    command = "truth", "--dataset", "d", "--references", "s/refs", "--contigs", "s/k21.fa"
    write_sequences(write, "s", seed=1)
    cli(*command)
    db.ingest("d", {"one": {"c1": "x", "c3": "x"}})
    assert rows(db, BINS.format("default")) == [
        ("x", "A", pytest.approx(3500 / 4500, abs=0.01), pytest.approx(3500 / 4000, abs=0.01))
    ]
    ((tool, version, arguments),) = rows(
        db, "SELECT truth_tool, truth_version, truth_parameters['arguments'] FROM samples"
    )
    assert (tool, version[:2], arguments) == ("minimap2", "2.", "-c -P -x asm20")
    monkeypatch.setattr("binstore.ingest.references.minimap2.align", None)
    assert "nothing changed" in cli(*command).output
    monkeypatch.setenv("PATH", os.devnull)
    assert "apt install minimap2" in cli(*command, status=1).output


def test_coordinates_count_in_any_truth_table(db, write, caplog):
    spans = [
        ("c1", "A", 1, 1000),
        ("c2", "A", 801, 1400),
        ("c2", "B", 1, 400),
        ("c3", "B", 1000, 401),
    ]
    spans += [spans[0], ("c4", "A", 2001, 2600)]
    lengths = {"c1": 1000, "c2": 1000, "c3": 600, "c4": 600}
    titles = (
        "#anonymous_contig_id genome_id tax_id contig_id number_reads start_position end_position"
    )
    write("camisim/truth.tsv", table(titles, [(c, g, 2, "chr", 9, *at) for c, g, *at in spans]))
    listed = [(c, g, lengths[c], "chr", f"{start:,}", end) for c, g, start, end in spans]
    write("table/truth.tsv", table("contig genome length sequence start end", listed))
    write("bare/truth.tsv", table("contig genome length other start end", listed))
    for sample in ("camisim", "table", "bare"):
        write(f"{sample}/one.tsv", "contig\tbin\nc1\tx\nc2\tx\n")
    db.ingest("d", "{sample}/one.tsv", truth="{sample}/truth.tsv")
    db.score("long", min_length=700)
    found = """SELECT DISTINCT sample, reference_purity, reference_completeness, purity_bp,
        completeness_of FROM bins JOIN samples USING (sample) ORDER BY sample"""
    assert rows(db, found) == [
        ("bare", 0.8, 1600 / 2200, 1, "assembly"),
        ("camisim", 0.8, 0.7, 1, "assembly"),
        ("table", 0.8, 0.7, 1, "assembly"),
    ]
    assert "bare/truth.tsv: no column `sequence`" in caplog.text


def test_a_truth_of_format_1_gains_its_positions_only_when_reread(db, write, caplog):
    spans = [("c1", "A", 1000, "chr", 1, 1000), ("c2", "A", 1000, "chr", 501, 1500)]
    truth = write("truth.tsv", table("contig genome length sequence start end", spans))
    labels = write("labels.tsv", table("contig genome length", [span[:3] for span in spans]))
    db.ingest("d", {"one": {"c1": "x"}}, truth=labels)
    with duckdb.connect(db.path) as stored:  # As format 1 left it: read, but without coordinates.
        stored.execute(
            """UPDATE _store.binning SET source_sha256 = ?, options = NULL, fingerprint = 'old'
            WHERE role = 'truth'""",
            [sha256(Path(truth))],
        )
    for _ in range(2):
        assert db.ingest("d", truth=truth).truths == 0
    assert "--reread would use them" in caplog.text
    assert rows(db, "SELECT reference_completeness FROM bins") == [(None,)]
    assert db.ingest("d", truth=truth, reread=True).truths == 1
    assert rows(db, "SELECT reference_completeness FROM bins") == [(2 / 3,)]


REFERENCE = {
    "sequences": [
        ["S1Ca", 60, [["a", 81, 40]]],
        ["S11Ca", 50, [["a", 31, 80]]],
        ["S1Cv", 40, [["v", 1, 40], ["a", 1, 10]]],
        ["S1Cnone", 500, []],
    ],
    "genomes": [["A", 1, [["a", 100]]], ["V", 6, [["v", 50]]], ["W", 0, [["w", 9]]]],
    "taxmaps": [[["A", "Sp a"], ["V", "Sp a"], ["W", "Sp w"]]],
    "version": 2,
}


def test_a_binbencher_reference_is_a_truth(db, write):
    truth = write("reference.json", json.dumps(REFERENCE, indent=1))
    run = write("one.tsv", "clustername\tcontigname\n11\tS1Ca\n1\tS11Ca\n11\tS1Cv\n11\tS1Cnone\n")
    db.ingest("d", run, truth=truth, split="C")
    assert members(db) == {"S11C1": ["S11Ca"], "S1C11": ["S1Ca", "S1Cnone", "S1Cv"]}
    assert rows(
        db, "SELECT genome, genome_group, reference_bp, assembled_bp FROM genomes ORDER BY 1"
    ) == [
        ("A", "organism", 100, 100),
        ("V", "virus+plasmid", 50, 40),
        ("W", None, 9, 0),
    ]
    counts = (
        "SELECT rank, recovered, passing_bins FROM binbencher_counts({}) WHERE basis = 'genome'"
    )
    assert rows(db, counts.format("0.5, 0.4")) == [(0, 2, 2), (1, 1, 2), (2, 1, 2)]
    assert rows(db, counts.format("0.8, 1")) == [(0, 0, 0), (1, 1, 1), (2, 1, 1)]
    db.score("species", truth_rank="species")
    assert rows(db, BINS.format("species"))[1] == ("S1C11", "Sp a", 1, 0.8)
    before = snapshot(db)
    assert db.ingest("d", run, truth=truth, split="C", reread=True).unchanged == 1
    assert snapshot(db) == before


@pytest.mark.parametrize("layout", [{"indent": 1}, {"separators": ",:"}])
@pytest.mark.parametrize("place", range(4))
def test_a_reference_is_cut_only_between_contigs(write, tmp_path, monkeypatch, layout, place):
    names = ["first", "a]],[", 'b]],["c', "]] , [ ", "version", "d:1-9", "last"]
    contigs = [[name, 9, [["a", 1, 9], ["v", 2, 10]][: n % 3]] for n, name in enumerate(names)]
    _, *others = REFERENCE.items()
    others.insert(place, ("sequences", contigs))
    text = json.dumps(dict(others), **layout)
    monkeypatch.setattr(binbencher, "_PIECE_CHARACTERS", 0)
    genomes = binbencher.read_reference(write("whole", text), tmp_path)
    assert [genome.name for genome in genomes] == ["A", "V", "W"]
    pieces = [json.loads(file.read_text()) for file in sorted(tmp_path.glob("*.json"))]
    assert pieces == [*([contig] for contig in contigs[1:-1]), [contigs[0], contigs[-1]]]

    line = text.partition('"Sp w"')[0].count("\n") + 1
    with pytest.raises(BinstoreError, match=f"damaged:{line}: "):
        binbencher.read_reference(write("damaged", text.replace('"Sp w"', "?")), tmp_path)
    for end in range(len(text) - 40, len(text)):
        with pytest.raises(BinstoreError, match=r"cut short|no whole"):
            binbencher.read_reference(write("cut", text[:end]), tmp_path)


@pytest.mark.parametrize(("length", "stop"), [(2**31, 2**31 - 1), (100, 2**31)])
def test_lengths_and_positions_may_pass_32_bits(db, write, length, stop):
    reference = REFERENCE | {
        "sequences": [["c", length, [["a", stop - 99, stop]]]],
        "genomes": [["A", 1, [["a", 2**32]]]],
    }
    db.ingest("d", {"one": {"c": "x"}}, truth=write("reference.json", json.dumps(reference)))
    assert rows(db, BINS.format("default")) == [("x", "A", 1, 100 / 2**32)]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 2', '"version": 1', "has version 1"),
        (', "version": 2}', "", "no whole BinBencher reference"),
        ('["v", 1, 40]', '["x", 1, 40]', "'S1Cv' lies on the source 'x', which no genome has"),
        ('["a", 81, 40]', '["a", 101, 40]', "'S1Ca' has a span outside the 100 bp"),
        ('["a", 81, 40]', '["a", 81]', "'S1Ca' has a span outside"),
        ('["w", 9]', '["a", 9]', "the source 'a' is listed twice"),
        (', ["W", "Sp w"]', "", "give 'W' no parent"),
        ("500, []", "500, [", "damaged"),
        ("500, []", "500", "'S1Cnone' has no list of spans"),
    ],
)
def test_a_damaged_reference_is_refused(db, write, old, new, message):
    with pytest.raises(BinstoreError, match=message):
        db.ingest("d", truth=write("reference.json", json.dumps(REFERENCE).replace(old, new)))
