"""Samples with several assemblies, and binnings of several samples."""

import pytest

import binstore
from binstore import BinstoreError
from tests.support.basics import RUN, TRUTH, members, rows, table

TRUE = [line.split() for line in TRUTH.splitlines()[1:]]
BINNED = [line.split() for line in RUN.splitlines()[1:]]
SAMPLES = ("S1", "S2", "S10")
PLACES = """SELECT sample, assembly, run FROM _store.named_binning
    WHERE role = 'run' ORDER BY ALL"""
SCORES = "SELECT dataset, run, sample, n_bins, purity_bp, unlabelled_seq FROM scores ORDER BY ALL"


def pooled(header, entries, separator="C", samples=SAMPLES):
    return table(
        header, [(s + separator + name, *rest) for name, *rest in entries for s in samples]
    )


def as_if_per_sample(dataset, *runs, samples=SAMPLES):
    return [(dataset, run, sample, 2, 14 / 15, 0) for run in runs for sample in sorted(samples)]


def test_each_assembly_has_its_own_contigs_truth_and_runs(db, write):
    for place in ("s1/k51", "s1/k83", "s2/k83"):
        write(f"{place}/truth.tsv", TRUTH.replace("000", "500") if "51" in place else TRUTH)
        write(f"{place}/a.tsv", RUN)
    db.ingest(
        "d",
        "{sample}/{assembly}/{run}.tsv",
        truth="{sample}/{assembly}/truth.tsv",
        sample_info=write("samples.tsv", "sample\tsite\ns1\tgut\n"),
    )
    write("one.tsv", RUN)
    with pytest.raises(BinstoreError, match="which of the assemblies 'k51', 'k83' of sample 's1'"):
        db.ingest("d", "one.tsv", sample="s1")
    sheet = "run,sample,assembly,path\nsheet,s1,k51,one.tsv\nonly,s2,,one.tsv\nnew,s1,k21,one.tsv\n"
    db.ingest("d", sheet=write("runs.csv", sheet))
    joint = write("joint.tsv", pooled("contig bin", BINNED, samples=("s1", "s2")))
    db.ingest("d", joint)
    db.ingest("d", "picked={sample}/{assembly}/a.tsv", assembly="k51")
    assert rows(db, PLACES) == [
        ("s1", "k21", "new"),
        *(("s1", "k51", run) for run in ("a", "picked", "sheet")),
        *(("s1", "k83", run) for run in ("a", "joint")),
        *(("s2", "k83", run) for run in ("a", "joint", "only")),
    ]
    described = "SELECT assembly FROM _store.sample WHERE metadata.site = 'gut' ORDER BY ALL"
    assert rows(db, described) == [("k21",), ("k51",), ("k83",)]


def test_prefixes_that_are_samples_split_a_binning_whatever_the_truth_has(db, write):
    for sample in SAMPLES:
        write(f"plain/{sample}.tsv", TRUTH)
        write(f"prefixed/{sample}.tsv", pooled("contig genome length", TRUE, samples=[sample]))
    lengths = {name: int(length) for name, _, length in TRUE}
    for label in "xy":
        names = [name for name, own in BINNED if own == label]
        records = (f">{s}:{name}\n{'A' * lengths[name]}\n" for name in names for s in SAMPLES)
        write(f"semibin/{label}.fa", "".join(records))
    bare = "".join(f"{s}C{label}\t{s}C{name}\n" for name, label in BINNED for s in SAMPLES)
    vamb = {"vamb": write("vamb.tsv", pooled("contig bin", BINNED)), "bare": write("b.tsv", bare)}
    titled = write("titled.tsv", pooled("foo bar", [(f"{c}.fa", b) for c, b in BINNED]))
    more = {"semibin": "semibin", "titled": titled}
    db.ingest("plain", vamb | more, truth="plain/{sample}.tsv", rename=(r"\.fa$", ""))
    db.ingest("prefixed", vamb, truth="prefixed/{sample}.tsv")
    assert rows(db, SCORES) == [
        *as_if_per_sample("plain", "bare", "semibin", "titled", "vamb"),
        *as_if_per_sample("prefixed", "bare", "vamb"),
    ]
    assert db.ingest("plain", vamb).unchanged == 6


