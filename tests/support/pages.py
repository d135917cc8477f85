"""Databases that between them reach every figure of the page. Tests must not change them."""

import shutil
from functools import cache

import binstore
from tests.support import taxa
from tests.support.basics import RUN, TRUTH, table

SCRIPT, FIELD, FORMULA = "</script><b>x", "a.b[0]", "=1+1"
QUOTES, BUILT_IN = "it's \\ $dataset & #1, {metric}", "constructor"
LONG = "a-very-long-label-" * 5
LABELS = [SCRIPT, FIELD, FORMULA, QUOTES, BUILT_IN, LONG]
DATASET = "<i>odd</i> & co"
SECRET = "secret folder"


def awkward(tmp_path_factory):
    return _awkward(tmp_path_factory.getbasetemp() / "awkward")


@cache
def _awkward(home):
    """Labels that look like code, gaps, unproven scores, taxa, assemblies, and no truth."""

    def write(name, text):
        path = home / SECRET / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    home.mkdir(exist_ok=True)
    db = binstore.connect(home / "awkward.duckdb")
    _add_genomes(db, write)
    _add_plasmids(db, write)
    db.ingest(
        "taxa",
        {
            "deep": write("deep.tsv", taxa.assignments(c1=21, c2=21, c3=21, c4=31, c5=999)),
            "shallow": write("shallow.tsv", taxa.assignments(c1=20, c2=20, c3=22, c4=30)),
        },
        truth=write("taxa.tsv", taxa.TRUTH),
        kind="taxon",
        taxonomy=taxa.write_dump(write),
    )
    checkm = table("Name Completeness Contamination", [("x", 95, 1), ("y", 60, 7)])
    runs = {"one": write("one.tsv", RUN), "two": write("two.tsv", RUN.replace("c3\ty", "c3\tx"))}
    write("checkm/one.tsv", checkm)
    db.ingest("a-real-one", runs, quality=home / SECRET / "checkm/{run}.tsv")
    db.ingest("unranked", {f"only-{label}": path for label, path in runs.items()})
    for assembly, run in (("k21", runs["one"]), ("k55", runs["two"])):
        db.ingest("assemblies", {"same": run}, truth=write("truth.tsv", TRUTH), assembly=assembly)
    db.score("long", dataset=DATASET, min_length=1500)
    db.compare(scoring="default")
    with db.write() as session:
        for stored in ("score", "comparison", "ranking"):
            session.run(f"UPDATE _store.{stored} SET proven = false WHERE dissimilarity > 0")
    return db


def _add_genomes(db, write):
    contigs = [f"c{n}" for n in range(1, 7)]
    groupings = ["AAABBC", "AABBBC", "AAAAAC", "ABABAB", "AAABB", "AAA"]
    names = {"A": SCRIPT, "B": FORMULA, "C": FIELD}
    entries = []
    for sample in ("s1", FORMULA):
        truth = write(f"truth/{sample}.tsv", TRUTH.replace("\tA\t", f"\t{SCRIPT}\t"))
        for n, (label, grouping) in enumerate(zip(LABELS, groupings, strict=True)):
            bins = table("contig bin", zip(contigs, map(names.get, grouping), strict=False))
            path = write(f"runs/{n}.tsv", bins)
            status = "failed" if (label, sample) == (BUILT_IN, "s1") else ""
            if (label, sample) != (LONG, "s1"):
                entries.append(
                    (sample, label, "" if status else path, status, f"t{n // 2}", n, path)
                )
    sheet = write("sheet.tsv", table("sample run path status tool k database", entries))
    db.ingest(DATASET, sheet=sheet, truth=truth.with_name("{sample}.tsv"))


def _add_plasmids(db, write):
    def bins(name, *plasmids):
        entries = [(f"p{n}", c, 1000 * int(c)) for n, own in enumerate(plasmids) for c in own]
        return write(f"plasmids/{name}.tsv", table("plasmid contig contig_len", entries))

    for sample in ("i1", "i2"):
        folder = bins(f"{sample}/truth", "123", "45").parent.parent
        bins(f"{sample}/exact", "123", "45")
        bins(f"{sample}/rough", "14", "26", "5" if sample == "i1" else "")
    db.ingest("plasmids", folder / "{sample}/{run}.tsv", truth=folder / "{sample}/truth.tsv")

    sheet = [
        *((sample, "exact", folder / sample / "exact.tsv", "") for sample in ("i1", "i2")),
        ("i1", "rough", "", "failed"),
        ("i2", "rough", folder / "i2/rough.tsv", ""),
        ("i1", "hollow", bins("hollow"), ""),
    ]
    sheet = write("gaps.tsv", table("sample run path status", sheet))
    db.ingest("with-gaps", sheet=sheet, truth=folder / "{sample}/truth.tsv")


def awkward_page(tmp_path_factory):
    return _page(awkward(tmp_path_factory))


@cache
def _page(db):
    return db.report(db.path.with_name("page.html"), title=SCRIPT)


@cache
def refined(demo):
    db = binstore.connect(shutil.copy(demo.path, demo.path.with_name("refined.duckdb")))
    db.refine("demo-gut", "tetrabin", sample="gut-1")
    return db


def refined_page(demo):
    return _page(refined(demo))
