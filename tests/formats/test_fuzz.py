"""Damaged and oversized input ends in a result or a clean refusal."""

import contextlib
import gzip
import random
import resource
import subprocess

import pytest

from binstore import BinstoreError
from binstore.formats.costs import read_costs
from binstore.formats.delimited import read_records
from binstore.formats.descriptions import read_genome_info
from binstore.formats.estimates import read_report
from binstore.formats.readers import read_binning, read_bins, read_contigs
from tests.formats.test_formats import ASSEMBLIES, GENOME_RUNS, PLASMID_RUNS
from tests.support.basics import BINSTORE, TRUTH
from tests.support.costs import GNU_TIME, SNAKEMAKE, TRACE
from tests.support.fuzzing import damaged


def contents(runs):
    files = [text for _, named in runs.values() for text in named.values()]
    return [(text if isinstance(text, bytes) else text.encode())[:600] for text in files]


def test_no_reader_crashes(write):
    rng = random.Random(1)
    quality = (
        "Name\tCompleteness\tContamination\nb\t9.5\t1\n",
        "-----\n  Bin Id  Completeness  Contamination\n  b  9  1\n",
    )
    others = [
        text.encode()[:600] for text in (*ASSEMBLIES.values(), GNU_TIME, SNAKEMAKE, TRACE, *quality)
    ]
    others += [
        b'{"s": 8, "h:m:s": "0:00:08", "max_rss": 5.5}\n',
        b"# contig\tclassification\treason\tlineage\nc1\tclassified\tx\t1;2*\n",
        b"sample,run,contig,bin,copies\ns,r,c1,b,2\n",
    ]
    seeds = contents(GENOME_RUNS | PLASMID_RUNS) + 4 * others
    readers = [
        lambda path: read_binning(path, "bin", None),
        lambda path: read_binning(path, "taxon", None),
        lambda path: read_bins(path.parent, [path]),
        lambda path: read_records(path, {"contig": "contig"}),
        lambda path: read_genome_info(path, {"c1"}),
        read_contigs,
        read_costs,
        lambda path: read_report(path) or (),
    ]
    n_read = 0
    for _ in range(1200):
        path = write("input", damaged(rng, seeds))
        for reader in readers:
            with contextlib.suppress(BinstoreError):
                n_read += bool([*reader(path)])
    assert n_read > 1000


@pytest.mark.parametrize("role", ["runs", "truth", "contigs"])
def test_damaged_files_are_loaded_or_change_nothing(small, write, role):
    rng = random.Random(role)
    seeds = (
        contents(GENOME_RUNS) if role == "runs" else [TRUTH.encode(), ASSEMBLIES["depth"].encode()]
    )
    paths = {write(f"in/f{n}", damaged(rng, seeds)) for n in range(150)}
    files = {role: "in/{run}" if role == "runs" else "in/{sample}"}
    before, n_refusals = small.path.read_bytes(), 0
    while True:
        try:
            small.ingest("d", **files, sample="d" if role == "runs" else None)
            break
        except BinstoreError as refusal:
            n_refusals += 1
            assert small.path.read_bytes() == before
            for error in getattr(refusal, "errors", [refusal]):
                assert error.fix
                error.path.unlink(missing_ok=True)
    assert n_refusals > 0 and 5 < sum(path.exists() for path in paths) < 150
    assert small.path.read_bytes() != before


@pytest.mark.parametrize(("name", "start"), [("bins.tsv.gz", b"c1\t"), ("bins/1.fa.gz", b">c1\n")])
def test_an_endless_line_is_refused_within_a_memory_cap(write, name, start):
    write(name, gzip.compress(start) + gzip.compress(b"A" * 10**7) * 1000)
    done = subprocess.run(
        [*BINSTORE, "ingest", "--dataset", "d", "--threads", "1", name.partition("/")[0]],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (1_500_000_000,) * 2),
        capture_output=True,
        text=True,
    )
    assert "the line is longer than" in done.stderr and done.returncode == 1