def test_a_pooled_truth_is_split_or_the_user_is_asked(db, write):
    truth = write("truth.tsv", pooled("contig genome length", TRUE))
    run = write("vamb.tsv", pooled("contig bin", BINNED))
    with pytest.raises(BinstoreError, match=r"(?s)pool the samples 'S1', 'S10', 'S2'.*--split C"):
        db.ingest("d", run, truth=truth)
    assert db.ingest("d", run, truth=truth, split="none").added == 1

    write("S2/own.tsv", pooled("contig bin", [(c, b * 20) for c, b in BINNED], samples=["S2"]))
    db.ingest("d", [run, "{sample}/own.tsv"], truth=truth, split="C")
    assert rows(db, SCORES) == [
        *as_if_per_sample("d", "own", samples=["S2"]),
        *as_if_per_sample("d", "vamb"),
    ]


def test_any_separator_splits_and_chosen_samples_pick(db, write):
    samples = ("gut_1", "gut_2", "skin")
    for sample in samples[:2]:
        write(f"{sample}.tsv", TRUTH)
    text = pooled("contig bin", BINNED, "_", samples)
    db.ingest("d", truth="{sample}.tsv")
    with pytest.raises(BinstoreError, match="add --split"):
        db.ingest("d", write("run.tsv", text))
    with pytest.raises(BinstoreError, match=r"stray\.tsv:17: the contig has no sample"):
        db.ingest("d", write("stray.tsv", text + "c1\tx\n"), split="_")
    db.ingest("d", "run.tsv", split="_", sample=samples[:2])
    assert rows(db, SCORES) == as_if_per_sample("d", "run", samples=samples[:2])


def test_renaming_one_samples_prefix_leaves_out_the_other_samples(db, write):
    run = write("vamb.tsv", pooled("contig bin", BINNED))
    db.ingest("d", run, truth=write("truth.tsv", TRUTH), rename=("^S1C", ""))
    assert rows(db, SCORES) == as_if_per_sample("d", "vamb", samples=["d"])


def test_a_joint_runs_cost_counts_once(db, write):
    run = write("vamb.tsv", pooled("contig bin", BINNED))
    bench = write("bench.tsv", "s\th:m:s\tmax_rss\n90\t0:01:30\t500\n")
    db.ingest("d", run, split="C", costs=f"vamb={bench}")
    assert rows(db, "SELECT count(*), sum(wall_seconds), max(memory_mib) FROM runs") == [
        (3, 90, 500)
    ]


def test_real_joint_binnings_go_to_the_assembly_that_all_their_samples_have(db, reference):
    study = reference / "mini-study"
    db.ingest("d", study / "runs/{sample}/{assembly}/{run}.tsv")
    assert db.ingest("d", f"multi-{{run}}={study}/multi-sample/{{run}}.tsv").added == 12
    joint = rows(
        db,
        """SELECT DISTINCT assembly, run, sample || 'C' || contig, bin
        FROM _store.named_binning JOIN _store.bin USING (binning_id)
        JOIN _store.membership USING (binning_id, bin_id) JOIN _store.contig USING (contig_id)
        WHERE is_joint""",
    )
    written = [
        ("k83", f"multi-{path.stem}", *line.split())
        for path in study.glob("multi-sample/*.tsv")
        for line in path.read_text().splitlines()[1:]
    ]
    assert sorted(joint) == sorted(written)


