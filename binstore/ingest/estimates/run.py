"""Attaching reports to their runs, and adding the runs that are known by reports alone."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from binstore.errors import BinstoreError, InputError, gathering
from binstore.formats.estimates import reports_in
from binstore.ingest.attachments import (
    Attachment,
    NamedFile,
    Scope,
    StoredRun,
    find_files,
    stored_runs,
)
from binstore.ingest.estimates.checks import check_reports, note_uncounted, note_unmatched
from binstore.ingest.estimates.owners import Owner, find_owners
from binstore.ingest.estimates.replacement import note_lost_reports, restore_reports
from binstore.ingest.estimates.rows import read_rows
from binstore.ingest.estimates.store import Stored, store_reports
from binstore.ingest.load import Ingested, load
from binstore.ingest.plan.changes import Change
from binstore.ingest.sources import Source
from binstore.log import progress
from binstore.store import Session


class Reports(NamedTuple):
    """What a command says about reports."""

    texts: Sequence[str]
    """Paths, patterns and LABEL=PATH."""
    bin_names: str | None
    description: Mapping[str, str]
    """The tool, version and parameters of the runs that have no memberships."""


def attach_estimates(
    session: Session, scope: Scope, reports: Reports, done: Ingested, errors: list[BinstoreError]
) -> Ingested:
    """Store what the reports say, add their faults to the errors, and return `done` with them.

    The reports of replaced runs come back here if they still hold, so every ingest calls this.
    """
    if reports.bin_names and not reports.texts:
        raise BinstoreError("--bin-names is for the reports of --quality", "Give those too.")
    changed = restore_reports(session)
    if reports.texts:
        progress("reading the reports")
        runs = stored_runs(session, scope)
        files = _report_files(reports.texts, runs, scope, errors)
        read = read_rows(session, [file.path for file in files], errors)
        readable = {number: files[number] for number in read}
        owners = find_owners(session, scope, runs, readable, reports.bin_names, errors)
        if errors:
            return done
        added = _add_runs(session, scope, reports, done.kind, runs, files, owners)
        stored = _by_names(stored_runs(session, scope) if added else runs)
        owned = {owner: stored[owner.names] for owner in owners}
        outcome = store_reports(session, scope, [file.path for file in files], read, owned, errors)
        changed += outcome.renewed
        attached = [Attachment("quality", files[o.file].path, run) for o, run in owned.items()]
        done = _with_counts(session, replace(done, attached=attached), added, outcome)
        note_uncounted(
            session, scope.dataset, [change.binning_id for change in added], outcome.renewed
        )
        note_unmatched(session, scope.dataset)
    note_lost_reports(session)
    errors += check_reports(session, changed, dataset=scope.dataset)
    return done


def _by_names(runs: Sequence[StoredRun]) -> dict[tuple[str, str, str | None], StoredRun]:
    return {(run.run, run.sample, run.assembly): run for run in runs}


def _report_files(
    texts: Sequence[str], runs: Sequence[StoredRun], scope: Scope, errors: list[BinstoreError]
) -> list[NamedFile]:
    files = []
    for named in find_files(texts, runs, scope, errors, assume_only_run=False):
        with gathering(errors):
            files += [named._replace(path=path) for path in reports_in(named.path)]
    return [*dict.fromkeys(files)]


def _add_runs(
    session: Session,
    scope: Scope,
    reports: Reports,
    kind: str,
    runs: Sequence[StoredRun],
    files: Sequence[NamedFile],
    owners: Sequence[Owner],
) -> Sequence[Change]:
    """Add the runs that the dataset lacks, without memberships."""
    stored = _by_names(runs)
    absent = {owner.names: files[owner.file] for owner in owners if owner.names not in stored}
    sources = []
    for (run, sample, assembly), file in absent.items():
        if kind != "genome":
            cause = f"there is no run {run!r}, and reports alone rank runs only in genome datasets"
            raise InputError(
                file.path, None, cause, "Check the run's name, or load its bins first."
            )
        details = {**reports.description, **dict(file.details)}
        sources.append(
            Source(
                "run",
                file.path,
                run=run,
                sample=sample,
                assembly=assembly,
                tool=details.pop("tool", None),
                version=details.pop("version", None),
                parameters=details,
                has_memberships=False,
            )
        )
    return load(session, scope.dataset, kind, sources).plan if sources else ()


def _with_counts(
    session: Session, done: Ingested, added: Sequence[Change], outcome: Stored
) -> Ingested:
    """Count the runs without memberships as added, replaced or unchanged, as their reports are."""
    earlier = {each.to.binning_id for each in done.attached} - {c.binning_id for c in added}
    earlier &= {*session.column("SELECT binning_id FROM _store.binning WHERE NOT has_memberships")}
    return replace(
        done,
        added=done.added + len(added),
        replaced=done.replaced + len(earlier.intersection(outcome.replaced)),
        unchanged=done.unchanged + len(earlier.difference(outcome.renewed)),
        plan=[*done.plan, *added],
    )
