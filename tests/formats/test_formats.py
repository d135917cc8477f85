"""One binning, as each tool writes it and as people save it."""

import bz2
import gzip
import lzma
import re
import shlex

import pytest

import binstore
from binstore import BinstoreError
from tests.support.basics import TRUTH, members, records, rows, table

LENGTHS = {"c1": 4000, "c2": 3000, "c3": 1000, "c4": 5000, "c5": 2000, "c6": 500}
GROUPS = [["c1", "c2"], ["c3", "c4", "c5"]]


def each(row, first=0):
    """Write the binning, a line per contig."""
    return "".join(
        row.format(c=c, b=n, length=LENGTHS[c]) + "\n"
        for n, group in enumerate(GROUPS, first)
        for c in group
    )


def fasta(names, header="{}"):
    return "".join(
        f">{header.format(name)}\n" + ("ACGT" * 25 + "\n") * (LENGTHS[name] // 100)
        for name in names
    )


def folder(name, encode=str, first=1, header="{}"):
    return {name.format(n): encode(fasta(group, header)) for n, group in enumerate(GROUPS, first)}


def packed(compress):
    return lambda text: compress(text.encode())


def fastq(text):
    records = (record.split("\n", 1) for record in text.split(">")[1:])
    reads = [(name, bases.replace("\n", "")) for name, bases in records]
    return "".join(f"@{name}\n{bases}\n+\n{'@' * len(bases)}\n" for name, bases in reads)


PLAIN = "contig\tbin\n" + each("{c}\tb{b}")
BARE = each("{c}\tb{b}")
CAMI = "@Version:0.9.1\n@SampleID:d\n\n@@SEQUENCEID\tBINID\n" + BARE
MOB = "sample_id\tmolecule_type\tprimary_cluster_id\tsecondary_cluster_id\tcontig_id\tsize\n"

# label: (the format that it is read as, its files). Several files make a folder.
GENOME_RUNS = {
    "cami": ("cami", {"a.binning": CAMI}),
    "cami-lax": (
        "cami",
        {"a": "# x\n@sampleid: d\n@@BINID\t\tSEQUENCEID\n" + each("{b}\t{c}\n# y")},
    ),
    "cami-comment": ("cami", {"a": "# bin_0 represents unclustered\n" + CAMI + "c6\tbin_0\n"}),
    "cami-typed": ("cami", {"a": '"#\xa0b_ is\xa0Unbinned, all"\n' + CAMI + "c6\tb_\n"}),
    "cami-count": ("cami", {"a": "# 1 contig unbinned\n" + CAMI.replace("\tb1", "\t1")}),
    "cami-excel": ("cami", {"a.csv": "@SampleID:d;\r\n@@SEQUENCEID;BINID\r\n" + each("{c};{b}\r")}),
    "mb-members": (
        "metabat2",
        {"a": "BinNum\tSequenceName\tTotalDepth\n" + each("{b}\t{c}\t8.0", 1)},
    ),
    "mb-matrix": ("metabat2", {"a": "ContigName\tClusterId\nc6\t0\n" + each("{c}\t{b}", 1)}),
    "metabat-old": ("metabat2", {"out": each("{c}\t{b}", 1) + "c6\t0\n"}),
    "mb-folder": (
        "fasta",
        folder("o.{}.fa", header="{} total_depth=8.00")
        | {f"o.{rest}.fa": fasta(["c6"]) for rest in ("unbinned", "tooShort", "lowDepth")}
        | {"o.BinInfo.txt": "BinNum\n"},
    ),
    "mb-labels": ("fasta", {"o.1": "c1\nc2\n", "o.2": "c3\nc4\nc5\n", "o.unbinned": "c6\n"}),
    "mb-no-prefix": ("fasta", folder(".{}.fa") | {".unbinned.fa": fasta(["c6"]), "._1.fa": b"\0"}),
    "mb-no-files": (
        "metabat2",
        {"o.BinMembers.txt": "BinNum\tSequenceName\n" + each("{b}\t{c}", 1), "o.BinInfo.txt": ""},
    ),
    "with-genes": ("fasta", folder("b{}.fasta") | folder("b{}.ffn", header="{}_1")),
    "lists": (
        "contig-lists",
        {"a.tsv": "bin\tcontigs\tsize\nx\tc1,c2\t7000\ny\tc3, c4, c5\t8000\n"},
    ),
    "spaced-lists": ("contig-lists", {"a.csv": "contig,bin\nc1 c2,x\nc3 c4 c5,y\n"}),
    "maxbin2": (
        "fasta",
        folder("o.00{}.fasta")
        | dict.fromkeys(["o.noclass", "o.tooshort", "o.001.marker.fasta"], fasta(["c6"]))
        | dict.fromkeys(["o.summary", "o.log", "o.abund1"], "x\ty\n"),
    ),
    "pieces": (
        "concoct",
        {
            "a.csv": "contig_id,cluster_id\nc1.concoct_part_0,7\nc1.concoct_part_1,0\n"
            "c1.concoct_part_2,0\nc2.concoct_part_0,0\nc2.concoct_part_1,1\n"
            + "".join(f"{c}.concoct_part_0,1\n" for c in GROUPS[1])
        },
    ),
    "old-pieces": (
        "concoct",
        {"clustering_gt1000.csv": "c1.0,0\nc1.1,0\nc2,0\nc3,1\nc4.0,1\nc5,1\n"},
    ),
    "v5": ("vamb", {"a.tsv": "clustername\tcontigname\n" + each("S1C{b}\t{c}")}),
    "v4": ("vamb", {"vae_clusters.tsv": each("{b}\t{c}")}),
    "v3": ("vamb", {"clusters.tsv": "c1\tc1\nc1\tc2\nc4\tc3\nc4\tc4\nc4\tc5\n"}),
    "sb": ("semibin2", {"contig_bins.tsv": "contig\tbin\nc6\t-1\n" + each("{c}\t{b}")}),
    "sb-folder": ("fasta", folder("SemiBin_{}.fa.gz", packed(gzip.compress), first=0)),
    "dt": (
        "das-tool",
        {"x_DASTool_contig2bin.tsv": each("{c}\tmetabat.{b}_sub") + "c6\tunbinned\n"},
    ),
    "cb": ("comebin", {"comebin_res.tsv": each("{c}\tgroup{b}")}),
    "mbr": ("metabinner", {"metabinner_result.tsv": each("{c}\t{b}")}),
    "solidbin": ("solidbin", {"result.csv": each("{c}\t{b}")}),
    "gb": ("graphbin", {"graphbin_output.csv": each("{c},contigs.bin.{b}.fa\r")}),
    "mc": ("metacoag", {"contig_to_bin.tsv": each("{c} flag=1 len={length},bin_{b}\r")}),
    "bt": ("binette", {"final_contig_to_bin.tsv": each("{c}\tbinette_bin{b}")}),
    "clame": ("fasta", folder("p_{}.fastq", fastq, first=0) | {"p.binning": "Bin\tld\n"}),
    "clame-lists": (
        "fasta",
        {"p_0.list": ">c1\n>c2\n", "p_1.list": "@c3\n@c4\n@c5\n", "p.exclude": ">c6\n"},
    ),
    "prefixes": ("fasta", folder("run.seed.abund.{}.fasta")),
    "long": ("long-table", {"a.tsv": "sample\tcontig\tbin\nother\tc1\tz\n" + each("d\t{c}\t{b}")}),
    "bzip2": ("fasta", folder("b{}.FNA.bz2", packed(bz2.compress))),
    "xz": ("table", {"a.xz": lzma.compress(PLAIN.encode())}),
    "gzip-unnamed": ("table", {"a.tsv": gzip.compress(PLAIN.encode())}),
    "fasta-windows": (
        "fasta",
        folder("b{}.fa", lambda text: text.replace("\n", " \r\n").encode("utf-16")),
    ),
}
SAVED = {
    "bare": BARE,
    "bin-first": each("b{b}\t{c}"),
    "commas": PLAIN.replace("\t", ","),
    "semicolons": PLAIN.replace("\t", " ; "),
    "bare-semicolons": each("{c};bin,{b}"),
    "spaces": PLAIN.replace("\t", "   "),
    "mixed-blanks": " c1 b0\nc2\tb0\nc3  b1 \nc4 \tb1\nc5 b1",
    "quoted": '"","Contig","Bin"\n' + each('"9","{c}","bin ""{b}"", x"'),
    "bom": "\ufeff" + BARE,
    "mixed-ends": BARE.replace("\n", "\r\n", 2).replace("b1\n", "b1\r", 1),
    "utf-16": PLAIN.encode("utf-16"),
    "utf-16-be": ("\ufeff" + BARE).encode("utf-16-be"),
    "blank-rows": "\n\t\n" + PLAIN.replace("\n", "\n \n\t\n"),
    "title": "Contig and bin table, 2026\n\n" + PLAIN,
    "bare-title": "Results of the second attempt\n" + BARE,
    "title-with-separator": "Results,May\n" + BARE.replace("\t", ","),
    "header-case": PLAIN.replace("contig\tbin", "#Contig ID\tBIN_NAME"),
    "half-known-header": "Organism\tScaffolds\n" + each("b{b}\t{c}"),
    "unknown-header": "V1\tV2\n" + BARE,
    "more-columns": "score\tbin\tcontig\tnote\n" + each("0.9\t{b}\t{c}\t"),
    "trailing-separators": PLAIN.replace("\n", "\t\t\n"),
    "joined": PLAIN + PLAIN,
    "descriptions": each("{c} flag=1 multi=2.0\tb{b}"),
    "no-bins": PLAIN + "c6\t\nc6\t-1\nc6\tUnbinned\nc6\tbin.unbinned.fa\nc6\tnoclass\n",
    "more-no-bins": PLAIN + "c6\tno_bin\nc6\t-1.0\nc6\tMEGAHIT-DASToolUnbinned-s1.fa\n",
    "other-titles": "contig_name,cluster_id\n" + each("{c},{b}"),
    "bin-beside-genome": "contig,genome,bin\n" + each("{c},g,b{b}"),
    "grouped-digits": "contig;bin;length\n" + each("{c};b{b};{length:,}"),
    "numbered-bins": "bin\tcontig\n# of May\n" + each("#{b}\t{c}"),
    "commented-out": PLAIN + "#c6\tb0\n",
    "r-row-names": '"contig" "bin"\n'
    + "".join(f'"{n}" {row}\n' for n, row in enumerate(each('"{c}" "b{b}"').splitlines(), 1)),
    "id": "ID,GC,bin,note\n" + each("{c},0.5,b{b},x"),
    "two-names": "seq_id,read_id,bin\n" + each("NC_{b},{c},b{b}"),
    "float-lengths": "contig,bin,length\n" + each("{c},b{b},{length}.0"),
}
GENOME_RUNS |= {name: ("table", {"a.txt": text}) for name, text in SAVED.items()}

PLASMID_RUNS = {
    "plaseval": (
        "plaseval",
        {"a.tsv": "plasmid\tcontig\tcontig_len\n" + each("{b}\t{c}\t{length}\n")},
    ),
    "mob3": (
        "mob-recon",
        {
            "contig_report.txt": MOB
            + "s\tchromosome\t-\t-\tc6 x\t500\n"
            + each("s\tplasmid\tAA{b}\t-\t{c}_length={length}_depth=1.0x\t{length}"),
            "chromosome.fasta": fasta(["c6"]),
            "plasmid_AA0.fasta": fasta(GROUPS[0]),
        },
    ),
    "mob3-skesa": (
        "mob-recon",
        {"a.txt": MOB + each("s\tplasmid\tAA{b}\t-\t{c}_[topology=circular]\t{length}")},
    ),
    "mob-prefix": (
        "fasta",
        folder("S1.plasmid_AA{}.fasta") | {"S1.chromosome.fasta": fasta(["c6"])},
    ),
    "mob1": (
        "mob-recon-2",
        {
            "a.txt": "file_id\tcluster_id\tcontig_id\tcontig_length\n"
            "f.fa\tchromosome\tf.fa|c6\t500\n"
            + each("f.fa\t{b}\tf.fa|{c}|length={length}|depth=3.25x\t{length}")
        },
    ),
    "gplas2": (
        "gplas",
        {
            "a.tab": "number Contig_name length Bin\nc6 S6 500 Unbinned\n"
            + each("{c} S {length} {b}")
        },
    ),
    "gplas1": ("gplas", {"a.tab": "number Component\n" + each("{c} {b}", 1)}),
    "gplascc": ("gplas", {"a.tab": "number\tBin\n" + each("{c}\t{b}")}),
    "flow": (
        "plasbin-flow",
        {
            "a.txt": "#Pls_ID\tFlow\tGC_bin\tContigs\nP1\t0.6\t0.5-0.55\tc1:1.47,c2:2.0,c6:0.0\n"
            "P2\t\t1.3\t0.5-0.55\t\tc3:1.0,c4:1.0,c5:1.0\n"
        },
    ),
    "chains": ("hyasp", {"a.csv": "plasmid_0;c1+,c2-,c1+\nplasmid_1;c3+,c4+,c5-\n"}),
    "putative": (
        "hyasp-fasta",
        {
            "putative_plasmid_contigs.fasta": each(">{c}|0_plasmid_{b}\nACGT"),
            "questionable_plasmid_contigs.fasta": ">c6|0_plasmid_2\nACGT\n",
        },
    ),
}


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    home = tmp_path_factory.mktemp("formats")
    (home / "truth.tsv").write_text(TRUTH)
    db = binstore.connect(home / "formats.duckdb")
    for kind, runs in {"genome": GENOME_RUNS, "plasmid": PLASMID_RUNS}.items():
        paths = {}
        for number, (label, (_, files)) in enumerate(runs.items()):
            place = home / f"{kind}{number}"
            place.mkdir()
            for name, content in files.items():
                (place / name).write_bytes(
                    content if isinstance(content, bytes) else content.encode()
                )
            paths[label] = place if len(files) > 1 else place / name
        db.ingest(kind, paths, truth=home / "truth.tsv", sample="d")
    with db.read() as session:
        groups = "SELECT run, list(contig ORDER BY contig) AS g FROM memberships GROUP BY run, bin"
        found = session.records(
            f"""SELECT * EXCLUDE (dataset, sample, entry) FROM scores
            JOIN (SELECT run, format FROM runs) USING (run)
            JOIN (SELECT run, list(g ORDER BY g) AS groups FROM ({groups}) GROUP BY run)
                USING (run)"""
        )
    return {row.pop("run"): row for row in found}


@pytest.mark.parametrize("label", [*GENOME_RUNS, *PLASMID_RUNS])
def test_every_format_gives_the_same_scores(loaded, label):
    model = loaded["cami" if label in GENOME_RUNS else "plaseval"]
    assert loaded[label] == model | {"format": (GENOME_RUNS | PLASMID_RUNS)[label][0]}
    assert model["groups"] == GROUPS


def test_the_map_of_nf_core_holds_many_runs_and_samples(db, write):
    text = "assembly_id\tcontig_id\tbinner\tbin_id\n" + "".join(
        each(f"{sample}\t{{c}} flag=1\t{tool}\t{tool}-{sample}.{{b}}.fa")
        + f"{sample}\tc6\t{tool}\t{tool}-{sample}.unbinned.1.fa\n"
        for sample in ("MEGAHIT-s1", "SPAdes-s1")
        for tool in ("MetaBAT2", "CONCOCT")
    )
    db.ingest("d", write("contig_to_bin_map.tsv", text))
    counts = "SELECT sample, assembly, run, count(*) FROM memberships GROUP BY ALL ORDER BY ALL"
    assert rows(db, counts) == [
        ("s1", name, tool, 5) for name in ("MEGAHIT", "SPAdes") for tool in ("CONCOCT", "MetaBAT2")
    ]
    assert db.ingest("d", "contig_to_bin_map.tsv").unchanged == 4


NF_CORE_MAP = "assembly_id\tcontig_id\tbinner\tbin_id\n" + each(
    "MEGAHIT-s.2\t{c}\tMetaBAT2\tMEGAHIT-MetaBAT2-s.2.{b}.fa"
)
NF_CORE_TRUTH = "contig\tgenome\tlength\n" + each("{c}\t{b}\t1000")
NF_CORE_SUMMARY = "Name,Completeness,Contamination\nMEGAHIT-CONCOCT-s.2_0,95,1\n"


@pytest.mark.parametrize("is_together", [True, False])
@pytest.mark.parametrize(
    ("truth", "typed", "sample"),
    [
        ("{assembly}-{sample}.tsv", None, "s.2"),
        ("{sample}.tsv", None, "MEGAHIT-s.2"),
        ("MEGAHIT-s.2.tsv", "s.2", "s.2"),
    ],
)
def test_the_map_and_summary_of_nf_core_find_their_truth(
    db, write, truth, typed, sample, is_together
):
    write("truth/MEGAHIT-s.2.tsv", NF_CORE_TRUTH)
    given = {"truth": f"truth/{truth}", "sample": typed}
    if not is_together:
        db.ingest("d", **given)
    db.ingest("d", write("map.tsv", NF_CORE_MAP), quality=write("q.tsv", NF_CORE_SUMMARY), **given)
    assert rows(db, "SELECT sample FROM samples") == [(sample,)]
    scores = "SELECT run, recovery_bp, high_quality_mags FROM scores ORDER BY run"
    assert rows(db, scores) == [("CONCOCT", None, 1), ("MetaBAT2", 1, None)]


@pytest.mark.parametrize("typed", [None, "MEGAHIT-s.2"])
def test_a_later_truth_finds_nf_cores_runs_by_the_whole_name(db, write, typed):
    write("MEGAHIT-s.2.truth", NF_CORE_TRUTH)
    db.ingest("d", write("map.tsv", NF_CORE_MAP))
    db.ingest("d", truth="{sample}.truth", sample=typed)
    assert rows(db, "SELECT sample, assembly, recovery_bp FROM scores") == [("s.2", "MEGAHIT", 1)]


def test_nf_cores_runs_are_not_stored_beside_a_truth_without_an_assembly(db, write):
    db.ingest("d", truth=write("t.tsv", NF_CORE_TRUTH), sample="s.2")
    with pytest.raises(BinstoreError, match="whose truth names no assembly"):
        db.ingest("d", write("map.tsv", NF_CORE_MAP))
    db.ingest("d", "map.tsv", truth="t.tsv", sample="s.2", assembly="MEGAHIT")
    assert rows(db, "SELECT assembly, recovery_bp FROM scores") == [("MEGAHIT", 1)]


def test_misplaced_contigs_are_told_of_and_do_not_move_nf_cores_runs(db, write, caplog):
    db.ingest("d", write("map.tsv", NF_CORE_MAP))
    db.ingest("d", contigs=write("SPAdes-s.2.fa", fasta(LENGTHS)), sample="SPAdes-s.2")
    assert "'SPAdes-s.2' has contigs and no run" in caplog.text
    db.ingest("d", "map.tsv", quality=write("q.tsv", NF_CORE_SUMMARY))
    assert rows(db, "SELECT sample, assembly FROM runs") == [("s.2", "MEGAHIT")] * 2
    with pytest.raises(BinstoreError, match=r"only about 's\.2 MEGAHIT'"):
        db.ingest("d", quality="q.tsv", assembly="megahit")


def test_a_long_table_keeps_its_lines_when_its_blocks_are_sorted_together(db, write):
    body = [f'"r{n % 12}","c{n // 12}","b{n % 7}"\n' for n in range(60_000)]
    db.ingest("d", write("long.csv", '"run","contig","bin"\n' + "".join(body)))
    assert rows(db, "SELECT count(*) FROM memberships GROUP BY run") == [(5000,)] * 12
    body[50_000] = '"r1","","b1"\n'
    with pytest.raises(BinstoreError, match=r"long\.csv:50002: the contig has no name"):
        db.ingest("d", write("long.csv", '"run","contig","bin"\n' + "".join(body)))


def test_a_star_gathers_bins_and_the_assembly_is_none(small, write):
    for name, text in (
        folder("all/x.{}.fa") | folder("all/y.{}.fa") | folder("bins/{}.fa")
    ).items():
        write(name, text)
    write("bins/assembly.fa", fasta(LENGTHS))
    with pytest.raises(BinstoreError, match="the largest file is 'assembly'"):
        small.ingest("d", "bins")
    with pytest.raises(BinstoreError, match="two binnings"):
        small.ingest("d", "all")
    write("contigs_10K.fa", fasta(LENGTHS))
    with pytest.raises(BinstoreError, match="no folder of bins: it holds 'bins', 'all'"):
        small.ingest("d", {"top": "."})
    small.ingest("d", ["all/{run}.*.fa", "bins"], contigs="bins/assembly.fa")
    assert [sorted(members(small, run).values()) for run in ("x", "y", "bins")] == [GROUPS] * 3


ASSEMBLIES = {
    "fasta": fasta(LENGTHS, "{} note > more"),
    "fastq": fastq(fasta(LENGTHS)),
    "fai": "".join(f"{c}\t{n}\t4\t60\t61\n" for c, n in LENGTHS.items()),
    "gfa": "H\tVN:Z:1.0\nS\tc1\t*\tLN:i:4000\tdp:f:2.5\nL\tc1\t+\tc2\t+\t0M\n"
    + "".join(f"S\t{c}\t{'ACGT' * (n // 4)}\n" for c, n in LENGTHS.items() if c != "c1"),
    "depth": table(
        "contigName contigLen totalAvgDepth a.bam", [(c, n, 2.5, 9) for c, n in LENGTHS.items()]
    ),
    "summed": table("contig length", [*LENGTHS.items(), ("Total", 15500)]),
    "bare": "".join(f"{c},{n}\n" for c, n in LENGTHS.items()),
}


def test_lengths_come_from_any_form_of_the_assembly(db, write):
    for name, text in ASSEMBLIES.items():
        write(f"{name}/contigs", text)
        write(f"{name}/truth", re.sub(r"\t\w+\n", "\n", TRUTH))
    write("camisim/contigs", ASSEMBLIES["fai"])
    write(
        "camisim/truth",
        "#anonymous_contig_id\tgenome_id\ttax_id\tcontig_id\tnumber_reads\tstart_position\tend_position\n"
        + "".join(f"{c}\tg\t562\tCP1.1\t40\t101\t{100 + n}\n" for c, n in LENGTHS.items()),
    )
    db.ingest("d", truth="{sample}/truth", contigs="{sample}/contigs")
    for sample, lengths in rows(
        db, "SELECT sample, map(list(contig), list(length)) FROM truth GROUP BY 1"
    ):
        assert lengths == LENGTHS, sample
    details = """SELECT sample, coverage, gc FROM contigs
        WHERE contig = 'c1' AND coalesce(coverage, gc) > 0"""
    assert sorted(rows(db, details)) == [
        ("depth", 2.5, None),
        ("fasta", None, 0.5),
        ("fastq", None, 0.5),
        ("gfa", 2.5, None),
    ]
    assert rows(db, "SELECT DISTINCT total_bp FROM samples") == [(15500,)]
    assert rows(db, "SELECT DISTINCT taxon FROM truth WHERE sample = 'camisim'") == [("562",)]


def test_a_graph_without_depths_gives_them_by_its_k_mer_counts(db, write):
    graph = "S\ta\tACGT\tKC:i:50\nS\tb\t*\tLN:i:10\tKC:i:70\nS\tc\tAC\tKC:i:9\tDP:f:2\n"
    db.ingest("d", contigs=write("a.gfa", graph))
    assert dict(rows(db, "SELECT contig, coverage FROM contigs")) == {"a": 12.5, "b": 7, "c": 2}


def test_rows_that_start_with_a_hash_are_kept_or_told_of(db, write, caplog):
    write("a.tsv", "# of May, 2\n#c6\tb0\n" + BARE)
    db.ingest("d", sheet=write("runs.tsv", "run\tpath\n#1\ta.tsv\n#old\tv1.tsv\n# x\n"))
    assert rows(db, "SELECT run FROM runs") == [("#1",)]
    assert "a.tsv: skipped as comments 1 row such as '#c6 b0'" in caplog.text
    assert "runs.tsv: skipped as comments 1 row such as '#old v1.tsv'" in caplog.text


def test_metabat_without_a_bin_is_an_empty_run(small, write):
    write("out/b.BinMembers.txt", "BinNum\tSequenceName\tTotalDepth\n")
    write("out/b.unbinned.fa", fasta(["c1"]))
    small.ingest("d", {"none": "out"})
    assert rows(small, "SELECT status FROM runs WHERE run = 'none'") == [("empty",)]


def test_a_length_with_an_exponent_counts_unless_it_was_rounded(db, write):
    exact = {"1e+05": 100000, "1.5e+07": 15000000, "4.25e3": 4250, "1.234567E+06": 1234567}
    lengths = exact | dict.fromkeys(["1.23457e+06", "1.23E+05", "1.234567e+07"])
    db.ingest(
        "d", contigs=write("a.tsv", table("contig length", zip(lengths, lengths, strict=True)))
    )
    assert dict(rows(db, "SELECT contig, length FROM contigs")) == lengths


def test_a_rounded_length_in_a_depth_table_is_no_conflict(db, write):
    depth = write("depth.txt", "contigName\tcontigLen\ttotalAvgDepth\nc1\t1.23457e+06\t7\n")
    db.ingest(
        "d", truth=write("truth.tsv", "contig\tgenome\tlength\nc1\tA\t1234567\n"), contigs=depth
    )
    assert rows(db, "SELECT length, coverage FROM contigs") == [(1234567, 7)]


def test_ids_stay_text(db, write):
    ids = ["007", "7", "1e5", "NA", "null", "a#1", "1.10", "1.1", "é'\\", 'a"b']
    truth = write("truth.tsv", table("contig genome length", [(name, name, 5) for name in ids]))
    db.ingest("d", write("run.tsv", "".join(f"{name}\t{name}\n" for name in ids)), truth=truth)
    assert members(db) == {name: [name] for name in ids}


def test_a_label_0_that_may_mean_unbinned_must_be_settled(db, write):
    path = write("bins.txt", "".join(f"c{n}\t{max(0, n - 20)}\n" for n in range(24)))
    with pytest.raises(BinstoreError, match="may or may not be a bin"):
        db.ingest("d", path)
    db.ingest("d", {"a": path}, format="metabat2")
    db.ingest("d", {"b": path}, format="contig-bin")
    db.ingest("d", {"c": path}, unbinned=["0", "1"])
    assert [len(members(db, run)) for run in "abc"] == [3, 4, 2]


def test_a_truth_takes_its_genome_column_and_no_taxids_for_lengths(db, write):
    db.ingest("d", truth=write("t.csv", "contig,bin,genome,length\nc1,x,A,5\nc2,x,B,5\n"))
    assert sorted(rows(db, "SELECT genome FROM truth")) == [("A",), ("B",)]
    taxids = write("bare.tsv", "".join(f"c{n}\tg{n % 2}\t{562 + n % 2}\n" for n in range(20)))
    with pytest.raises(BinstoreError, match="may be no length"):
        db.ingest("e", truth=taxids)


def test_numbered_plasmid_bins_are_not_taken_for_contigs(db, write):
    truth = write("t.tsv", table("plasmid contig contig_len", [("p", n, 9) for n in range(1, 5)]))
    with pytest.raises(BinstoreError, match="which column is the contig"):
        db.ingest("d", write("run.txt", "4 1\n40 1\n41 2\n42 3\n"), truth=truth)


def test_columns_that_nothing_tells_apart_must_be_settled(db, write):
    path = write("bins.txt", "1\t2\n2\t3\n")
    with pytest.raises(BinstoreError, match="which column is the contig"):
        db.ingest("d", path)
    db.ingest("d", path, format="bin-contig")
    assert members(db) == {"1": ["2"], "2": ["3"]}


REFUSED = {
    "cut.gz": (gzip.compress(PLAIN.encode())[:-9], "cut short or damaged"),
    "cut.xz": (lzma.compress(PLAIN.encode())[:-9], "cut short or damaged"),
    "latin.csv": (b"contig,bin\nc1,a\nc2,\xb5\n", ":3: this is not UTF-8"),
    "book.xlsx": (b"PK\x03\x04\x14\x00\x06\x00\x08\x00", "CSV UTF-8"),
    "long.tsv": (BARE + "c6\t" + "x" * 1_000_001, ":6: the line is longer than 1,000,000"),
    "metadata.tsv": ("name\tradius\tkind\tbp\tncontigs\nc1\t0.1\tnormal\t9\t2\n", "not a summary"),
    "summary.tsv": ("bin\tsize\tcontigs\tN50\nb1\t7000\t2\t4000\n", "not a summary"),
    "names.txt": ("c1\nc2\n", "does not give each contig a bin"),
    "bin.1.fa": (fasta(["c1"]), "Give the folder of bins"),
    "spades.fasta": (">NODE_1_length_9_cov_2_component_0\nACGT\n", "binstore truth --run"),
    "graph.gfa": (ASSEMBLIES["gfa"], "Give it as --contigs"),
    "flow.txt": ("#Pls_ID\tFlow\tGC_bin\tContigs\nP1\t0.6\t0.5\tc1\n", ":2: .* not a whole row"),
    "reads.binning": (CAMI + "@c6\tb0\n", ":10: a row starts with @"),
    "other/bin.1.fa": (
        ">c1\nACGT\n",
        r"bin\.1\.fa:1: contig 'c1' is 4 bp here, but 4,000 bp in .*truth",
    ),
    "joined/bin.1.fa": (">c1\nAC\nGT>c2\nAC\n", ":3: a header starts in the middle of a line"),
    "reads/bin.fq": ("@c1\nACGT\n+\nII", ":1: this is not a whole FASTQ record"),
    "tool/output_bins/1.fa": (fasta(["c1"]), "it holds 'output_bins'"),
    "empty.gz": (b"", "cut short"),
    "depths.txt": ("".join(f"c{n}\t{n}.5\n" for n in range(20)), "look like lengths or depths"),
    "short.binning": ("@@SEQUENCEID\tBINID\tLENGTH\nc1\t4000\n", ":2: the rows have 2 fields"),
    "short.csv": ("contig,bin,length\nc1,4000\nc2,3000\n", "2 fields, but the header has 3"),
    "grep.tsv": (
        "".join(f"Binary file b{n}.fa.gz matches\tb{n}\n" for n in (1, 2)),
        "holds no names of contigs",
    ),
    "gplas/x_bin_1.fasta": (">S7_KC:i:52\nACGT\n", "gplas renames the contigs"),
    "na.csv": (PLAIN.replace("\t", ",") + "c6,NA\n" * 11, "--unbinned=NA"),
}


def test_what_cannot_be_read_is_refused_with_its_cause(small, write):
    for name, (content, _) in REFUSED.items():
        write(name, content)
    before = small.path.read_bytes()
    with pytest.raises(BinstoreError) as refusal:
        small.ingest("d", {str(n): name.partition("/")[0] for n, name in enumerate(REFUSED)})
    found = {error.path.parts[0]: str(error) for error in refusal.value.errors}
    for name, (_, cause) in REFUSED.items():
        assert re.search(cause, found[name.partition("/")[0]]), found[name.partition("/")[0]]
    assert small.path.read_bytes() == before


@pytest.mark.parametrize(
    "text", [PLASMID_RUNS["plaseval"][1]["a.tsv"], "plasmid\tcontig\np\tc1,c2\n"]
)
def test_plasmids_are_never_scored_as_genomes(small, write, text):
    with pytest.raises(BinstoreError, match="'d' is a genome dataset"):
        small.ingest("d", write("p.tsv", text))


@pytest.mark.parametrize(
    ("truth_name", "run_name", "cause"),
    [
        ("c{}", "S1Cc{}", "the prefix 'S1C'"),
        ("c{}", "c{0}_len.{0}00", "a suffix such as '_len.100'"),
        ("s1:c{}", "c{}", "as in 's1:c"),
    ],
)
def test_a_mismatch_names_the_option_that_mends_it(cli, db, write, truth_name, run_name, cause):
    write("truth.tsv", re.sub(r"c(\d)", lambda found: truth_name.format(found[1]), TRUTH))
    write("run.tsv", re.sub(r"c(\d)", lambda found: run_name.format(found[1]), BARE))
    command = ["ingest", "--dataset", "d", "--truth", "truth.tsv", "run.tsv"]
    message = cli(*command, status=1).stderr
    assert "none of its 5 contigs" in message and cause in message
    assert repr(run_name.format(1)) in message and repr(truth_name.format(1)) in message
    cli(*command, *shlex.split(re.search(r"add (--rename .*)\.\n", message)[1]))
    assert records(db, "SELECT binned_seq FROM scores") == [{"binned_seq": 5 / 6}]


def test_with_contigs_every_unknown_contig_is_an_error(small, write):
    run = write("two.tsv", PLAIN + "k141_9\tb0\n")
    with pytest.raises(
        BinstoreError, match=r"(?s)two.tsv:7: .* lack 1 of .*'k141_9'.*another assembly"
    ):
        small.ingest("d", run, contigs=write("a.fai", ASSEMBLIES["fai"]))


def test_without_a_truth_runs_are_held_against_each_other(db, write):
    runs = [write("a.tsv", PLAIN), write("b.tsv", BARE), write("c.tsv", each("s_{c}\tb{b}"))]
    with pytest.raises(BinstoreError, match=r"(?s)^\S*c.tsv:1: none of .*prefix 's_'"):
        db.ingest("d", runs)


def test_a_plasmid_run_may_be_all_wrong_but_not_misnamed(db, write):
    header = "plasmid\tcontig\tcontig_len\n"
    truth = write("truth.tsv", header + "p\t1\t900\np\t2\t800\n")
    db.ingest("d", write("wrong.tsv", header + "p\t11\t700\np\t12\t600\n"), truth=truth)
    assert rows(db, "SELECT dissimilarity FROM scores") == [(1,)]
    with pytest.raises(BinstoreError, match="prefix 'contig_'"):
        db.ingest("d", write("named.tsv", header + "p\tcontig_1\t900\np\tcontig_2\t800\n"))


def test_a_plasmid_contig_with_a_lengthened_name_is_pointed_out(db, write, caplog):
    header = "plasmid\tcontig\tcontig_len\n"
    truth = write("truth.tsv", header + "p\t1\t900\np\t2\t800\n")
    run = write("run.tsv", header + "p\t1\t900\np\t2_rotated\t800\np\t1_b\t70\n")
    db.ingest("d", run, truth=truth)
    assert (
        "'2_rotated' counts as chromosomal, but has the length of the truth's '2' (1 "
        in caplog.text
    )


def test_a_renaming_must_not_join_the_contigs_of_two_samples(small, write):
    write("vamb.tsv", "clustername\tcontigname\nS1C1\tS1Cc1\nS1C1\tS1Cc2\nS2C1\tS2Cc1\n")
    with pytest.raises(BinstoreError, match=r"vamb.tsv:4: --rename makes 'c1' of both 'S2Cc1'"):
        small.ingest("d", "vamb.tsv", rename=(r"^S\d+C", ""))
    small.ingest("d", "vamb.tsv", rename=("^S1C", ""))
    assert members(small, "vamb")["S1C1"] == ["c1", "c2"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("metabat2.tsv", "contig,bin\nc1,0\nc2,1\n"),
        ("all.tsv", "tool,contig,bin\nMetaBAT2,c1,0\nMetaBAT2,c2,1\n"),
    ],
)
def test_a_zero_in_a_remade_metabat_table_is_asked_about(db, write, name, text):
    with pytest.raises(BinstoreError, match="has a bin 0"):
        db.ingest("d", write(name, text))
    db.ingest("d", name, unbinned="0")
    assert members(db) == {"1": ["c2"]}


def test_rows_that_a_truth_gives_no_genome_are_told_of(db, write, caplog):
    db.ingest("d", truth=write("truth.tsv", TRUTH.replace("\tB\t", "\tB_unassigned\t")))
    assert "left out 2 contigs of no genome, labelled 'B_unassigned'" in caplog.text
