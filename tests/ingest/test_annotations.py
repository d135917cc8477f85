"""Quality estimates, and descriptions of genomes and samples."""

import pytest

from binstore import BinstoreError
from tests.support.basics import RUN, TRUTH, rows
from tests.support.costs import SNAKEMAKE, TRACE


def test_estimates_stand_beside_the_true_values(small, write):
    write(
        "checkm2/one.tsv",
        "Name\tCompleteness_General\tContamination\nx.fa\t90.5\t1.0\ngone\t5\t0\n",
    )
    small.ingest("d", quality="checkm2/{run}.tsv")
    small.ingest("d", "one.tsv", unbinned="z")
    query = "SELECT bin, completeness_bp, estimated_completeness, estimated_contamination FROM bins"
    assert sorted(rows(small, query)) == [("x", 0.875, 0.905, 0.01), ("y", 1, None, None)]


def test_genome_groups_outlive_a_change_of_truth(small, write):
    small.ingest("d", genome_info=write("groups.tsv", "A\tcommon strain\nB\tunique strain\n"))
    small.ingest("d", genome_info=write("more.csv", "Genome,Group,Gram\nC,virus,none\n"))
    small.ingest("d", truth=write("truth.tsv", TRUTH + "c7\tC\t9\n"))
    assert rows(
        small, "SELECT genome, genome_group, attributes['Gram'] FROM genomes ORDER BY 1"
    ) == [
        ("A", "common strain", None),
        ("B", "unique strain", None),
        ("C", "virus", "none"),
    ]


def test_samples_can_be_filtered_by_their_metadata(small, write):
    small.ingest("d", sample_info=write("samples.csv", "Sample;Site\nd;gut\n"))
    query = (
        "SELECT run FROM scores JOIN samples USING (dataset, sample) WHERE metadata.Site = 'gut'"
    )
    assert rows(small, query) == [("one",)]


def test_files_about_something_else_are_refused_together(small, write):
    with pytest.raises(BinstoreError) as refusal:
        small.ingest(
            "d",
            costs=[f"two={write('a.txt', SNAKEMAKE)}", write("b.txt", TRACE), write("c.txt", RUN)],
            quality=write("d.tsv", "Name\tCompleteness\tContamination\nbin.1\t90\t1\n"),
            genome_info=write("e.tsv", "genome\tgroup\nA\tx\nA\ty\n"),
            sample_info=write("f.tsv", "sample\tsite\nother\tgut\n"),
        )
    assert [error.path.stem for error in refusal.value.errors] == list("dabcef")


def test_one_quality_report_may_serve_several_runs(small, write):
    small.ingest("d", write("two.tsv", RUN.replace("x", "p").replace("y", "q")))
    write("all.tsv", "Name\tCompleteness\tContamination\nx\t90\t1\np\t70\t2\n")
    small.ingest("d", quality=["one=all.tsv", "two=all.tsv"])
    found = "SELECT bin, estimated_completeness AS c FROM bins WHERE c IS NOT NULL ORDER BY bin"
    assert rows(small, found) == [("p", 0.7), ("x", 0.9)]
