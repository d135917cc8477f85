import pytest

import binstore
from binstore.errors import BinstoreError
from binstore.formats import text
from binstore.formats.reads import read_batches
from binstore.formats.sequences import read_sequences
from binstore.operations.overlaps.reads import read_graph
from binstore.operations.overlaps.workspace import workspace
from tests.support.graphs import edges_of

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


def read(*paths, overlap_bp=70):
    """Return the stored names, the edges and the pairs of mates, all by name."""
    with workspace(binstore.connect()) as work, work.session() as session:
        reads, graph, nodes, _ = read_graph(paths, overlap_bp, work)
        session.connection.register("node", {"suffix": reads.suffixes})
        names = session.column(reads.named("node"))
        by_node = dict(zip(nodes.tolist(), names, strict=True))
        edges = {tuple(sorted(map(by_node.get, edge))) for edge in edges_of(graph)}
        return names, edges, [(names[one], names[two]) for one, two in reads.pairs]


def read_headers(write, files):
    texts = ["".join(f">{header}\nAC\n" for header in file.split(",")) for file in files]
    return read(*(write(f"{n}.fa", text) for n, text in enumerate(texts, 1)), overlap_bp=2)


@pytest.mark.parametrize("name", GRAPHS)
def test_every_graph_format_gives_the_same_graph(name, write):
    write("out.index", ">a\t0\n>d\t1\n>b\t2\n>c\t3\n")
    assert read(write(name, GRAPHS[name])) == ([*"abcd"], {("a", "b"), ("b", "c")}, [])


def test_reads_named_like_column_titles_keep_their_edge(write):
    assert len(read(write("g.csv", "read1,read2\nread2,read3\n"))[1]) == 2


@pytest.mark.parametrize("block_size", [1, 9, 1000])
@pytest.mark.parametrize(
    "content",
    [
        "; notes\n\n>a\tb > c \nAC\r\ngt \n\n>empty\n>é\nA C\n>d\nNN",
        ">a > b\nAC \n>b\n\n>c\nA C\n>d\n>e\n>f\n>g\nA\n>h\nA\nC\nG\n>i\nT\n",
        "\n@a 1\nAC\n+a 1\n@+\n\n@empty\n\n+\n\n@b\nACG \n+\n+@I\n@last\n\n+",
    ],
)
def test_batches_hold_what_is_read_record_by_record(content, block_size, write, monkeypatch):
    monkeypatch.setattr(text, "_BLOCK", block_size)
    path = write("reads", content)
    assert [
        (batch.line_of(n), header.replace("\t", " "), batch.bases[n])
        for batch in read_batches(path)
        for n, header in enumerate(batch.headers)
    ] == [(record.line, record.header, record.bases) for record in read_sequences(path)]


@pytest.mark.parametrize(
    "files",
    [
        ["a/1,b/1", "a/2,b/2"],
        ["b/2,a/2,a/1,b/1"],
        ["a,b", "a,b"],
        ["a x,a x,b,b"],
        ["a\tBX:Z:A,b\tBX:Z:C", "a\tBX:Z:A,b\tBX:Z:C"],
        ["a", "b", "a", "b"],
        ["a 2:N:0:AC,b 2:Y:0:AC", "a 1:N:0:AC,b 1:Y:0:AC"],
        ["a 1:N:0:1,b 1:N:0:1,a 2:N:0:1,b 2:N:0:1"],
    ],
)
def test_mates_are_found_by_name_in_any_layout(files, write, caplog):
    assert read_headers(write, files)[2] == [("a/1", "a/2"), ("b/1", "b/2")]
    assert "no mate" not in caplog.text


def test_reads_without_a_mate_keep_their_names_and_are_counted(write, caplog):
    names, _, pairs = read_headers(write, ["a,b,c/1,\"é',d.1", "b,d.2"])
    assert names == ["a", "b/1", "c/1", "\"é'", "d.1", "b/2", "d.2"]
    assert pairs == [("b/1", "b/2")]
    assert "no mate was found for 5 reads" in caplog.text


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (["a 1,b,a 2"], "1.fa:5: the read at line 1 is also named 'a'"),
        (["a,a,a"], "1.fa:5: the read at line 3 is also named 'a'"),
        (["a", "a", "b,a"], "3.fa:3: the read at line 1 of .*2.fa is also named 'a'"),
        (["a/1", "a/1"], "2.fa:1: .* cannot be mates"),
        (["a 1:N:0", "a 1:N:0"], "2.fa:1: .* cannot be mates"),
        (["a/1,a/2,a"], "cannot be mates"),
    ],
)
def test_reads_that_share_a_name_without_being_mates_are_refused(files, message, write):
    with pytest.raises(BinstoreError, match=message):
        read_headers(write, files)


def test_an_empty_file_among_others_adds_nothing(write, caplog):
    files = write("unpaired.fq", ""), write("r.fa", ">a\nAC\n>a\nAC\n")
    assert read(*files, overlap_bp=2)[2] == [("a/1", "a/2")]
    assert "unpaired.fq has no reads" in caplog.text


def test_a_file_given_twice_or_a_graph_among_reads_is_refused(write):
    reads = write("r.fa", ">a\nACGT\n")
    with pytest.raises(BinstoreError, match="given twice"):
        read(reads, reads)
    with pytest.raises(BinstoreError, match="edges: the file has no FASTA or FASTQ record"):
        read(reads, write("edges", "a\tb\n"))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("r.fa", "", "no read or edge"),
        ("r.fa", ">\nACGT\n", "r.fa:1: the read has no name"),
        ("r.fa", ">a\n>b\nAC>c\nAC\n", "r.fa:3: a header starts in the middle"),
        ("r.fa", ">a\nA\n>b\nAC>c\n>d\nA\n", "r.fa:4: a header starts in the middle"),
        ("r.fq", "@a\nAC\n+\nII\n\n@b\nAC\n+\n", "r.fq:6: this is not a whole FASTQ"),
        ("r.fq", "@a\nAC\n+\nII\n@b\nAC\n+\nI\n", "r.fq:5: this is not a whole FASTQ"),
        ("r.fq", "#\n@a\nA\nC\n+\nI\nI\n@b\nA\n+\nI\n", "r.fq:2: this is not a whole FASTQ"),
        ("r.fq", "@a\nAC\n+\nII\n@b\n", "r.fq:5: this is not a whole FASTQ"),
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
        read(write(name, content))


def test_the_overlap_graph_equals_clames_own(reference):
    names, edges, _ = read(reference / "clame-reads/reads.fasta.gz")
    assert len(edges) == 234_155
    assert (sorted(names), edges, []) == read(reference / "clame-reads/clame.result.gz")
