"""Costs, quality estimates, and descriptions of genomes and samples."""

import pytest

from binstore import BinstoreError
from binstore.formats.costs import read_costs
from tests.support.basics import RUN, TRUTH, rows

SNAKEMAKE = (
    "s\th:m:s\tmax_rss\tmax_vms\tcpu_time\n100\t0:01:40\t30.5\t99\t350\n200\t0:03:20\t40\t99\t450\n"
)
GNU_TIME = """binning: 100%
\tCommand being timed: "tool --x: y"
\tUser time (seconds): 7000.5
\tSystem time (seconds): 0.5
\tElapsed (wall clock) time (h:mm:ss or m:ss): 1:02:03
\tMaximum resident set size (kbytes): 2048
"""
TRACE = """task_id\tname\tstatus\tduration\trealtime\t%cpu\tpeak_rss
1\tMAG:METABAT2 (MEGAHIT-s1)\tFAILED\t9h\t9h\t100.0%\t9 GB
2\tMAG:METABAT2 (MEGAHIT-s1)\tCOMPLETED\t9h\t1m 40s\t200.0%\t1.5 GB
3\tMAG:METABAT2_DEPTHS (MEGAHIT-s1)\tCACHED\t9h\t500ms\t100.0%\t10 MB
4\tMAG:METABAT2 (MEGAHIT-s10)\tCOMPLETED\t9h\t60000\t-\t1048576
5\tMAG:MEGAHIT (s1)\tCOMPLETED\t9h\t5h\t800.0%\t90 GB
"""
COSTS = "SELECT sample, wall_seconds, cpu_seconds, memory_mib FROM runs"


@pytest.mark.parametrize(
    ("text", "cost"),
    [
        (SNAKEMAKE, (150, 400, 40)),
        ("s\th:m:s\tmax_rss\n90000\t1 day, 1:00:00\tNA\n", (90000, None, None)),
        (GNU_TIME, (3723, 7001, 2)),
        (GNU_TIME.replace("1:02:03", "2:03.50") * 2, (247, 14002, 2)),
    ],
)
def test_costs_are_read(write, text, cost):
    assert read_costs(write("cost.txt", text))[0][:3] == cost


def test_a_cost_is_attached_until_its_run_changes(small, write):
    small.ingest("d", costs=f"one={write('log.txt', GNU_TIME)}")
    assert small.ingest("d", {"one": write("moved.tsv", RUN)}).unchanged == 1
    assert small.ingest("d", "one=one.tsv", unbinned="z").replaced == 1
    assert rows(small, COSTS) == [("d", 3723, 7001, 2)]
    small.ingest("d", write("one.tsv", RUN + "c6\tx\n"))
    assert rows(small, COSTS) == [("d", None, None, None)]


def test_a_trace_is_shared_out_by_process_and_tag(db, write):
    for sample in ("s1", "s10"):
        write(f"{sample}/metabat2.tsv", RUN)
    db.ingest("d", "{sample}/{run}.tsv", costs=write("trace.txt", TRACE))
    assert rows(db, COSTS) == [("s1", 100.5, 200.5, 1536), ("s10", 60, None, 1)]


def test_the_only_run_is_not_charged_for_others(db, write):
    db.ingest("d", write("metabat.tsv", RUN), sample="s10", costs=write("trace.txt", TRACE))
    assert rows(db, COSTS) == [("s10", 60, None, 1)]
    write("benchmarks/assembly.txt", SNAKEMAKE)
    with pytest.raises(BinstoreError, match="about the run 'assembly'"):
        db.ingest("d", costs="benchmarks/*.txt")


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
    assert [error.path.stem for error in refusal.value.errors] == list("abcdef")


def test_costs_name_their_runs_as_the_runs_patterns_do(db, write):
    for k in (1, 2):
        write(f"vamb/k{k}/bins.tsv", RUN)
        write(f"vamb/k{k}/bench.tsv", f"s\th:m:s\tmax_rss\n1{k}\t0:00:1{k}\t100\n")
    for label in ("", "new-{run}="):
        db.ingest("d", label + "{tool}/k{k}/bins.tsv", costs=label + "{tool}/k{k}/bench.tsv")
    expected = {"vamb-1": 11, "vamb-2": 12, "new-vamb-1": 11, "new-vamb-2": 12}
    assert dict(rows(db, "SELECT run, wall_seconds FROM runs")) == expected


def test_one_quality_report_may_serve_several_runs(small, write):
    small.ingest("d", write("two.tsv", RUN.replace("x", "p").replace("y", "q")))
    write("all.tsv", "Name\tCompleteness\tContamination\nx\t90\t1\np\t70\t2\n")
    small.ingest("d", quality=["one=all.tsv", "two=all.tsv"])
    found = "SELECT bin, estimated_completeness AS c FROM bins WHERE c IS NOT NULL ORDER BY bin"
    assert rows(small, found) == [("p", 0.7), ("x", 0.9)]


def test_a_task_belongs_to_the_tool_that_it_names_first(db, write):
    trace = "name\tstatus\trealtime\tpeak_rss\t%cpu\n" + "".join(
        f"{name} (d)\tCOMPLETED\t{seconds}s\t1 GB\t100%\n"
        for name, seconds in [("METABAT2", 6), ("DASTOOL_CONVERT_METABAT2", 32)]
    )
    runs = [write(f"{name}.tsv", RUN) for name in ("MetaBAT2", "DASTool")]
    db.ingest("d", runs, costs=write("trace.txt", trace))
    assert dict(rows(db, "SELECT run, wall_seconds FROM runs")) == {"MetaBAT2": 6, "DASTool": 32}
