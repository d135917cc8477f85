import gzip

import pytest

from binstore import BinstoreError
from tests.support.basics import RUN, TRUTH, rows, table
from tests.support.mags import checkm2, gtdbtk

# The bins of RUN: x has 7,000 bp in 2 contigs, and y 8,000 bp in 3.
REPORT = checkm2(("x", 91, 1, 7000, 2), ("y", 60, 2, 8000, 3))
ESTIMATES = """SELECT run, bin, estimated_completeness FROM bins
    WHERE estimated_completeness IS NOT NULL ORDER BY ALL"""
OWNERS = "SELECT sample, assembly, run, count(*) FROM estimates GROUP BY ALL ORDER BY ALL"
RULE = "-" * 60
LOG = "[2026-01-01 10:00:00] INFO: CheckM v1.2.2\n"
LAYOUTS = {
    "checkm2": ("checkm2", checkm2(("b.fa.gz", "94.12", "0.5"))),
    "all-models": (
        "checkm2",
        "Name\tCompleteness_General\tContamination\tCompleteness_Specific\tCompleteness_Model_Used\n"
        "b\t94.12\t0.5\t61.3\tGradient Boost (General Model)\n",
    ),
    "specific-model": (
        "checkm2",
        "Name\tCompleteness_General\tContamination\tCompleteness_Specific\tCompleteness_Model_Used\n"
        "b\t61.3\t0.5\t94.12\tNeural Network (Specific Model)\n",
    ),
    "aligned-log": (
        "checkm",
        f"{LOG}    Finished parsing hits for 1 of 1 (100.00%) bins.\n{RULE}\n"
        f"  Bin Id   Marker lineage   # genomes   Completeness   Contamination  \n{RULE}\n"
        f"  b   k__Bacteria (UID203)   5449   94.12   0.50  \n{RULE}\n{LOG}slurm: job ended\n",
    ),
    "tab-log": (
        "checkm",
        f"{LOG}Bin Id\tMarker lineage\tCompleteness\tContamination\nb\troot\t94.12\t0.5\n{LOG}",
    ),
    "metawrap": (
        "checkm",
        table("bin completeness contamination lineage binner", [("b", 94.12, ".5", "B", "binsA")]),
    ),
    "drep": ("other", "genome,completeness,contamination\r\nb.fna,94.12,0.5\r\n"),
    "spreadsheet": (
        "checkm2",
        'My bins;;\n;;\nName;Completeness;Contamination\n"b";94,12 %;0,5\n;;\nMean;94;1\nend\n',
    ),
    "twice-the-header": ("checkm2", checkm2() + checkm2(("b", 94.12, 0.5))),
    "busco": (
        "busco",
        "Input_file\tDataset\tComplete\tSingle\tDuplicated\n"
        "b.fa\tbacteria_odb12\t94.12\t93.62\t0.5\t\t\t\nc.fa\tRun failed; check logs\n",
    ),
}


def test_each_layout_gives_the_same_estimate_and_its_program(db, write):
    for name, (_, text) in LAYOUTS.items():
        write(f"in/{name}.txt", text)
    db.ingest("d", quality="in/{run}.txt")
    found = rows(
        db,
        """SELECT run, program, bin, estimated_completeness, estimated_contamination
        FROM _store.bin_estimate JOIN _store.binning USING (binning_id)
        WHERE estimated_completeness IS NOT NULL""",
    )
    assert sorted(found) == sorted(
        (name, program, "b", 0.9412, 0.005) for name, (program, _) in LAYOUTS.items()
    )


def test_bad_reports_are_refused_together_with_their_lines(db, write):
    bad = {
        "word": (checkm2(("a", 90, 1), ("b", "high", 1)), 3, "'high' and '1' are not both"),
        "cut-short": (checkm2(("a", 90, 1)) + "\nb\t9", 4, "'9' and '' are not both"),
        "too-complete": (checkm2(("a", 190, 1)), 2, "'190' and '1' are not both"),
        "negative": (checkm2(("a", 90, -1)), 2, "are not both"),
        "commas": ("bin,completeness,contamination\na,90,5,1,2\n", 2, "more fields"),
        "fractions": ("bin,completeness,contamination\na,0.95,0.01\n", None, "fractions"),
        "no-name": ("thing,completeness,contamination\na,90,1\n", 1, "known to name the bins"),
        "nameless": (checkm2(("", 90, 1)), 2, "names no bin"),
        "a-binning": (RUN, 1, "no report on bins"),
        "gunc": ("genome\tpass.GUNC\na\tperhaps\n", 2, "neither True nor False"),
    }
    for name, (text, *_) in bad.items():
        write(f"in/{name}.txt", text)
    with pytest.raises(BinstoreError) as refusal:
        db.ingest("d", quality="in/{run}.txt")
    errors = {error.path.stem: error for error in refusal.value.errors}
    assert errors.keys() == bad.keys()
    for name, (_, line, cause) in bad.items():
        assert (errors[name].line, cause in errors[name].cause) == (line, True), errors[name]
    assert not db.path.exists()


