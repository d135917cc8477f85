import gzip
from pathlib import Path

import duckdb
import pytest

from binstore import BinstoreError
from tests.support.basics import RUN, TRUTH, rows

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
