"""Each option that a refusal advises is followed, and must give the right result."""

import re
import shlex

import pytest

from tests.support.basics import rows

CONTIGS = [f"k{n}" for n in range(24)]
BINS = ["b1"] * 12 + ["b2"] * 6 + ["b3"] * 6
SIZES = "SELECT sample, run, count(*) FROM memberships GROUP BY sample, run, bin ORDER BY ALL"
WHOLE = [("d", "a", 6), ("d", "a", 6), ("d", "a", 12)]


def each(row, first_bin="b1"):
    labels = [label.replace("b1", first_bin) for label in BINS]
    pairs = enumerate(zip(CONTIGS, labels, strict=True))
    return "".join(row.format(c=c, b=b, n=n + 5) + "\n" for n, (c, b) in pairs)


def advised(message):
    """Return the options in a message, each with its value."""
    found = re.findall(r"('--[^']+'|--\w+[= ](?:'[^']+'|\S+?))[.,]?(?:\s|$)", message)
    return [shlex.split(option) for option in found]


def lists(row):
    return "".join(
        row.format(b=label, c=",".join(c for c, b in zip(CONTIGS, BINS, strict=True) if b == label))
        for label in ("b1", "b2", "b3")
    )


LONG_NA = "sample\tcontig\tbin\n" + each("d\t{c}\t{b}", "NA") + "e\tk1\tx\n"

# The run's file, and the sizes of its bins under each of the advised options.
RUNS = {
    "third column": (
        each("{b}\t{c}\ttool"),
        [[("d", "tool", size) for _, _, size in WHOLE], WHOLE],
    ),
    "lists": (lists("{b}\t{c}\n"), [WHOLE]),
    "numbered bins": (each("#{b}\t{c}").replace("#b", "#"), [WHOLE]),
    "zero, bin first": (each("{b}\t{c}", "0").replace("b", ""), [WHOLE[:2], WHOLE]),
    "odd label": (each("{c}\t{b}", "<NA>"), [WHOLE[:2], WHOLE]),
    "long table": (LONG_NA, [[*WHOLE[:2], ("e", "a", 1)], [*WHOLE, ("e", "a", 1)]]),
}


@pytest.mark.parametrize("case", RUNS)
def test_advice_on_a_run_works(cli, db, write, case):
    text, results = RUNS[case]
    write("a.tsv", text)
    refusal = cli("ingest", "--dataset", "d", "a.tsv", status=1).stderr
    for option, expected in zip(advised(refusal), results, strict=True):
        db.path.unlink(missing_ok=True)
        cli("ingest", "--dataset", "d", "a.tsv", *option)
        assert rows(db, SIZES) == expected, option


@pytest.mark.parametrize(
    ("text", "results"),
    [
        (each("{c}\t{n}"), [(None, 5), (5, None)]),
        (each("{c}\t{n}.25"), [(None, 5.25)]),
        ("name\tgut1\n" + each("{c}\t{n}00"), [(None, 500), (500, None)]),
    ],
    ids=["small numbers", "fractions", "unknown title"],
)
def test_advice_on_depths_and_lengths_works(cli, db, write, text, results):
    command = ["ingest", "--contigs", write("a.tsv", text), "--dataset"]
    refusal = cli(*command, "d", status=1).stderr
    for number, (option, values) in enumerate(zip(advised(refusal), results, strict=True)):
        cli(*command, number, *option)
        query = f"SELECT length, coverage FROM contigs WHERE dataset = '{number}' AND contig = 'k0'"
        assert rows(db, query) == [values]


def test_the_advised_pattern_picks_one_file_for_each_bin(cli, db, write):
    write("out/b1.fa", ">k1\nACGT\n")
    write("out/b1.fna", ">k1_gene1\nACG\n")
    refusal = cli("ingest", "--dataset", "d", "out", status=1).stderr
    cli("ingest", "--dataset", "d", re.search(r"such as '(.*)'", refusal)[1])
    assert rows(db, "SELECT run, bin, contig FROM memberships") == [("out", "b1", "k1")]


def test_further_fields_are_bins_only_if_other_rows_have_them(cli, db, write):
    cli("ingest", "--dataset", "d", write("a.tsv", each("{c}\t{b}") + "\nk98\t\nk99\tb3\tb2\n"))
    assert rows(db, SIZES) == [("d", "a", 7), ("d", "a", 7), ("d", "a", 12)]

    command = ["ingest", "--dataset", "d", write("a.tsv", each("{c}\t{b}") + "k99\tb3\tx\n")]
    assert "a.tsv:25: the row has more than 2 fields" in cli(*command, status=1).stderr
    cli(*command, "--columns", "contig=1,bin=2")
    assert rows(db, SIZES) == [("d", "a", 6), ("d", "a", 7), ("d", "a", 12)]


def test_a_third_column_of_binners_needs_no_option(db, write):
    db.ingest("d", write("a.tsv", each("{b}\t{c}\tmetacoag") + each("all\t{c}\tTaxVAMB\t")))
    assert rows(db, SIZES) == [("d", "TaxVAMB", 24), *(("d", "metacoag", n) for n in (6, 6, 12))]


def test_a_table_with_unknown_titles_loads_by_them(cli, db, write):
    wide = write("a.tsv", "Key\tbp\tOne\tTwo\n" + each("{c}\t{n}\t{b}\tall"))
    command = ["ingest", "--dataset", "d", "--truth", write("t.tsv", wide.read_text()), wide]
    refusal = cli(*command, status=1).stderr
    assert "'Key', 'bp', 'One', 'Two'" in refusal and "--columns contig=TITLE,bin=TITLE" in refusal
    cli(*command, "--columns", "contig=Key,length=bp,genome=One,bin=One,bin=Two")
    assert rows(db, "SELECT run, purity_seq FROM scores ORDER BY run") == [
        ("One", 1),
        ("Two", 0.25),
    ]


def test_advice_on_a_truth_leaves_the_runs_alone(cli, db, write):
    files = [write("t.tsv", lists("{b}\t{c}\n")), write("a.tsv", each("{c}\t{b}"))]
    lengths = write("lengths.tsv", each("{c}\t{n}00"))
    command = ["ingest", "--dataset", "d", "--contigs", lengths, "--truth", *files]
    refusal = cli(*command, status=1).stderr
    assert "write genome in place of bin" in refusal
    cli(*command, *(word.replace("bin", "genome") for word in advised(refusal)[0]))
    assert rows(db, "SELECT purity_bp, completeness_bp FROM scores") == [(1, 1)]