def test_programs_stand_side_by_side(db, write):
    write("a/quality_report.tsv", checkm2(("x", 91, 1), ("y", 95, "1103.")))
    write("a/checkm.tsv", "Bin Id\tCompleteness\tContamination\nx\t80\t2\ny\t70\t3\n")
    write("a/GUNC.tsv", "genome\tclade_separation_score\tpass.GUNC\nx\t0.1\tTrue\ny\tnan\tnan\n")
    write("a/gtdbtk.bac120.summary.tsv", gtdbtk(x="Dorea longa"))
    write("a/Cdb.csv", "genome,secondary_cluster\nx.fa,1_1\n")
    db.ingest("d", quality="a/*")
    archaea = "user_genome\tclassification\ny\td__Archaea;p__;c__;o__;f__;g__;s__\n"
    db.ingest("d", quality=write("a/gtdbtk.ar53.summary.tsv", archaea))
    assert rows(
        db,
        """SELECT run, bin, checkm2_contamination, checkm_completeness, gunc_pass, drep_cluster,
            gtdb_lineage[:6] FROM estimates ORDER BY bin""",
    ) == [
        ("a", "x", 0.01, 0.8, True, "1_1", "d__Bac"),
        ("a", "y", 11.03, 0.7, None, None, "d__Arc"),
    ]
    assert rows(db, "SELECT bin, estimator, species FROM mags ORDER BY bin") == [
        ("x", "checkm2", "Dorea longa"),
        ("y", "checkm2", None),
    ]


@pytest.mark.parametrize("report_first", [True, False])
def test_memberships_may_come_before_or_after(db, write, report_first):
    good, bad = write("q.tsv", REPORT), write("r.tsv", checkm2(("x", 91, 1, 7000, 5)))
    run, truth = write("one.tsv", RUN), write("truth.tsv", TRUTH)
    if report_first:
        db.ingest("d", quality=[f"one={good}", f"two={bad}"])
        misfit, fit = {"runs": f"two={run}"}, {"runs": run}
    else:
        db.ingest("d", [run, f"two={run}"])
        misfit, fit = {"quality": f"two={bad}"}, {"quality": f"one={good}"}
    with pytest.raises(BinstoreError, match="'x' has 5 contigs and 7,000 bp here, but 2 contigs"):
        db.ingest("d", **misfit)
    db.ingest("d", **fit, truth=truth)
    assert rows(db, f"FROM ({ESTIMATES}) WHERE run = 'one'") == [
        ("one", "x", 0.91),
        ("one", "y", 0.6),
    ]


def test_sizes_are_checked_once_the_lengths_are_known(db, write):
    db.ingest("d", write("one.tsv", RUN), quality=write("q.tsv", REPORT.replace("7000", "7100")))
    with pytest.raises(BinstoreError, match="7,100 bp here, but 2 contigs and 7,000 bp"):
        db.ingest("d", truth=write("truth.tsv", TRUTH))


def test_bins_that_one_side_lacks_are_noted(db, write, caplog):
    report = checkm2(("x", 91, 1), ("gone", 99, 0), ("bin.unbinned", 99, 0))
    db.ingest("d", write("one.tsv", RUN), quality=write("q.tsv", report))
    assert "lacks 1 bin of this report, such as 'gone'" in caplog.text
    assert "no row for 1 bin of run 'one', such as 'y'" in caplog.text
    assert rows(db, "SELECT bin FROM mags") == [("x",)]


def test_a_name_that_is_nearly_a_run_s_is_refused(db, write):
    report = write("one.sensitive.checkm.tsv", checkm2(("x", 11, 1)))
    db.ingest("d", write("one.tsv", RUN))
    with pytest.raises(BinstoreError, match="names none of the runs 'one'"):
        db.ingest("d", quality=report)
    with pytest.raises(BinstoreError, match="the run 'Onee', but the sample has 'one'"):
        db.ingest("d", quality=f"Onee={report}")
    db.ingest("d", write("one.sensitive.tsv", RUN), quality=report)
    assert rows(db, ESTIMATES) == [("one.sensitive", "x", 0.11)]
    db.ingest("d", quality=[f"one={report}", f"one2={report}"])
    assert rows(db, "SELECT count(*) FROM reports WHERE run IN ('one', 'one2')") == [(2,)]


