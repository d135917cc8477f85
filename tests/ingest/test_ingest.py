"""Naming samples and runs, skipping and replacing, and removing."""

import gzip
import hashlib
import os
import re

import pytest

import binstore
from binstore import BinstoreError
from tests.support.basics import RUN, TRUTH, members, records, rows, snapshot

OTHER_RUN = "contig\tbin\nc1\tall\nc4\tall\n"


def cami(sample, text):
    return f"@SampleID:{sample}\n@@" + text.replace("contig\t", "SEQUENCEID\t", 1).replace(
        "genome", "BINID", 1
    ).replace("\tbin\n", "\tBINID\n", 1)


def runs(db):
    return rows(db, "SELECT sample, run FROM runs")


def test_a_run_records_where_it_came_from(small, tmp_path):
    (run,) = records(small, "FROM runs")
    assert (run["sample"], run["run"], run["format"]) == ("d", "one", "table")
    assert run["source_path"] == str(tmp_path / "one.tsv")
    assert run["source_sha256"] == hashlib.sha256(RUN.encode()).hexdigest()


def test_a_gzipped_cami_file_holds_many_samples(db, write):
    truth = write("truth.binning", cami("s1", TRUTH) + "\n" + cami("s2", TRUTH))
    run = write(
        "tool.binning.gz", gzip.compress((cami("s2", RUN) + cami("s1", OTHER_RUN)).encode())
    )
    db.ingest("d", run, truth=truth)
    assert rows(db, "SELECT sample, run, n_bins FROM scores") == [
        ("s1", "tool", 1),
        ("s2", "tool", 2),
    ]

    write(run.name, gzip.compress(cami("s2", RUN).encode()))
    db.ingest("d", run)
    assert runs(db) == [("s2", "tool")]


def test_patterns_name_samples_and_runs_and_leave_out_the_truth(db, write):
    for sample in ("gut_1", "gut_1_b"):
        write(f"{sample}_truth.tsv", TRUTH)
        write(f"{sample}_meta_bat.tsv", RUN)
    db.ingest("d", "{sample}_{run}.tsv", truth="{sample}_truth.tsv")
    assert runs(db) == [("gut_1", "meta_bat"), ("gut_1_b", "meta_bat")]


def test_a_pattern_that_fits_in_two_ways_is_refused(db, write):
    write("a_b_c.tsv", RUN)
    with pytest.raises(BinstoreError, match="fits in two ways"):
        db.ingest("d", "{sample}_{run}.tsv")


def test_other_placeholders_become_tool_and_parameters(small, write):
    write("out/vamb/k=21/bins.tsv", RUN)
    small.ingest("d", "out/{tool}/k={k}/bins.tsv")
    assert ("vamb-21", "vamb", {"k": "21"}) in rows(small, "SELECT run, tool, parameters FROM runs")


@pytest.mark.parametrize(
    ("path", "typed", "label"),
    [
        ("r/tool.v2.tsv", "r/tool.v2.tsv", "tool.v2"),
        ("r/tool.tsv", "mine=r/tool.tsv", "mine"),
        ("r/tool.tsv", "r/*.tsv", "tool"),
        ("r/tool/bins.tsv", "r/*/bins.tsv", "tool"),
        ("tool/d.tsv", "tool/{sample}.tsv", "tool"),
        ('bin=zz/it\'s [1] "a".tsv', 'bin=zz/it\'s [1] "a".tsv', 'it\'s [1] "a"'),
        ("k=3 [x]/tool.tsv", "k=3 [x]/{run}.tsv", "tool"),
        ("k=3/tool.tsv", "mine=k=3/tool.tsv", "mine"),
    ],
)
def test_runs_are_labelled(small, write, path, typed, label):
    write(path, RUN)
    small.ingest("d", typed)
    assert members(small, label) == members(small, "one")


