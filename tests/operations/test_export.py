import gzip
import subprocess
from pathlib import Path

import duckdb
import pytest

from binstore import BinstoreError
from tests.support.basics import RUN, TRUTH, rows, table
from tests.support.taxa import TRUTH as TAXON_TRUTH
from tests.support.taxa import write_dump

SCORES = "SELECT * EXCLUDE (dataset) FROM scores WHERE dataset = '{}'"


def test_what_is_exported_loads_back_to_the_same_scores(db, write):
    for sample in ("s1", "s 2"):
        write(f"in/{sample}/truth.tsv", TRUTH + "c1\tB\t4000\n")
        write(
            f"in/{sample}/odd.tsv", RUN.replace("x", "0").replace("y", "a b,c") + "c1\tz\nc1\tz\n"
        )
        write(f"in/{sample}/empty.tsv", "")
    for kind, formats in {"genome": ["cami", "das-tool"], "plasmid": ["cami", "plaseval"]}.items():
        db.ingest(kind, "in/{sample}/{run}.tsv", truth="in/{sample}/truth.tsv", kind=kind)
        (truth,) = db.export(f"{kind}.binning", dataset=kind, truth=True)
        for name in formats:
            pattern = f"{kind}-{name}/" + ("{run}" if name == "cami" else "{sample}/{run}")
            db.export(pattern, dataset=kind, format=name)
            db.ingest("back", pattern, truth=truth)
            assert rows(db, SCORES.format("back")) == rows(db, SCORES.format(kind))
            db.remove("back")


def test_a_view_is_exported_with_all_its_digits(small, cli):
    small.export("scores.parquet", view="scores")
    assert duckdb.sql("FROM 'scores.parquet'").fetchall() == rows(small, "FROM scores")
    header, row = cli("export", "--view", "scores", "--run", "one").stdout.splitlines()
    found = dict(zip(header.split("\t"), row.split("\t"), strict=True))
    assert (float(found["purity_bp"]), found["dissimilarity"]) == (14 / 15, "")


def test_export_overwrites_only_by_force_and_never_an_input(small, write):
    write("notes.txt", "mine")
    with pytest.raises(BinstoreError, match="--force"):
        small.export("notes.txt")
    for path in ("{run}.tsv", "truth.tsv", small.path):
        with pytest.raises(BinstoreError, match="a database or one of its inputs"):
            small.export(path, force=True)
    small.export("notes.txt", format="das-tool", force=True)
    assert Path("notes.txt").read_text() == RUN.removeprefix("contig\tbin\n")


def test_sheets_and_other_side_files_are_inputs_too(small, write):
    sides = {
        "sheet": write("runs.tsv", "run\tpath\none\tone.tsv\n"),
        "genome_info": write("groups.tsv", "genome\tgroup\nA\tcommon\n"),
        "quality": write("one.checkm.tsv", "Name\tCompleteness\tContamination\nx\t90\t1\n"),
    }
    small.ingest("d", **sides)
    small.score("some", exclude_genomes=write("left-out.txt", "C\n"))
    for path in [*sides.values(), "left-out.txt"]:
        with pytest.raises(BinstoreError, match="one of its inputs"):
            small.export(path, view="runs", force=True)
    written = small.path.stat().st_mtime_ns
    small.ingest("d", sheet=sides["sheet"])
    assert small.path.stat().st_mtime_ns == written


def test_names_cannot_steer_a_file_out_of_its_folder(small):
    small.ingest("d", {"../up": "one.tsv"})
    assert small.export("out/{run}") == [Path("out/_._up"), Path("out/one")]
    with pytest.raises(BinstoreError, match="several runs would go into one file"):
        small.export("all.binning")


def test_exported_views_load_back_with_their_copies(db, write):
    files = write("one.tsv", RUN + "c1\tx\n" * 2), write("truth.tsv", TRUTH + "c1\tA\t4000\n")
    db.ingest("d", files[0], truth=files[1], kind="plasmid")
    for view in ("memberships", "truth"):
        db.export(f"{view}.csv.gz", view=view)
    assert gzip.decompress(Path("truth.csv.gz").read_bytes()).startswith(b"dataset,sample")
    db.ingest("back", "memberships.csv.gz", truth="truth.csv.gz", kind="plasmid")
    assert rows(db, SCORES.format("back")) == rows(db, SCORES.format("d"))