def test_estimates_outlive_a_replacement_only_if_they_still_hold(db, write, caplog):
    db.ingest("d", write("one.tsv", RUN), quality=write("q.tsv", REPORT))
    renamed = write("one.tsv.gz", gzip.compress(RUN.replace("\ty", "\tz").encode()))
    db.ingest("d", {"one": renamed})
    assert rows(db, ESTIMATES) == [("one", "x", 0.91), ("one", "z", 0.6)]

    db.ingest("d", {"one": write("other.tsv", RUN.replace("c3\ty", "c6\ty"))})
    assert rows(db, "FROM reports") == rows(db, "FROM _store.mag_score") == []
    assert "changed, so their reports left" in caplog.text


def test_a_report_of_other_bins_takes_the_old_taxonomy_with_it(db, write, caplog):
    write("a/gtdbtk.tsv", gtdbtk(x="Dorea longa"))
    for report, n_programs in [(REPORT, 2), (REPORT.replace("91", "92"), 2)]:
        write("a/checkm2.tsv", report)
        db.ingest("d", quality="a/*.tsv")
        assert len(rows(db, "FROM reports")) == n_programs
    db.ingest("d", quality=write("a/checkm2.tsv", REPORT.replace("7000", "500")))
    assert rows(db, "SELECT program FROM reports") == [("checkm2",)]
    assert "its gtdbtk report left" in caplog.text


def test_no_report_is_overwritten_by_a_guess(db, write):
    for folder in ("vamb", "concoct", "old/vamb"):
        write(f"{folder}/quality_report.tsv", REPORT)
    db.ingest("d", quality=["vamb/quality_report.tsv", "concoct/quality_report.tsv"])
    assert rows(db, "SELECT run, status FROM runs") == [("concoct", "ok"), ("vamb", "ok")]
    write("old/vamb/quality_report.tsv", REPORT.replace("91", "51"))
    with pytest.raises(BinstoreError, match="would replace the report of run 'vamb'"):
        db.ingest("d", quality="old/vamb/quality_report.tsv")


def test_one_table_is_divided_by_the_names_of_its_bins(db, write):
    def load(dataset, names, path="all.tsv", **options):
        report = write(path, checkm2(*((name, 91, 1) for name in names.split())))
        db.ingest(dataset, quality=report, **options)
        return rows(db, OWNERS.replace("GROUP", f"WHERE dataset = '{dataset}' GROUP"))

    nf_core = (
        "MEGAHIT-MetaBAT2-s_1.3.fa MEGAHIT-CONCOCT-s_1_7.fa SPAdes-MetaBAT2-s2.1.fa "
        "MEGAHIT-CONCOCTRefined-s_1.7_sub.fa MEGAHIT-MetaBAT2Refined-s_1.3.fa"
    )
    assert load("a", nf_core) == [
        ("s2", "SPAdes", "MetaBAT2", 1),
        ("s_1", "MEGAHIT", "CONCOCT", 1),
        ("s_1", "MEGAHIT", "DASTool", 2),
        ("s_1", "MEGAHIT", "MetaBAT2", 1),
    ]
    binners = "metabat2.1 metabat2.2 maxbin.001"
    assert load("b", binners) == [("b", None, "maxbin", 1), ("b", None, "metabat2", 2)]
    assert load("c", binners, "dastool/quality_report.tsv") == [("c", None, "dastool", 3)]
    own = "s1_mine_bin.1 s1_yours_bin.1 s2_mine_bin.1"
    with pytest.raises(BinstoreError, match="seem to be of several runs or samples"):
        load("e", own)
    assert load("e", own, bin_names="{sample}_{run}_bin.*") == [
        ("s1", None, "mine", 1),
        ("s1", None, "yours", 1),
        ("s2", None, "mine", 1),
    ]


def test_one_table_finds_stored_runs_by_their_bins(db, write):
    runs = [write("one.tsv", RUN), write("two.tsv", RUN.replace("x", "p").replace("y", "q"))]
    db.ingest("d", runs, quality=write("all.tsv", checkm2(("x", 90, 1), ("p", 70, 2), ("w", 5, 0))))
    assert rows(db, ESTIMATES) == [("one", "x", 0.9), ("two", "p", 0.7)]
    db.ingest("d", quality=write("all.tsv", checkm2(("one_y", 80, 1), ("two_q.fa", 60, 2))))
    assert rows(db, ESTIMATES) == [("one", "y", 0.8), ("two", "q", 0.6)]


