"""Checking that stored reports are about the bins of their runs, whichever came first."""

from collections.abc import Sequence

from binstore.errors import BinstoreError, InputError, counted, examples
from binstore.formats.estimates import ESTIMATORS
from binstore.ingest.estimates.rows import define_plain_name
from binstore.log import note
from binstore.store import Record, Session

_SAME_BINS = (
    "Check that the report was made from this run's bins. "
    "If the run was binned again, give its new report in the same command."
)
_NOTES_SHOWN = 5
# The runs whose reports can be compared with memberships, or with one another.
_CHECKED_RUNS = """CREATE OR REPLACE TEMP TABLE checked_run AS
    SELECT
        binning_id, run, sample, has_memberships, first_estimator,
        binning_id IN (SELECT unnest($changed::INTEGER[])) AS is_changed
    FROM _store.named_binning
    JOIN (
        SELECT
            binning_id, count(DISTINCT program) AS n_programs,
            arg_min(program, list_position($estimators, program)) AS first_estimator
        FROM _store.bin_report
        GROUP BY binning_id
    ) USING (binning_id)
    WHERE (has_memberships AND (is_changed OR dataset = $dataset))
        OR (is_changed AND n_programs > 1 AND first_estimator IS NOT NULL)"""


def check_reports(
    session: Session, changed: Sequence[int], dataset: str | None = None
) -> list[BinstoreError]:
    """Spell the bins of the changed runs' reports as the runs do, and return what does not fit.

    Sizes are compared in the whole dataset, since any file may have brought the contigs' lengths.
    """
    if not session.value("SELECT count(*) FROM _store.bin_report"):
        return []
    session.run(_CHECKED_RUNS, changed=changed, dataset=dataset, estimators=ESTIMATORS)
    if not session.value("SELECT count(*) FROM checked_run"):
        return []
    define_plain_name(session)
    session.script(__package__, "match_bins.sql")
    errors: list[BinstoreError] = []
    notes = []
    for fit in session.records("FROM report_fit ORDER BY source_path, run, sample, program"):
        if cause := _misfit(fit):
            errors.append(
                InputError(fit["source_path"] or "a stored report", None, cause, _SAME_BINS)
            )
        elif fit["is_changed"]:
            notes += [f"{fit['source_path']}: {remark}" for remark in _remarks(fit)]
    notes = [*dict.fromkeys(notes)]
    for text in notes[:_NOTES_SHOWN]:
        note(text)
    if len(notes) > _NOTES_SHOWN:
        note(f"... and {len(notes) - _NOTES_SHOWN:,} more such notes about reports")
    return [*{str(error): error for error in errors}.values()]


def note_unmatched(session: Session, dataset: str) -> None:
    if samples := session.column(
        """SELECT DISTINCT sample FROM _store.mag_basis JOIN _store.sample USING (sample_id)
        WHERE dataset = $dataset AND matched_by IS NULL AND n_binned > 1 ORDER BY sample""",
        dataset=dataset,
    ):
        note(
            f"too many runs to match by overlap: mag_groups and its charts lack {examples(samples)}"
        )


def note_uncounted(
    session: Session, dataset: str, added: Sequence[int], renewed: Sequence[int]
) -> None:
    """Tell of new runs that may be misspelled, and of estimates that do not count."""
    lone = added and session.column(
        """SELECT DISTINCT run FROM _store.binning
        WHERE binning_id IN (FROM unnest($ids))
            AND sample_id IN (SELECT sample_id FROM _store.binning WHERE has_memberships)
        ORDER BY run""",
        ids=added,
    )
    if lone:
        note(f"added {examples(lone)} without memberships, as the sample had no run of that name")
    programs = session.column("SELECT DISTINCT program FROM _store.bin_report") if renewed else []
    if len({*programs} & {*ESTIMATORS}) < 2:
        return
    passed_over = session.rows(
        """SELECT estimates_label, list(DISTINCT run ORDER BY run)
        FROM _store.bin_report
        JOIN _store.named_binning USING (binning_id)
        JOIN mag_criteria USING (dataset)
        ANTI JOIN _store.rated_run USING (scoring, binning_id)
        WHERE dataset = $dataset AND scoring = 'default' AND list_contains($estimators, program)
        GROUP BY estimates_label""",
        dataset=dataset,
        estimators=ESTIMATORS,
    )
    for label, runs in passed_over:
        note(
            f"most runs are judged by {label}, so {examples(runs)} have gaps where they lack those"
        )


def _misfit(fit: Record) -> str | None:
    run = f"run {fit['run']!r} of sample {fit['sample']!r}"
    if fit["n_unknown"] and not fit["n_known"]:
        own = f"has bins such as {fit['lacking']!r}" if fit["lacking"] else "has no bin"
        return f"this reports on bins such as {fit['unknown']!r}, but {run} {own}"
    if bin := fit["mismatch"]:
        return (
            f"the bin {bin['bin']!r} has {_size(bin['reported_seq'], bin['reported_bp'])} here, "
            f"but {_size(bin['size_seq'], bin['size_bp'])} in {run}"
        )
    return None


def _size(n_contigs: int | None, n_bp: int | None) -> str:
    parts = [n_contigs is not None and counted(n_contigs, "contig"), n_bp and f"{n_bp:,} bp"]
    return " and ".join(part for part in parts if part)


def _remarks(fit: Record) -> list[str]:
    remarks = []
    if fit["n_unknown"]:
        remarks.append(
            f"run {fit['run']!r} lacks {counted(fit['n_unknown'], 'bin')} of this report, "
            f"such as {fit['unknown']!r}"
        )
    # GTDB-Tk and dRep are seldom given more than the good bins.
    if fit["n_lacking"] and fit["program"] not in ("gtdbtk", "drep"):
        remarks.append(
            f"no row for {counted(fit['n_lacking'], 'bin')} of run {fit['run']!r}, "
            f"such as {fit['lacking']!r}. A bin without one is no good MAG."
        )
    return remarks
