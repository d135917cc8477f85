"""What an ingest adds, replaces, keeps and removes, and what it says about it."""

import gzip
import json

import pytest

import binstore
from binstore import BinstoreError
from tests.support.basics import RUN, TRUTH, members, rows, snapshot, table

OTHER_RUN = "contig\tbin\nc1\tall\nc4\tall\n"
BENCHMARK = "s\th:m:s\tmax_rss\n100\t0:01:40\t500\n"
REPORT = "Name\tCompleteness\tContamination\nx\t90\t1\ny\t80\t2\n"


def long_table(*names):
    return table("run contig bin", [(name, "c1", "b") for name in names])


def runs(db):
    return rows(db, "SELECT sample, run FROM runs ORDER BY ALL")


def test_a_dry_run_prints_the_plan_and_changes_nothing(small, write, cli):
    small.ingest("d", write("all.tsv", long_table("a", "b")))
    before = small.path.read_bytes()
    write("all.tsv", long_table("b", "c"))
    write("bench.tsv", BENCHMARK)
    arguments = "--dataset d one.tsv all.tsv --costs c=bench.tsv --dry-run"
    result = cli("ingest", *arguments.split())
    assert [line.split()[:5] for line in result.stdout.splitlines()[2:]] == [
        ["keep", "run", "one", "d", "one.tsv"],
        ["keep", "run", "b", "d", "all.tsv"],
        ["add", "run", "c", "d", "all.tsv"],
        ["remove", "run", "a", "d", "all.tsv"],
        ["attach", "cost", "c", "d", "bench.tsv"],
    ]
    assert small.path.read_bytes() == before

    absent = binstore.connect("absent.duckdb")
    (change,) = absent.ingest("d", "one.tsv", dry_run=True).plan
    assert (change.action, change.reason, absent.path.exists()) == ("add", "new", False)


def test_a_new_label_leaves_the_runs_of_the_earlier_one(db, write):
    db.ingest("d", {"v1": write("all.tsv", long_table("a", "b"))})
    db.ingest("d", {"v2": write("all.tsv", long_table("a", "c"))})
    assert [run for _, run in runs(db)] == ["v1-a", "v1-b", "v2-a", "v2-c"]


def test_a_label_goes_in_front_however_many_runs_a_file_has(db, write):
    for sample, names in {"s1": "ab", "s2": "a", "s3": "b"}.items():
        write(f"{sample}/map.tsv", long_table(*names))
    write("s1/own.tsv", long_table("Own"))
    db.ingest("d", ["v1={sample}/map.tsv", "own={sample}/own.tsv"])
    expected = [("s1", "own"), ("s1", "v1-a"), ("s1", "v1-b"), ("s2", "v1-a"), ("s3", "v1-b")]
    assert runs(db) == expected


def test_a_sample_is_not_cut_out_of_what_a_star_matched(db, write):
    for sample in ("short", "long"):
        write(f"in/{sample}/tool_short.tsv", RUN)
        write(f"in/{sample}/tool_long.tsv", RUN)
        write(f"own/{sample}/vamb.{sample}.tsv", RUN)
    with pytest.raises(BinstoreError, match=r"write \{run\}\.\{sample\} for the \*"):
        db.ingest("d", "own/{sample}/*.tsv")
    db.ingest("d", ["in/{sample}/*.tsv", "own/{sample}/{run}.{sample}.tsv"])
    counts = rows(db, "SELECT run, count(*) FROM runs GROUP BY run ORDER BY run")
    assert counts == [("tool_long", 2), ("tool_short", 2), ("vamb", 2)]


def test_a_pattern_that_ends_in_a_slash_takes_only_folders(db, write):
    write("out/metabat/bin.1.fa", ">c1\nACGT\n")
    write("out/notes.txt", "c1\tx\n")
    db.ingest("d", "out/{run}/")
    assert runs(db) == [("d", "metabat")]