def test_unnamed_files_join_the_only_sample(db, write):
    db.ingest("named", write("plain.tsv", RUN), truth=write("t.binning", cami("s", TRUTH)))
    db.ingest("unnamed", write("cami.binning", cami("s", RUN)), truth=write("t.tsv", TRUTH))
    assert rows(db, "SELECT sample, run FROM scores") == [("s", "plain"), ("unnamed", "cami")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [(RUN, "nothing says which of the samples"), (cami("s3", RUN), "its sample is 's3'")],
)
def test_a_run_must_name_a_sample_of_the_truth(db, write, text, cause):
    db.ingest("d", truth=write("truth.binning", cami("s1", TRUTH) + cami("s2", TRUTH)))
    with pytest.raises(BinstoreError, match=cause):
        db.ingest("d", write("run.tsv", text))
    db.ingest("d", "run.tsv", sample="s2")
    assert runs(db) == [("s2", "run")]


def test_two_files_cannot_be_one_run(small, write):
    with pytest.raises(BinstoreError, match="are both run 'x'"):
        small.ingest("d", [write("a/x.tsv", RUN), write("b/x.tsv", OTHER_RUN)])


def test_a_namesake_never_takes_a_runs_place(small, write):
    other = write("b/one.tsv", OTHER_RUN)
    with pytest.raises(BinstoreError, match="it would replace run 'one'"):
        small.ingest("d", other)
    with pytest.raises(BinstoreError, match="are both run 'one'"):
        small.ingest("d", ["one.tsv", f"one={other}"])
    assert small.ingest("d", f"one={other}").replaced == 1


def test_samples_that_disagree_are_refused(db, write):
    db.ingest("d", truth=write("t.binning", cami("s1", TRUTH) + cami("s2", TRUTH)))
    with pytest.raises(BinstoreError, match="of sample 's2', not of 's1'"):
        db.ingest("d", write("a.binning", cami("s2", RUN)), sample="s1")
    with pytest.raises(BinstoreError, match="but the truth's is 's1'"):
        db.ingest("d", write("b.tsv", RUN), sample="S1")


def test_a_truth_with_a_new_header_does_not_leave_its_runs_behind(small, write):
    with pytest.raises(BinstoreError, match="of a new sample 'gut', but the runs are of 'd'"):
        small.ingest("d", "one.tsv", truth=write("t.binning", cami("gut", TRUTH)))


def test_what_decides_the_reading_makes_a_file_changed(db, write):
    write("a.txt", "c1.0\t1\nc1.1\t1\nc2\t1\nc4\t0\n")
    sheet = "run\tpath\ttool\tk\na\ta.txt\t{}\t{}\n"
    db.ingest("d", sheet=write("s.tsv", sheet.format("kmeans", 5)))
    db.ingest("d", sheet="s.tsv", truth=write("truth.tsv", TRUTH))
    assert members(db) == {"1": ["c1", "c2"], "0": ["c4"]}
    db.ingest("d", sheet=write("s.tsv", sheet.format("MetaBAT2", "")))
    assert "0" not in members(db)
    assert rows(db, "SELECT parameters FROM runs") == [({},)]


def test_a_list_of_contigs_leaves_the_kind_open(db, write):
    db.ingest("d", contigs=write("lengths.tsv", "c1\t5\nc2\t6\n"))
    assert db.ingest("d", truth=write("t.tsv", "plasmid\tcontig\np\tc1\n")).kind == "plasmid"


def test_a_sheet_describes_runs_with_paths_relative_to_it(small, write):
    write("study/out/a.tsv", RUN)
    sheet = write(
        "study/runs.csv",
        "\ufeffsep=;\r\nMy runs;;;;;\r\nRun;Path;Tool;Version;Min. length;Status\r\n"
        'a;out\\a.tsv;"Meta;BAT";2.10;1500;\r\n;;;;;\r\nb;;Vamb;5;;FAILED\r\n',
    )
    small.ingest("d", sheet=sheet)
    assert rows(small, "SELECT run, status, tool, version, parameters FROM runs LIMIT 2") == [
        ("a", "ok", "Meta;BAT", "2.10", {"Min. length": "1500"}),
        ("b", "failed", "Vamb", "5", {}),
    ]


def test_a_sheet_error_names_its_line(small, write):
    with pytest.raises(BinstoreError, match=r"runs.tsv:3: .*gone.tsv: no such file"):
        small.ingest("d", sheet=write("runs.tsv", "run\tpath\na\tone.tsv\nb\tgone.tsv\n"))


