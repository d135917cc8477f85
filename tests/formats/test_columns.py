"""Any table, read by --columns."""

import contextlib
import random

import pytest

from binstore import BinstoreError
from binstore.formats.columns import FIELDS, Columns
from binstore.formats.readers import read_binning, read_contigs
from tests.support.fuzzing import damaged

WIDE = "Made in May\nKey;Größe;Tool A;Tool, B\nc1;40;x;p\nc2;30;x;q\nc3;10;y;\n".replace(
    "Tool, B", '"Tool, B"'
)
A, B = {"c1": "x", "c2": "x", "c3": "y"}, {"c1": "p", "c2": "q", "c3": ""}
BARE = "9\tx\tc1\n9\tx\tc2\n9\ty\tc3\n"
LONG = "who,what,name,where\ns1,a,c1,x\ns2,a,c1,y\ns1,b,c1,z\n"


def read(path, spec, needs="bin"):
    """Return the bin of each contig, by sample and run."""
    found = {}
    for chunk in read_binning(path, needs, None, Columns.parse(spec)):
        for text in filter(None, chunk.text.split("\n")):
            row = dict(zip(chunk.layout.fields, text.split("\t"), strict=False))
            found.setdefault((chunk.layout.sample, chunk.layout.run), {})[row["contig"]] = row[
                "bin"
            ]
    return found


@pytest.mark.parametrize(
    ("text", "spec"),
    [
        (WIDE, "contig=Key,bin=Tool A"),
        (WIDE, " CONTIG = key, bin=tool_a, length=GRÖSSE"),
        (WIDE, "contig=1,bin=3"),
        (WIDE, {"contig": "Key", "bin": 3}),
        (BARE, "contig=3,bin=2"),
        (BARE.replace("\t", "  "), "contig=3,bin=2"),
        ("#n\tlabel\tkey\n" + BARE, "contig=3,bin=2"),
        ("V1\tV2\tV3\n" + BARE, "contig=3,bin=2"),
        ("bin\tgroup\tkey\n" + BARE, "contig=key,bin=group"),
    ],
)
def test_titles_and_positions_pick_the_columns(write, text, spec):
    assert read(write("table", text), spec) == {(None, None): A}


def test_several_bin_columns_are_several_runs(write):
    expected = {(None, "Tool A"): A, (None, "Tool, B"): B}
    for spec in ("contig=1,bin=3,bin=4", "contig=Key,bin=Tool A,Tool B"):
        assert read(write("wide", WIDE), spec) == expected
    assert read(write("wide", WIDE), {"contig": 1, "bin": [3, "Tool, B"]}) == expected
    assert [*read(write("bare", BARE), "contig=3,bin=1,2")] == [
        (None, "column1"),
        (None, "column2"),
    ]


def test_columns_may_name_the_sample_and_the_run(write):
    assert read(write("long", LONG), "sample=who,run=what,contig=name,bin=where") == {
        ("s1", "a"): {"c1": "x"},
        ("s2", "a"): {"c1": "y"},
        ("s1", "b"): {"c1": "z"},
    }


def test_a_taxon_may_be_given_as_either_field(write):
    for field in ("taxon", "bin"):
        assert read(write("bare", BARE), f"contig=3,{field}=2", "taxon") == {(None, None): A}


@pytest.mark.parametrize(
    ("spec", "has_runs", "expected"),
    [
        ("contig=1,bin=3", True, {"run": "contig=1,bin=3"}),
        ("contig=1,bin=3", False, {"truth": "contig=1,bin=3"}),
        ("contig=1,genome=4,bin=3", True, {"truth": "contig=1,bin=4", "run": "contig=1,bin=3"}),
        ("contig=1,coverage=2", True, {"contigs": "contig=1,coverage=2"}),
        ("contig=Key,bin=Tool A", True, dict.fromkeys(["truth", "run"], "contig=Key,bin=Tool A")),
        ("contig=Key,bin=Typo", True, {"run": "contig=Key,bin=Typo"}),
        ("contig=Other,bin=Table", True, {}),
    ],
)
def test_the_fields_tell_which_files_are_meant(write, spec, has_runs, expected):
    columns, path = Columns.parse(spec), write("wide", WIDE)
    roles = ["contigs", "truth", *(["run"] if has_runs else [])]
    found = {role: columns.for_file(path, role, has_runs=has_runs) for role in roles}
    assert {role: str(own) for role, own in found.items() if own} == expected


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("Key,Tool A", "does not say what 'Key' holds"),
        ("contig=1,bins=2", "Did you mean 'bin'"),
        ("bin=2", "needs the contig"),
        ("contig=0,bin=1", "no title or position"),
        ("contig=1,2,bin=3", "gives contig several columns"),
        ("contig=1,bin=2,bin=3,run=4", "names the runs twice"),
        ("contig=1,bin=Key", "column 1 for both contig and bin"),
        ("contig=1,bin=5", "there is no column 5"),
        ("contig=Key,bin=Tool C", r"(?s):2: no column is called 'Tool C'.*'Tool A', 'Tool, B'"),
    ],
)
def test_columns_that_cannot_be_followed_are_refused(write, spec, message):
    with pytest.raises(BinstoreError, match=message):
        read(write("wide", WIDE), spec)


def test_a_row_that_lacks_a_bin_column_is_refused(write):
    with pytest.raises(BinstoreError, match=":6: the row has 3 fields, and the table 4"):
        read(write("wide", WIDE + "c4;9;x\n"), "contig=1,bin=3,4")


def test_no_table_and_no_columns_crash_a_reader(write):
    rng, n_read = random.Random(2), 0
    seeds = [text.encode() for text in (WIDE, BARE, LONG, "bin\tcontigs\n#1\tc1,c2\nb\tc3\n")]
    choices = ["1", "2", "3", "4", "Key", "Tool A", "name", "bin", "#", "9" * 30]
    for _ in range(1500):
        path = write("input", damaged(rng, seeds))
        fields = ["contig", "bin", *rng.choices(FIELDS[1:], k=rng.randint(0, 2))]
        spec = ",".join(map("=".join, zip(fields, rng.sample(choices, 4), strict=False)))
        role = rng.choice(["run", "truth", "contigs"])
        with contextlib.suppress(BinstoreError):
            own = Columns.parse(spec).for_file(path, role, has_runs=role == "run")
            needs = rng.choice(["bin", "taxon"])
            chunks = (
                read_contigs(path, own)
                if role == "contigs"
                else read_binning(path, needs, None, own)
            )
            for chunk in chunks:
                assert chunk.text.count("\n") == len(chunk.lines)
                n_read += bool(own)
    assert n_read > 50


@pytest.mark.parametrize(("title", "needs"), [("plasmid", "bin"), ("taxid", "taxon")])
def test_a_column_of_samples_keeps_plasmids_and_taxa_apart_too(write, title, needs):
    chunks = read_binning(write("a.csv", f"sample,contig,{title}\na,c1,7\nb,c1,8\n"), needs, None)
    assert {chunk.layout.sample: chunk.text for chunk in chunks} == {"a": "c1\t7\n", "b": "c1\t8\n"}