def test_a_run_without_a_file_to_compare_is_not_replaced_by_a_namesake(small, write, tmp_path):
    (tmp_path / "metabat/bins").mkdir(parents=True)
    small.ingest("d", "metabat/bins")
    small.refine("d", "one", "length", name="clean")
    small.dump("dump")
    restored = binstore.connect("restored.duckdb")
    restored.restore("dump")
    write("maxbin/bins/1.fa", f">c6\n{'A' * 500}\n")
    write("february/one.tsv", OTHER_RUN)
    for db, namesake in [
        (small, "maxbin/bins"),
        (small, write("clean.tsv", OTHER_RUN)),
        (restored, "february/{run}.tsv"),
    ]:
        with pytest.raises(BinstoreError, match="it would replace run"):
            db.ingest("d", namesake)
    assert restored.ingest("d", "{run}=february/{run}.tsv").replaced == 1


def test_the_same_bins_keep_all_and_other_bins_say_what_they_lose(small, write, caplog):
    write("bench.tsv", BENCHMARK)
    write("report.tsv", REPORT)
    small.ingest("d", write("two.tsv", OTHER_RUN), costs="one=bench.tsv", quality="one=report.tsv")
    small.refine("d", "one", "length", name="clean")
    small.compare()
    before = rows(small, "FROM comparisons"), rows(small, "FROM bins")
    header, *lines = RUN.splitlines(keepends=True)
    packed = write("one.tsv.gz", gzip.compress("".join([header, *lines[::-1]]).encode()))
    caplog.clear()
    done = small.ingest("d", packed, truth=write("truth.tsv", TRUTH + "\n"))
    assert [(change.action, change.reason) for change in done.plan] == [
        ("keep", "the same bins")
    ] * 2
    assert (rows(small, "FROM comparisons"), rows(small, "FROM bins")) == before
    about = "SELECT wall_seconds, parse_filename(source_path) FROM runs WHERE run = 'one'"
    assert rows(small, about) == [(100, "one.tsv.gz")]
    assert "WARNING" not in caplog.text

    assert small.ingest("d", "one=one.tsv", unbinned="y").replaced == 1
    assert "'clean' was refined from an earlier 'one'" in caplog.text
    assert "dropped 2 comparisons" in caplog.text
    assert "cost was dropped" in caplog.text
    assert rows(small, "SELECT DISTINCT parent, wall_seconds FROM runs") == [(None, None)]


def test_a_file_keeps_its_options_until_it_changes_or_is_reread(db, write, caplog):
    db.ingest("d", write("r/a.tsv", RUN), unbinned=["y", "q"])
    (stored,) = rows(db, "SELECT options, fingerprint FROM _store.binning")
    assert [*map(json.loads, stored)] == [{"unbinned": ["q", "y"]}, {"name": "a", "role": "run"}]

    write("r/b.tsv", RUN)
    assert db.ingest("d", "r/{run}.tsv").unchanged == 1
    assert ([*members(db, "a")], sorted(members(db, "b"))) == (["x"], ["x", "y"])
    assert "kept the earlier --unbinned q --unbinned y for 'a'" in caplog.text

    assert db.ingest("d", "r/{run}.tsv", reread=True).replaced == 1
    assert members(db, "a") == members(db, "b")
    assert "'a' had --unbinned q --unbinned y, which this command lacks" in caplog.text


def test_a_sample_whose_file_is_gone_is_named_when_the_others_change(db, write, cli, caplog):
    gone, *_ = [write(f"out/{sample}.tsv", RUN) for sample in ("s2", "s1")]
    db.ingest("d", "change=out/{sample}.tsv")
    gone.unlink()
    write("out/s1.tsv", OTHER_RUN)
    assert db.ingest("d", "change=out/{sample}.tsv").replaced == 1
    assert runs(db) == [("s1", "change"), ("s2", "change")]
    (advice,) = [text for text in caplog.messages if "keeps its earlier bins in 's2'" in text]
    cli(*advice.partition("binstore ")[2].split())
    assert runs(db) == [("s1", "change")]


def test_a_later_description_changes_only_what_it_names(small, write):
    for column in ("host", "depth"):
        small.ingest(
            "d",
            sample_info=write("samples.tsv", f"sample\t{column}\nd\t1\n"),
            genome_info=write("genomes.tsv", f"genome\t{column.replace('host', 'group')}\nA\t1\n"),
        )
    query = "SELECT metadata, genome_group, attributes FROM samples, genomes WHERE genome = 'A'"
    assert rows(small, query) == [({"host": "1", "depth": "1"}, "1", {"depth": "1"})]