def test_unchanged_input_leaves_the_file_untouched(small):
    os.utime("one.tsv")
    before = small.path.stat().st_mtime_ns
    done = small.ingest("d", "one.tsv", truth="truth.tsv")
    assert (done.added, done.replaced, done.unchanged, done.truths) == (0, 0, 1, 0)
    assert small.path.stat().st_mtime_ns == before


def test_a_new_description_is_taken_over_and_outlives_a_change(small, write):
    assert small.ingest(
        "d", sheet=write("s.tsv", "run\tpath\tversion\none\tone.tsv\t2\n")
    ).unchanged
    assert small.ingest("d", write("one.tsv", OTHER_RUN)).replaced == 1
    assert rows(small, "SELECT version FROM runs") == [("2",)]
    assert members(small) == {"all": ["c1", "c4"]}


def test_adding_a_run_leaves_the_scores_of_others_alone(small, write):
    with small.write() as session:
        session.run("UPDATE _store.score SET ari_bp = 42")
    small.ingest("d", write("two.tsv", RUN))
    assert rows(small, "SELECT run FROM scores WHERE ari_bp = 42") == [("one",)]


def test_a_truth_that_comes_after_the_runs_scores_them(db, write):
    db.ingest("d", write("one.tsv", TRUTH))
    db.ingest("d", truth=write("truth.binning", cami("s", TRUTH)))
    assert rows(db, "SELECT sample, ari_bp FROM scores") == [("d", 1)]


def test_a_changed_or_late_truth_gives_what_a_fresh_ingest_gives(small, write):
    fresh = type(small)("fresh.duckdb")
    write("truth.tsv", TRUTH.replace("c3\tA\t1000", "c3\tB\t1200").replace("c6", "c7"))
    small.ingest("d", truth="truth.tsv")
    fresh.ingest("d", "one.tsv")
    fresh.ingest("d", truth="truth.tsv")
    assert rows(small, "SELECT ari_bp FROM scores") == [(1,)]
    assert snapshot(small) == snapshot(fresh)


@pytest.mark.parametrize(
    ("role", "text", "message"),
    [
        ("runs", RUN + "\nc6\n", "bad.tsv:8: the row has too few fields"),
        ("runs", RUN + "c6\tx\textra\n", "bad.tsv:7: the row has more than 2 fields"),
        ("runs", RUN + "\tx\n", "bad.tsv:7: the contig has no name"),
        ("runs", RUN + 'c6\t"x\n', "bad.tsv:7: a quoted field does not end"),
        (
            "runs",
            "contig\tbin\tlength\nc1\tx\t4001\n",
            "bad.tsv:2: contig 'c1' is 4,001 bp here, but 4,000",
        ),
        (
            "runs",
            "contig\tbin\nk1\tx\nk2\tx\n",
            "bad.tsv:2: none of its 2 contigs is in sample 'd'",
        ),
        ("runs", "@SampleID:d\nc1\tx\n", "bad.tsv:2: this CAMI section does not name its columns"),
        ("runs", "@@SEQUENCEID\tTAXID\nc1\t2\n", "bad.tsv:1: the @@ line has no BINID column"),
        ("truth", TRUTH + "c7\tC\t1.000\n", "bad.tsv:8: the point in the length '1.000' may mark"),
        ("truth", TRUTH + "c7\tC\t1.5\n", "bad.tsv:8: the length '1.5' is not a whole number"),
        ("truth", TRUTH + "c1\tC\t9\n", "contig 'c1' is 4,000 bp here, but 9 bp"),
        ("truth", TRUTH + "c7\tC\t\n", "bad.tsv:8: no file gives the length of 1 contig: 'c7'"),
        ("truth", TRUTH + "c7 a\tC\t5\nc7 b\tC\t5\n", "bad.tsv:9: 'c7 b' and another name"),
        ("truth", TRUTH.replace("\nc", "\nk"), "one.tsv: none of its 5 contigs is in sample 'd'"),
        ("truth", "", "lists no contig"),
        ("contigs", "c1\t4000\nc2\t3000\n", "truth.tsv: the contigs of sample 'd' lack 4 of its"),
    ],
)
def test_bad_input_names_the_fault_and_changes_nothing(small, write, role, text, message):
    before = small.path.read_bytes()
    files = {"runs": [write("good.tsv", OTHER_RUN)]}
    files.setdefault(role, []).append(write("bad.tsv", text))
    with pytest.raises(BinstoreError, match=re.escape(message)) as refusal:
        small.ingest("d", **files, sample="d" if role == "truth" else None)
    assert "\n  " in str(refusal.value)
    assert small.path.read_bytes() == before


