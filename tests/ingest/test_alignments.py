import re

import pytest

from binstore import BinstoreError, connect
from tests.support.basics import read_tsv, rows

CONTIGS = {"whole": 1000, "halves": 1000, "overlap": 1000, "far": 1000, "short": 99, "is": 500}
REFERENCES = {"chr": 500_001, "pA": 500_000, "pB": 4000}
# Contig, reference, percent identity, first and last base.
HITS = [
    ("whole", "pA", 95, 1, 800),
    ("halves", "pA", 100, 1, 400),
    ("halves", "pA", 99, 601, 1000),
    ("overlap", "pA", 100, 1, 700),
    ("overlap", "pA", 100, 100, 799),
    ("overlap", "pB", 100, 701, 1000),
    ("far", "pB", 94, 1, 1000),
    ("short", "pB", 100, 1, 99),
    *(("is", reference, 100, 1, 500) for reference in REFERENCES),
]
TRUTH = [("pA", "halves"), ("pA", "is"), ("pA", "whole"), ("pB", "is")]
QUERY = "SELECT genome, contig FROM truth ORDER BY ALL"


def lines(entries, separator="\t"):
    return "".join(separator.join(map(str, entry)) + "\n" for entry in entries)


def blast(hits=HITS, separator="\t"):
    return lines(
        ((c, r, f"{i:.3f}", e - s + 1, 0, 0, s, e, e, s, "1e-50", 900) for c, r, i, s, e in hits),
        separator,
    )


