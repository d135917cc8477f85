"""The time and memory of runs."""

import pytest

from binstore import BinstoreError
from binstore.formats.costs import read_costs
from tests.support.basics import RUN, TRUTH, rows, table
from tests.support.costs import GNU_TIME, SNAKEMAKE, TRACE

COSTS = "SELECT sample, wall_seconds, cpu_seconds, memory_mib FROM runs"
WALL = "SELECT run, wall_seconds FROM runs"


@pytest.mark.parametrize(
    ("text", "cost"),
    [
        (SNAKEMAKE, (150, 400, 40)),
        ("s\th:m:s\tmax_rss\n90000\t1 day, 1:00:00\tNA\n", (90000, None, None)),
        ('{"s": 8, "h:m:s": "0:00:08", "max_rss": 5.5, "cpu_time": "NA"}\n' * 2, (8, None, 5.5)),
        ("name,memory,realtime,rss\nA (s),32 GB,2m,1 GB\n", (120, None, None)),
        ("name,memory,realtime,peak_rss\nA (s),32 GB,2m,1 GB\n", (120, None, 1024)),
        (GNU_TIME, (3723, 7001, 2)),
        (GNU_TIME.replace("1:02:03", "2:03.50") * 2, (247, 14002, 2)),
    ],
)
def test_costs_are_read(write, text, cost):
    assert read_costs(write("cost.txt", text))[0][:3] == cost


def test_a_cost_is_attached_until_its_run_changes(small, write):
    small.ingest("d", costs=f"one={write('log.txt', GNU_TIME)}")
    assert small.ingest("d", {"one": write("moved.tsv", RUN)}).unchanged == 1
    assert small.ingest("d", "one=one.tsv", unbinned="y").replaced == 1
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


def test_costs_name_their_runs_as_the_runs_patterns_do(db, write):
    for k in (1, 2):
        write(f"vamb/k{k}/bins.tsv", RUN)
        write(f"vamb/k{k}/bench.tsv", f"s\th:m:s\tmax_rss\n1{k}\t0:00:1{k}\t100\n")
    for label in ("", "new-{run}="):
        db.ingest("d", label + "{tool}/k{k}/bins.tsv", costs=label + "{tool}/k{k}/bench.tsv")
    expected = {"vamb-1": 11, "vamb-2": 12, "new-vamb-1": 11, "new-vamb-2": 12}
    assert dict(rows(db, "SELECT run, wall_seconds FROM runs")) == expected


def test_a_task_belongs_to_the_tool_that_it_names_first(db, write):
    trace = "name\tstatus\trealtime\tpeak_rss\t%cpu\n" + "".join(
        f"{name} (d)\tCOMPLETED\t{seconds}s\t1 GB\t100%\n"
        for name, seconds in [("METABAT2", 6), ("DASTOOL_CONVERT_METABAT2", 32)]
    )
    runs = [write(f"{name}.tsv", RUN) for name in ("MetaBAT2", "DASTool")]
    db.ingest("d", runs, costs=write("trace.txt", trace))
    assert dict(rows(db, "SELECT run, wall_seconds FROM runs")) == {"MetaBAT2": 6, "DASTool": 32}


def benchmark(seconds):
    return f"s\th:m:s\n{seconds}\t0:00:00\n"


def test_a_cost_goes_to_exactly_the_run_that_its_file_names(db, write, caplog):
    runs = {name: write(f"{n}.tsv", RUN) for n, name in enumerate(["vamb", "vamb.deep", "v5.0"])}
    write("bench/vamb.benchmark.txt", benchmark(7))
    write("bench/vamb.deep.txt", benchmark(900))
    db.ingest("d", runs, costs=["bench/*.txt", "bench/vamb*"])
    assert dict(rows(db, WALL)) == {"vamb": 7, "vamb.deep": 900, "v5.0": None}
    assert "no cost was found for 1 run: 'v5.0' (in 'd')" in caplog.text
    with pytest.raises(BinstoreError, match=r"about the run 'vamb\.quick'"):
        db.ingest("d", costs=write("vamb.quick.txt", benchmark(1)))


def test_a_resumed_pipeline_counts_each_task_once(small, write):
    header = "hash name status submit realtime"
    first = [
        ("a1", "ONE_FIT (d)", "COMPLETED", "05-01", "100s"),
        ("b1", "ONE_CUT (d)", "COMPLETED", "05-01", "20s"),
    ]
    again = [
        ("a1", "ONE_FIT (d)", "CACHED", "05-01", "100s"),
        ("b2", "ONE_CUT (d)", "COMPLETED", "05-02", "3s"),
    ]
    write("traces/z.txt", table(header, first))
    write("traces/a.txt", table(header, again + again[:1]))
    small.ingest("d", costs="traces/*.txt")
    assert rows(small, WALL) == [("one", 103)]


def test_the_trace_of_nf_core_mag_fits_its_map_of_bins(db, write, caplog):
    assemblies = ["MEGAHIT-a", "MEGAHIT-b", "SPAdes-b"]
    bins = [(name, "c1", tool, "1.fa") for name in assemblies for tool in ("MetaBAT2", "SemiBin2")]
    steps = {"METABAT2_JGISUMMARIZEBAMCONTIGDEPTHS": 999, "METABAT2_METABAT2": 5, "SEMIBIN_X": 70}
    tasks = [(f"MAG:{step} ({tag})", f"{n}s") for step, n in steps.items() for tag in "abb"]
    db.ingest(
        "d",
        write("contig_to_bin_map.tsv", table("assembly_id contig_id binner bin_id", bins)),
        costs=write("trace.txt", table("name realtime", tasks)),
    )
    # Nothing tells which of b's tasks was for which assembler.
    found = rows(db, "SELECT sample, run, wall_seconds AS s FROM runs WHERE s IS NOT NULL")
    assert found == [("a", "MetaBAT2", 5), ("a", "SemiBin2", 70)]
    assert "'SemiBin2' (in 'b')" in caplog.text


def test_a_joint_run_is_charged_once(db, write):
    for sample in ("S1", "S2"):
        write(f"truth/{sample}.tsv", TRUTH)
    joint = table(
        "contig bin", [(f"{sample}:c{n}", "b") for sample in ("S1", "S2") for n in (1, 2)]
    )
    runs = [write("vamb.tsv", joint), write("semibin.tsv", joint)]
    trace = table("name realtime", [("SEMIBIN_TRAIN (all)", "40s"), ("SEMIBIN_BIN (S2)", "5s")])
    costs = [write("vamb.time", GNU_TIME), write("trace.txt", trace)]
    db.ingest("d", runs, truth="truth/{sample}.tsv", costs=costs)
    assert rows(db, "SELECT run, sample, wall_seconds, memory_mib FROM runs ORDER BY ALL") == [
        ("semibin", "S1", 20, None),
        ("semibin", "S2", 25, None),
        ("vamb", "S1", 3723 / 2, 2),
        ("vamb", "S2", 3723 / 2, 2),
    ]