def test_a_line_number_holds_far_into_a_file(small, write):
    text = "# note\n" + cami("d", RUN) + "c1\tx\n\n" * 100_000 + "c2\n"
    with pytest.raises(BinstoreError, match=r"long.binning:200009: "):
        small.ingest("d", write("long.binning", text))


def test_the_ways_of_large_jobs_give_the_same_result(write, monkeypatch):
    truth = write("truth.tsv", TRUTH + "c3\tB\t1000\n")
    runs = [
        write("one.tsv", RUN),
        write("spaced.tsv", RUN.replace("c2", "\n\nc2")),
        write("overlapping.tsv", RUN + "c1\ty\nc1\ty\nc9\tx\nc9\tx\nc9\ty\nc6\tunbinned\n"),
    ]
    usual, large = binstore.connect("usual.duckdb"), binstore.connect("large.duckdb")
    usual.ingest("d", runs, truth=truth)
    monkeypatch.setattr("binstore.ingest.read.spool._SMALL_BYTES", 0)
    monkeypatch.setattr("binstore.scoring.runs._SLICE_BITS", 1)
    monkeypatch.setattr("binstore.scoring.genome._ROWS_AT_ONCE", 1)
    large.ingest("d", runs, truth=truth)
    assert snapshot(large) == snapshot(usual)
    assert members(large, "overlapping") == {
        "x": ["c1", "c2", "c9"],
        "y": ["c1", "c3", "c4", "c5", "c9"],
    }


def test_a_failed_first_ingest_leaves_no_database(db, write, tmp_path):
    with pytest.raises(BinstoreError):
        db.ingest("d", write("bad.tsv", RUN + "c6\n"))
    assert not [*tmp_path.glob("binstore.duckdb*")]


def test_all_bad_files_are_reported_at_once(small, write):
    files = (
        write("a.tsv", RUN + "c6\n"),
        write("b.tsv", "k1\tx\nk2\tx\n"),
        write("c.gz", b"\x1f\x8b"),
        "gone.tsv",
    )
    with pytest.raises(BinstoreError) as refusal:
        small.ingest("d", files)
    assert sorted(error.path.name for error in refusal.value.errors) == [
        "a.tsv",
        "b.tsv",
        "c.gz",
        "gone.tsv",
    ]


def test_a_pipe_is_refused_rather_than_read_as_empty(small):
    os.mkfifo("pipe.tsv")
    with pytest.raises(BinstoreError, match="pipe"):
        small.ingest("d", "pipe.tsv")


def test_removing_undoes_an_ingest(small, write):
    small.score("long", min_length=2000)
    before = snapshot(small)
    small.ingest("d", write("two.tsv", RUN + "c9\tz\n"))
    small.ingest("d", "one.tsv", truth="truth.tsv", sample="second")
    small.ingest("e", "one.tsv", truth="truth.tsv")
    small.score("short", min_length=1)

    assert small.remove("d", run="two") == 1
    small.remove("d", sample="second")
    small.remove("e")
    small.remove(scoring="short")
    assert snapshot(small) == before

    small.remove("d")
    tables = "SELECT table_name FROM duckdb_tables() WHERE schema_name = '_store' ORDER BY 1"
    filled = [name for (name,) in rows(small, tables) if rows(small, f"FROM _store.{name}")]
    assert filled == ["meta", "metric", "scoring"]


@pytest.mark.parametrize("names", [{}, {"dataset": "d", "run": ""}, {"dataset": "d", "run": "on"}])
def test_a_vague_or_mistyped_removal_removes_nothing(small, names):
    with pytest.raises(BinstoreError):
        small.remove(**names)
    assert runs(small) == [("d", "one")]