def paf(hits=HITS, references=REFERENCES, tags=()):
    entries = []
    for c, r, identity, first, last in hits:
        n = last - first + 1
        query, target = (c, CONTIGS[c], first - 1, last), (r, references[r], 0, n)
        entries.append((*query, "+", *target, n * identity // 100, n, 60, *tags))
    return lines(entries)


@pytest.fixture
def lengths(write):
    fasta = "".join(f">{name} depth=1x\n{'A' * n}\n" for name, n in CONTIGS.items())
    table = lines([("contig", "length"), *REFERENCES.items()])
    return {"contigs": write("draft.fa", fasta), "references": write("closed.tsv", table)}


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("loaded")
    (folder / "hits.paf").write_text(paf())
    db = connect(folder / "loaded.duckdb")
    db.truth("d", folder / "hits.paf")
    return db


def test_the_published_truths_are_reproduced(db, reference):
    data = reference / "plaseval-ecoli"
    files = {name: data / f"alignments/{{sample}}/{name}.tsv" for name in ("contigs", "references")}
    assert db.truth("d", data / "alignments/{sample}/blast.tsv", **files).truths == 5
    expected = {
        (home.name, row["plasmid"], row["contig"], int(row["contig_len"]))
        for home in (data / "alignments").iterdir()
        for row in read_tsv(data / "bins" / home.name / "ground_truth_bins.tsv")
    }
    assert set(rows(db, "SELECT sample, 'GT_' || genome, contig, length FROM truth")) == expected


def test_a_contig_belongs_where_its_good_hits_together_cover_it(db, write, lengths):
    fields = "# Fields: query acc.ver, subject acc.ver, % identity, q. start, q. end\n"
    reordered = lines([(reference, contig, *rest) for contig, reference, *rest in HITS], ";")
    forms = {
        "outfmt6": blast(),
        "outfmt7": "# BLASTN 2.12.0+\n" + fields + lines(HITS),
        "outfmt10": blast(separator=","),
        "title": "Hits of isolate 7\n\n" + blast().replace("\n", "\r\n"),
        "header": "sseqid;qseqid;pident;qstart;qend\n" + reordered,
        "paf": paf() + "lost\t700\t0\t0\t*\t*\t0\t0\t0\t0\t0\t0\n",
    }
    for name, text in forms.items():
        write(f"hits/{name}", text)
    assert db.truth("d", "hits/{sample}", **lengths).kind == "plasmid"
    found = rows(db, "SELECT sample, genome, contig FROM truth ORDER BY ALL")
    assert found == [(name, *row) for name in sorted(forms) for row in TRUTH]


def test_each_threshold_can_be_changed(db, write, cli):
    limits = "--min-identity 94 --min-coverage 79.9 --min-length 0 --max-plasmid-length 600000"
    cli("truth", "--dataset", "d", write("hits.paf", paf()), *limits.split())
    gained = {("pB", "far"), ("pA", "overlap"), ("pB", "short"), ("chr", "is")}
    assert set(rows(db, QUERY)) == gained | set(TRUTH)


def test_stored_runs_are_scored_and_a_stored_assembly_gives_the_lengths(db, write, lengths):
    run = write("tool.tsv", lines([("plasmid", "contig"), *TRUTH]))
    db.ingest("d", run, contigs=lengths["contigs"])
    db.truth("d", write("hits", blast()), references=lengths["references"])
    assert rows(db, "SELECT run, dissimilarity FROM scores") == [("tool", 0)]


def test_new_sequences_become_a_run_with_a_bin_per_component(db, write, cli):
    nodes = [f"NODE_{n}_length_600_cov_9.5_component_{c}" for n, c in [(1, 0), (2, 0), (3, 1)]]
    hits = [("whole", nodes[0], 100, 1, 500), ("whole", nodes[1], 100, 501, 1000)]
    text = paf([*hits, ("is", nodes[2], 100, 1, 500)], dict.fromkeys(nodes, 600))
    cli("truth", "--dataset", "d", "--run", "spades", write("hits.paf", text))
    assert rows(db, "SELECT run, bin, contig FROM memberships ORDER BY ALL") == [
        ("spades", "component_0", "whole"),
        ("spades", "component_1", "is"),
    ]


def test_an_isolate_without_plasmids_has_an_empty_truth(db, write):
    db.truth("d", write("hits.paf", paf([("is", "chr", 100, 1, 500)])))
    assert rows(db, "SELECT n_genomes FROM samples") == [(0,)]


def test_a_plasmid_over_the_limit_is_pointed_out_with_the_option_that_keeps_it(db, write, cli):
    hits = [("is", "chr", 100, 1, 500), ("far", "mega", 100, 1, 1000)]
    command = [
        "truth",
        "--dataset",
        "d",
        write("hits", paf(hits, {"chr": 4000000, "mega": 700000})),
    ]
    told = cli(*command).stderr
    assert "took 'mega' (up to 700,000 bp) for a chromosome" in told
    assert "took" not in cli(*command, *re.search(r"add (--\S+) (\d+)", told).groups()).stderr
    assert rows(db, QUERY) == [("mega", "far")]


def test_hits_cut_off_at_minimap2s_limit_are_pointed_out(write, cli):
    text = paf([("is", "chr", 100, 1, 500)] * 5, tags=["tp:A:S"])
    assert "With -P" in cli("truth", "--dataset", "d", write("hits.paf", text)).stderr


SWAPPED = lines(("pB", 4000, 0, 1000, "+", c, 1000, 0, 1000, 1000, 1000, 60) for c in "xyz")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (blast() + "is\tpA\t100.0", r"hits:12: 'is pA 100.0' is neither"),
        (">contig\nACGT\n", r"hits:1: '>contig' is neither"),
        (lines([("is", "pA", 100, 9, 0, 0, 1, 500, 1, 500, 0, 9)]), r"hits:1: .*-outfmt 6"),
        (blast([("is", "pC", 100, 1, 500)]), r"hits:1: no file gives the length of reference 'pC'"),
        (blast([("new", "pA", 100, 1, 500)]), r"length of contig 'new'.*--contigs"),
        (blast([("is", "pA", 100, 1, 501)]), r"ends at 501, but contig 'is' has 500 bp"),
        (paf(tags=["tp:A:P", "s1:i:700"]), r"hits:1: minimap2 did not align.*with -c"),
        (SWAPPED, r"look like the contigs"),
        ("", r"holds no hit"),
    ],
    ids=["cut", "fasta", "columns", "reference", "contig", "too long", "no -c", "swapped", "empty"],
)
def test_bad_hits_are_refused_with_their_line(loaded, write, lengths, text, message):
    with pytest.raises(BinstoreError, match=f"(?s){message}"):
        loaded.truth("d", write("hits", text), **lengths)
    assert rows(loaded, QUERY) == TRUTH


def test_a_fraction_is_not_taken_for_a_percentage(db, write):
    with pytest.raises(BinstoreError, match="Give a percentage"):
        db.truth("d", write("hits.paf", paf()), min_identity=0.95)