@pytest.mark.parametrize(
    ("name", "view", "cause"),
    [
        ("scores.xlsx", "scores", "would hold tsv, not xlsx"),
        ("one.parquet", None, "would hold cami"),
        ("out/", None, "is a folder"),
        ("{run}.tsv", "bins", "a view goes into one file"),
    ],
)
def test_a_name_that_promises_something_else_is_refused(small, name, view, cause):
    with pytest.raises(BinstoreError, match=cause):
        small.export(name, view=view)


@pytest.fixture
def four_samples(db, write):
    """The run finds no bin in the first and the last sample."""
    for sample in ("a", "b", "c", "d"):
        write(f"in/{sample}/truth.tsv", TRUTH)
        write(f"in/{sample}/r.tsv", RUN if sample in "bc" else "")
    db.ingest("d", "in/{sample}/{run}.tsv", truth="in/{sample}/truth.tsv")
    db.export("r.binning")
    db.export("gold.binning", truth=True)
    return db


def test_cami_sections_stand_apart_and_none_is_empty(four_samples):
    body = "@@SEQUENCEID\tBINID\n" + RUN.removeprefix("contig\tbin\n")
    assert Path("r.binning").read_text() == (
        "# Samples without a bin:\ta\td\n"
        f"@Version:0.10.0\n@SampleID:b\n{body}\n@Version:0.10.0\n@SampleID:c\n{body}"
    )
    four_samples.ingest("back", "r.binning", truth="gold.binning")
    assert rows(four_samples, SCORES.format("back")) == rows(four_samples, SCORES.format("d"))


def test_amber_reads_what_is_exported(four_samples, write, peer_python):
    kraken = write("k.txt", "C\tc1\tEscherichia coli (taxid 21)\t4000\t0:1\n")
    truth, dump = write("t.binning", TAXON_TRUTH), write_dump(write)
    four_samples.ingest("taxa", kraken, truth=truth, kind="taxon", taxonomy=dump)
    four_samples.export("k.binning", dataset="taxa")
    script = """import sys
from cami_amber.utils.load_data import load_sample, read_metadata
for path in sys.argv[1:]:
    print([int(load_sample(s).iloc[:, -1].count()) for s in read_metadata((path, ""))])"""
    files = ["r.binning", "gold.binning", "k.binning"]
    counts = subprocess.check_output([peer_python, "-c", script, *files], text=True)
    assert counts.splitlines() == ["[5, 5]", "[6, 6, 6, 6]", "[1]"]
    assert Path("k.binning").read_text().endswith("TAXID\t_LENGTH\nc1\t21\t4000\n")


def test_a_lineage_is_not_exported_as_a_taxon_id(db, write, cli):
    db.ingest(
        "d", truth=write("t", table("contig genome lineage length", [("c", "#1", "g__X", 5)]))
    )
    result = cli("export", "--truth")
    assert result.stdout.endswith("@@SEQUENCEID\tBINID\t__LINEAGE\t_LENGTH\nc\t#1\tg__X\t5\n")
    assert "AMBER misreads names such as '#1'" in result.stderr
    db.ingest("back", truth=write("back.binning", result.stdout))
    assert rows(db, "SELECT taxon FROM truth") == [("g__X",)] * 2


def test_the_assemblies_of_a_sample_go_to_separate_files(db, write):
    for assembly, text in {"k21": RUN, "k99": RUN.replace("x", "y")}.items():
        write(f"in/{assembly}/r.tsv", text)
    db.ingest("d", "in/{assembly}/{run}.tsv", sample="s")
    with pytest.raises(BinstoreError, match=r"(?s)several assemblies.*--assembly.*\{assembly\}"):
        db.export("r.binning")
    with pytest.raises(BinstoreError, match="unknown assembly 'k9'"):
        db.export("r.binning", assembly="k9")
    first, second = db.export("{assembly}/{run}.binning")
    (chosen,) = db.export("r.binning", assembly="k99")
    assert first.read_text() != second.read_text() == chosen.read_text()
    db.export("all.tsv", view="memberships")
    db.ingest("back", "all.tsv")
    query = "SELECT * EXCLUDE (dataset) FROM memberships WHERE dataset = '{}' ORDER BY ALL"
    assert rows(db, query.format("back")) == rows(db, query.format("d"))