@pytest.mark.parametrize(
    "pattern", ["{sample}/metabat2.tsv", "{sample}_*.tsv", "{sample}/{sample}_*.tsv"]
)
def test_a_sample_is_cut_from_a_label_only_where_the_pattern_has_it(db, write, pattern):
    for sample in "12a":
        name = pattern.replace("*", "metabat2")
        write(name.format(sample=sample), RUN)
    db.ingest("d", pattern)
    assert runs(db) == [(sample, "metabat2") for sample in "12a"]


def test_a_pattern_passes_over_the_stored_truth_wherever_it_moved(small, tmp_path):
    small.ingest("d", "{run}.tsv")
    (tmp_path / "moved").mkdir()
    for name in ("one.tsv", "truth.tsv"):
        (tmp_path / name).rename(f"moved/{name}")
    small.ingest("d", "moved/{run}.tsv")
    assert runs(small) == [("d", "one")]


def test_a_sheet_cannot_make_the_truth_a_run(small, write):
    with pytest.raises(BinstoreError, match=r"runs\.csv:2: .*the truth cannot also be a run"):
        small.ingest("d", sheet=write("runs.csv", "run,path\ngold,truth.tsv\n"))


def test_a_pattern_in_a_second_folder_needs_a_label(small, write):
    write("sensitive/one.tsv", OTHER_RUN)
    with pytest.raises(BinstoreError, match="would replace run 'one'"):
        small.ingest("d", "sensitive/{run}.tsv")
    small.ingest("d", ["new-{run}=sensitive/*.tsv", "{tool}2=sensitive/{tool}.tsv"])
    assert [run for _, run in runs(small)] == ["new-one", "one", "one2"]
    assert small.ingest("d", "{run}=sensitive/{run}.tsv").replaced == 1


def test_a_chosen_sample_that_nothing_has_is_refused(db, write):
    for sample in ("S1", "S2"):
        write(f"{sample}/truth.tsv", TRUTH)
    with pytest.raises(BinstoreError, match=r"(?s)'s2'.*'S2'"):
        db.ingest("d", truth="{sample}/truth.tsv", sample=["S1", "s2"])


def test_choosing_a_sample_does_not_make_runs_of_its_namesakes(db, write):
    for sample in ("gut", "gut_deep"):
        write(f"{sample}_truth.tsv", TRUTH)
        write(f"{sample}_das_tool.tsv", RUN)
    db.ingest("d", "{sample}_{run}.tsv", truth="{sample}_truth.tsv", sample="gut")
    assert runs(db) == [("gut", "das_tool")]


def test_a_truth_from_elsewhere_must_name_the_sample_that_it_replaces(small, write):
    other = write("other/truth.tsv", TRUTH.replace("000", "500"))
    with pytest.raises(BinstoreError, match="would replace the truth of sample 'd'"):
        small.ingest("d", truth=other)
    assert small.ingest("d", truth=other, sample="d").truths == 1


def test_a_run_whose_file_is_gone_is_not_replaced_by_a_namesake(small, write, tmp_path):
    (tmp_path / "one.tsv").unlink()
    with pytest.raises(BinstoreError, match="would replace run 'one'"):
        small.ingest("d", write("other/one.tsv", OTHER_RUN))
    assert small.ingest("d", write("moved/one.tsv", RUN)).unchanged == 1


def test_a_run_that_a_long_table_no_longer_has_is_removed_with_a_note(small, write, caplog):
    small.ingest("d", write("all.tsv", "run,contig,bin\nx,c1,b\ny,c1,b\n"))
    small.ingest("d", write("all.tsv", "run,contig,bin\nz,c1,b\n"))
    assert runs(small) == [("d", "one"), ("d", "z")]
    assert "no longer has run 'y' of sample 'd'" in caplog.text


def test_python_may_pass_none_or_a_number(db, write):
    db.ingest("d", write("one.tsv", RUN), truth=None, contigs=None, sample=1)
    assert runs(db) == [("1", "one")]