def test_numbered_bins_are_linked_only_where_contig_counts_confirm_it(db, write):
    db.ingest("d", write("one.tsv", RUN.replace("\tx", "\t0").replace("\ty", "\t1")))
    with pytest.raises(BinstoreError, match="but run 'one' of sample 'd' has bins such as '0'"):
        db.ingest("d", quality=f"one={write('q.tsv', checkm2(('Bin_0', 91, 1)))}")
    db.ingest("d", quality=f"one={write('q.tsv', checkm2(('Bin_0', 91, 1, 7000, 2)))}")
    assert rows(db, ESTIMATES) == [("one", "0", 0.91)]


def test_a_bin_with_two_rows_is_refused(db, write):
    with pytest.raises(BinstoreError, match="the bin 'x' of run 'a' has several checkm2 rows"):
        db.ingest("d", quality=write("a.tsv", checkm2(("x", 91, 1), ("x.fa", 5, 1))))


@pytest.mark.parametrize("summary_first", [True, False])
def test_the_summary_of_nf_core_goes_with_its_map_and_trace(db, write, summary_first):
    bins = ["MEGAHIT-MetaBAT2-s1.1.fa", "MEGAHIT-MetaBAT2Refined-s1.1.fa"]
    header = "bin Completeness_checkm2 Contamination_checkm2 Complete_busco Duplicated_busco"
    summary = write("bin_summary.tsv", table(header, [(name, 95, 1, 80, 2) for name in bins]))
    members = [("MEGAHIT-s1", contig, "MetaBAT2", bins[0]) for contig in ("c1", "c2")]
    contigs = write("contig_to_bin_map.tsv", table("assembly_id contig_id binner bin_id", members))
    trace = "name\tstatus\trealtime\nMAG:METABAT2_METABAT2 (s1)\tCOMPLETED\t60s\n"
    steps = [{"quality": summary}, {"runs": contigs}][:: 1 if summary_first else -1]
    db.ingest("d", **steps[0], costs=write("trace.txt", trace))
    assert rows(db, "SELECT sample, assembly FROM samples") == [("s1", "MEGAHIT")]
    db.ingest("d", **steps[1])
    assert rows(
        db,
        """SELECT sample, run, wall_seconds, checkm2_completeness, busco_complete
        FROM runs JOIN estimates USING (sample, run) ORDER BY run""",
    ) == [("s1", "DASTool", None, 0.95, 0.8), ("s1", "MetaBAT2", 60, 0.95, 0.8)]


def test_the_command_counts_and_previews_runs_without_memberships(db, cli, write):
    write("s1/vamb_k3.tsv", REPORT)
    command = "ingest", "--dataset", "d", "--quality", "{sample}/{tool}_k{k}.tsv"
    preview = cli(*command, "--dry-run").stdout.splitlines()[2:]
    assert [line.split()[:4] for line in preview] == [
        ["add", "run", "vamb-3", "s1"],
        ["attach", "quality", "vamb-3", "s1"],
    ]
    assert not db.path.exists()
    assert "1 run added" in cli(*command).stderr
    assert "1 unchanged" in cli(*command).stderr
    write("s1/vamb_k3.tsv", REPORT.replace("91", "92"))
    assert "1 replaced" in cli(*command).stderr
    assert rows(db, "SELECT tool, parameters FROM runs") == [("vamb", {"k": "3"})]


def test_a_run_that_a_table_no_longer_has_leaves(db, write, caplog):
    bins = [("vamb_1", 91, 1), ("concoct_1", 91, 1), ("maxbin_1", 91, 1)]
    for n_runs in (3, 2):
        write("checkm2/quality_report.tsv", checkm2(*bins[:n_runs]))
        db.ingest("d", quality="checkm2")
    assert rows(db, "SELECT run FROM runs") == [("concoct",), ("vamb",)]
    assert "no longer reports on run 'maxbin'" in caplog.text


def test_only_estimates_of_unknown_origin_stand_in_for_a_missing_report(db, write, caplog):
    write("a.tsv", checkm2(("x", 91, 1)))
    write("b.tsv", "genome,completeness,contamination\nx,92,1\n")
    write("c.tsv", "Input_file\tComplete\tDuplicated\nx.fa\t93\t1\n")
    write("it's #2 [failed].tsv", checkm2(("x", "NA", "NA")))
    write("a/gtdbtk.tsv", gtdbtk(x="Dorea longa"))
    db.ingest("d", quality=["{run}.tsv", "a/gtdbtk.tsv"])
    found = rows(db, "SELECT run, high_quality_mags, high_quality_species FROM scores")
    assert found == [("a", 1, 1), ("b", 1, None)]
    assert "judged by CheckM2 and other estimates, so 'c' have gaps" in caplog.text


def test_a_report_given_as_a_binning_points_to_the_option(db, write):
    with pytest.raises(BinstoreError, match="a report on bins, not a binning") as refusal:
        db.ingest("d", write("quality_report.tsv", REPORT))
    assert "--quality" in refusal.value.fix