def test_options_describe_runs_without_a_sheet(db, write, cli):
    write("k21/a.tsv", RUN)
    described = "--tool Vamb --tool-version 5.0 --parameter seed=1 --parameter filter=x=2"
    cli("ingest", "--dataset", "d", "a=k{k}/a.tsv", *described.split())
    cli("ingest", "--dataset", "d", "a=k21/a.tsv", "--parameter", "seed=")
    found = rows(db, "SELECT tool, version, parameters FROM runs")
    assert found == [("Vamb", "5.0", {"filter": "x=2", "k": "21"})]
    for arguments, status, message in [
        ("k21/a.tsv --dataset e", 2, "given twice"),
        ("k21/a.tsv --parameter seed", 2, "is not NAME=VALUE"),
        ("--tool Vamb", 1, "describe the runs of the same command"),
    ]:
        assert message in cli("ingest", "--dataset", "d", *arguments.split(), status=status).stderr


def test_result_and_notes_are_the_same_whether_the_truth_comes_first_or_last(db, write, caplog):
    truth = write("truth.tsv", TRUTH)
    given = [
        write("concoct.csv", "c1.0,0\nc1.1,1\nc1.2,1\nc2.1,0\nc2.0,2\nc4,0\n"),
        write("anvio.txt", "c1_split_00001\tB1\nc1_split_00002\tB2\nc4_split_00001\tB1\n"),
        write("reassembled.tsv", RUN + "n1\tx\nn2\tx\n"),
    ]
    outcomes = []
    for each, steps in [(db, "truth runs"), (binstore.connect("late.duckdb"), "runs truth")]:
        caplog.clear()
        for step in steps.split():
            each.ingest("d", **{step: {"truth": truth, "runs": given}[step]})
        notes = [record.message for record in caplog.records if record.levelname == "WARNING"]
        outcomes.append((snapshot(each), notes))
    assert outcomes[0] == outcomes[1]
    assert ["2 of 7 contigs are not in the truth" in text for text in notes] == [True]
    assert members(db, "concoct") == {"1": ["c1"], "2": ["c2"], "0": ["c4"]}
    assert members(db, "anvio") == {"B1": ["c1", "c4"]}


def test_the_advice_for_a_stored_run_that_the_truth_does_not_fit_works(db, write):
    db.ingest("d", write("one.tsv", RUN.replace("\nc", "\nasm_c")))
    with pytest.raises(BinstoreError, match=r"--rename '\^asm_' ''.*give it again in the same"):
        db.ingest("d", truth=write("truth.tsv", TRUTH))
    db.ingest("d", "one.tsv", truth="truth.tsv", rename=("^asm_", ""))
    assert members(db)["x"] == ["c1", "c2"]


def test_names_that_are_cut_short_are_called_so(db, write):
    truth = table(
        "contig genome length", [(f"NODE_{n}_length_{n}0_cov_2.5", "A", n) for n in (1, 2)]
    )
    with pytest.raises(BinstoreError, match=r"cut short: 'NODE_1' for 'NODE_1_length_10_cov_2\.5'"):
        db.ingest("d", write("run.csv", "NODE_1,1\nNODE_2,1\n"), truth=write("truth.tsv", truth))


def test_a_truth_can_have_a_label_for_unknown(db, write):
    unknown = "".join(f"u{n}\tNA\t10\n" for n in range(11))
    write("truth.tsv", TRUTH + unknown)
    with pytest.raises(BinstoreError, match="--unknown=NA"):
        db.ingest("d", truth="truth.tsv")
    db.ingest("d", truth="truth.tsv", unknown=["NA", "C"])
    db.ingest("e", truth="truth.tsv", unbinned=["NA", "C"])
    query = "SELECT dataset, count(DISTINCT genome) FROM truth GROUP BY ALL ORDER BY ALL"
    assert rows(db, query) == [("d", 2), ("e", 3)]