def test_a_joint_run_that_came_before_its_samples_is_split_with_its_cost(db, write, caplog):
    for sample in SAMPLES:
        write(f"truth/{sample}.tsv", TRUTH)
    runs = {name: write(f"{name}.tsv", pooled("contig bin", BINNED)) for name in ("again", "vamb")}
    bench = write("bench.tsv", "s\th:m:s\tmax_rss\n90\t0:01:30\t500\n")
    db.ingest("d", runs, tool="Vamb", costs=[f"{name}={bench}" for name in runs])
    db.ingest("d", {"again": runs["again"]}, truth="truth/{sample}.tsv")
    assert rows(db, SCORES) == as_if_per_sample("d", "again", "vamb")
    described = "SELECT tool, sum(wall_seconds), max(memory_mib) FROM runs GROUP BY run, tool"
    assert rows(db, described) == [("Vamb", 90, 500)] * 2
    assert "split run 'vamb' over the samples 'S1', 'S10', 'S2'" in caplog.text
    assert "no truth" not in caplog.text and "removed" not in caplog.text
    assert [change.reason for change in db.ingest("d", runs).plan] == ["unchanged"] * 6


def test_a_joint_run_may_have_a_truth_for_only_some_samples(db, write, caplog):
    db.ingest("d", write("vamb.tsv", pooled("contig bin", BINNED)))
    other = binstore.connect("other.duckdb")
    other.ingest("d", truth=write("truth.tsv", TRUTH), sample="S2")
    db.merge(other.path)
    other.ingest("d", "vamb.tsv")
    assert rows(db, SCORES) == rows(other, SCORES) == as_if_per_sample("d", "vamb", samples=["S2"])
    assert rows(db, PLACES) == [(sample, None, "vamb") for sample in sorted(SAMPLES)]
    assert caplog.text.count("sample 'S1' (and 1 more) has no truth") == 2


def test_a_joint_run_stays_whole_while_two_assemblies_fit(db, write):
    db.ingest("d", write("vamb.tsv", pooled("contig bin", BINNED, samples=("S1", "S2"))))
    for place in ("S1/k51", "S1/k83", "S2/k51", "S2/k83"):
        write(f"{place}.tsv", TRUTH)
    db.ingest("d", truth="{sample}/{assembly}.tsv")
    assert rows(db, PLACES) == [("d", None, "vamb")]
    db.ingest("d", "vamb.tsv", assembly="k83")
    assert rows(db, PLACES) == [("S1", "k83", "vamb"), ("S2", "k83", "vamb")]


def test_a_run_without_a_truth_moves_to_the_assembly_that_is_named_later(db, write, caplog):
    db.ingest("d", write("a.tsv", RUN), sample="S1", tool="Vamb")
    db.ingest("d", truth=write("truth.tsv", TRUTH), sample="S1", assembly="k83")
    assert "give them again with --sample, --assembly" in caplog.text
    db.ingest("d", "a.tsv", assembly="k83")
    assert rows(db, "SELECT sample, assembly, tool FROM runs") == [("S1", "k83", "Vamb")]


def test_runs_take_the_prefix_of_the_truth_in_any_order(db, write):
    for sample, in_truth, in_run in [("S1", "", "S1C"), ("S2", "S2:", "")]:
        write(f"{sample}/truth.tsv", TRUTH.replace("\nc", f"\n{in_truth}c"))
        write(f"{sample}/a.tsv", f"{RUN}c7\ty\n".replace("\nc", f"\n{in_run}c"))
    late, part = binstore.connect("late.duckdb"), binstore.connect("part.duckdb")
    late.ingest("d", "{sample}/a.tsv")
    db.merge(late.path)
    for each in (late, part):
        each.ingest("d", truth="{sample}/truth.tsv")
    db.merge(part.path)
    part.ingest("d", "{sample}/a.tsv")

    assert members(db) == members(late) == members(part)
    assert members(db)["y"] == [f"{prefix}c{n}" for prefix in ("S2:", "") for n in (3, 4, 5, 7)]
    assert rows(db, SCORES) == rows(late, SCORES) == rows(part, SCORES)
