"""The cluster workflow gives the views that one ingest gives."""

import json
import os
import subprocess
import sys
from pathlib import Path

import binstore
from tests.support.basics import ROOT, RUN, TRUTH, rows, snapshot
from tests.support.mags import checkm2, gtdbtk
from tests.support.references import needs_minimap2, write_sequences


def run_workflow(**config):
    Path("config.json").write_text(json.dumps({"dataset": "my data", "shards": 2, **config}))
    # These jobs mostly start up, which takes one thread. So two of them run at a time.
    threads = ["--cores", "2", "--set-threads", "align=1", "shard=1"]
    snakemake = [sys.executable, "-m", "snakemake", *threads, "--configfile", "config.json"]
    search_path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(
        [*snakemake, "--snakefile", ROOT / "workflow/Snakefile"],
        env=os.environ | {"PATH": search_path},
        check=True,
    )
    assert len([*Path().glob("binstore-workflow/shard-*.duckdb")]) == 2
    return binstore.connect("binstore-workflow/merged.duckdb")


def test_with_truth_tables(db, write):
    for sample in ("s1", "it's $2", "-s3"):
        write(f"in put/{sample}/truth.tsv", TRUTH)
        write(f"in put/{sample}/a.tsv", RUN)
    write("in put/s1/b.tsv", RUN + "c6\tz\n")
    paths = {"truth": "in put/{sample}/truth.tsv", "runs": ["in put/{sample}/{run}.tsv"]}
    db.ingest("my data", **paths)
    db.compare()
    assert snapshot(run_workflow(compare=True, **paths)) == snapshot(db)


@needs_minimap2
def test_with_references(db, write):
    for seed, sample in enumerate(["s1", "s2"]):
        write_sequences(write, sample, seed)
        write(f"{sample}/k21/a.tsv", f"contig\tbin\nc1\tx\nc2\ty\nc3\t{'xy'[seed]}\n")
    write("s1/k99.fa", Path("s1/k21.fa").read_text().partition(">c3")[0])
    write("s1/k99/a.tsv", "contig\tbin\nc1\tx\n")
    paths = {"references": "{sample}/refs", "contigs": "{sample}/{assembly}.fa"}
    runs = "{sample}/{assembly}/{run}.tsv"
    db.truth("my data", **paths, min_identity=98)
    db.ingest("my data", runs)
    merged = run_workflow(**paths, runs=runs, truth_options=["--min-identity", "98"])
    assert len([*Path().glob("binstore-workflow/truth-*.duckdb")]) == 3
    assert rows(merged, "SELECT count(*) FROM assembly_limits") == [(3,)]
    assert snapshot(merged) == snapshot(db)


def test_without_a_truth(db, write):
    for n, sample in enumerate(["s1", "s2", "s3"]):
        write(f"{sample}/a/quality.tsv", checkm2(("x", 95, n * 3), ("y", 60, 1)))
        write(f"{sample}/a/taxa.tsv", gtdbtk(x="Blautia sp1", y=f"Dorea sp{n}"))
    write("s1/b/quality.tsv", checkm2(("x", 99, 0)))
    db.ingest("my data", quality="{sample}/{run}/*.tsv")
    merged = run_workflow(quality="{sample}/{run}/*.tsv")
    assert rows(merged, "SELECT sum(high_quality_mags) FROM scores") == [(3,)]
    assert snapshot(merged) == snapshot(db)
