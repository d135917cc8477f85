"""The files that real tools wrote. The counts come from cut, sort and grep."""

import pytest

from binstore import BinstoreError
from binstore.formats.costs import read_costs
from binstore.formats.readers import read_binning, read_contigs
from tests.support.basics import read_tsv, rows

# path: (format, bins, memberships)
GENOME_RUNS = {
    "binbencher/clusters.tsv": ("vamb", 6, 11),
    "cami/autometa_marine_megahit_l2000.binning": ("cami", 58, 15038 - 7374),
    "cami/concoct0.4.1_strain_madness_megahit.binning": ("cami", 119, 3503),
    "cami/focused_poincare_0.binning": ("cami", 99, 6499),
    "cami/gsa_pooled_mapping_short.virus.binning": ("cami", 4, 51),
    "concoct/v0/clustering_gt1000.csv": ("concoct", 13, 349),
    "concoct/v1.1/clustering_gt1000.csv": ("concoct", 4, 89),
    "das_tool/DASToolRun1_DASTool_contig2bin.tsv": ("das-tool", 15, 1498),
    "graphbin/graphbin_output.csv": ("graphbin", 3, 892),
    "graphbin/graphbin_res.csv": ("table", 5, 503),
    "graphbin/ground_truth.csv": ("table", 5, 509),
    "magscot/example.vamb.contigs_to_bin.tsv": ("table", 33, 1194),
    "maxbin2": ("fasta", 3, 3 + 12 + 17),
    "metabat2/gbintk": ("fasta", 1, 42),
    "metabat2/pluma": ("fasta", 3, 14 + 3 + 2),
    "metabat2/sample.human.gut_metabat_contigs2bin.tsv": ("metabat2", 8, 320),
    "metacoag/metacoag_res.csv": ("table", 5, 209),
    "semibin2/contig_bins.tsv": ("semibin2", 16, 613),
    "semibin2/output_bins": ("fasta", 2, 128),
    "vamb/phamb_test/clusters.tsv": ("vamb", 1562, 3000),
}
PLASMID_RUNS = {
    "gplas/2019/using_mlplasmids_components.tab": ("gplas", 1, 10),
    "gplas/2019/using_mlplasmids_results.tab": ("gplas", 1, 10),
    "gplas/2022/installation_bins.tab": ("gplas", 1, 10),
    "gplas/2022": ("gplas", 1, 10),
    "hyasp": ("hyasp-fasta", 4, 4),
    "hyasp/contig_chains.csv": ("hyasp", 4, 4),
    "mob_recon/v1_SRR3703080": ("mob-recon-2", 3, 3),
    "mob_recon/v3/contig_report.txt": ("mob-recon", 1, 1),
    "plasbin_flow/SAMEA12292472-skesa.plASgraph.pred.txt": ("plasbin-flow", 12, 26),
    "plasbin_flow/SAMEA12292472-unicycler.RFPlasmid.pred.txt": ("plasbin-flow", 7, 16),
}
ASSEMBLIES = {
    "gfa/SAMEA12292472-skesa.excerpt.gfa": (60, 60),
    "gfa/SAMEA12292472-unicycler.excerpt.gfa": (60, 60),
    "jgi_depth/contigs_depth.txt": (1, 1),
    "jgi_depth/idba_ud_perc100_depth.txt": (1114, 1114),
}
COUNTS = """SELECT sample, (any_value(format), count(DISTINCT bin), count(*))
    FROM runs JOIN memberships USING (dataset, sample, run) GROUP BY sample"""


@pytest.fixture
def formats(reference):
    return reference / "formats"


def sheet(write, formats, paths):
    """Make each path the one run of a sample that is named after it."""
    return write(
        "runs.tsv", "run\tsample\tpath\n" + "".join(f"r\t{p}\t{formats / p}\n" for p in paths)
    )


def test_genome_binners(db, write, formats):
    db.ingest("d", sheet=sheet(write, formats, GENOME_RUNS))
    assert dict(rows(db, COUNTS)) == GENOME_RUNS


def test_plasmid_binners(db, write, formats):
    # Most of these files give no lengths, and the assemblies are not at hand.
    for path in PLASMID_RUNS:
        if path.endswith(("results.tab", "2022")) or path.startswith("mob"):
            continue
        file = formats / ("hyasp/contig_chains.csv" if path == "hyasp" else path)
        chunks = [*read_binning(file, "bin", None)]
        names = {row.split("\t")[0] for chunk in chunks for row in chunk.text.split("\n") if row}
        lengths = write("lengths.tsv", "contig\tlength\n" + "".join(f"{n}\t500\n" for n in names))
        db.ingest("d", contigs=lengths, sample=path, kind="plasmid")
    db.ingest("d", sheet=sheet(write, formats, PLASMID_RUNS))
    assert dict(rows(db, COUNTS)) == PLASMID_RUNS
    assert rows(db, "SELECT contig, length FROM memberships WHERE bin = '476'") == [("8", 91194)]


def test_assemblies(db, formats):
    for path in ASSEMBLIES:
        db.ingest("d", contigs=formats / path, sample=path)
    found = rows(db, "SELECT sample, (count(length), count(coverage)) FROM contigs GROUP BY sample")
    assert dict(found) == ASSEMBLIES
    assert rows(db, "SELECT length FROM contigs WHERE contig LIKE '%length_5374%'") == [(5404,)]


def test_costs_and_estimates(db, formats):
    ((wall, cpu, memory, task, *_),) = read_costs(formats / "nextflow/execution_trace.txt")
    assert (wall, cpu, memory) == pytest.approx((544, 544 * 3.731, 6.5 * 1024))
    assert task == "RUN_GENOMAD (test_sample)"
    expected = [
        ("binette/final_bins_quality_reports.tsv", "checkm2", 15, 1),
        ("checkm/format2_tabs_output.txt", "checkm", 4, 0.2414),
        ("checkm/output.txt", "checkm", 4, 0.2414),
        ("checkm2/v1.0.1/quality_report.tsv", "checkm2", 9, 0.8719),
        ("checkm2/v1.0.2/quality_report.tsv", "checkm2", 4, 0.1833),
    ]
    db.ingest("d", quality=[f"{n}={formats / row[0]}" for n, row in enumerate(expected)])
    found = """SELECT program, count(*), max(estimated_completeness)
        FROM _store.bin_estimate JOIN _store.binning USING (binning_id) GROUP BY run, program
        ORDER BY run"""
    assert rows(db, found) == [row[1:] for row in expected]


def test_every_other_file_is_refused_as_a_run(db, write, formats):
    binnings = (*GENOME_RUNS, *PLASMID_RUNS)
    files = [row["file"] for row in read_tsv(formats / "SOURCES.tsv")]
    others = [path for path in files if not path.startswith(binnings)]
    others += [f"maxbin2/out_header.{end}" for end in ("summary", "marker", "noclass")]
    with pytest.raises(BinstoreError) as refusal:
        db.ingest("d", sheet=sheet(write, formats, others))
    assert {error.path for error in refusal.value.errors} == {formats / path for path in others}
    with pytest.raises(BinstoreError, match="does not give each contig a length"):
        [*read_contigs(formats / "hyasp/contig_chains.csv")]
