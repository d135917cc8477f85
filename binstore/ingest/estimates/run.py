"""Attaching reports to their runs, and adding the runs that are known by reports alone."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from binstore.errors import BinstoreError, InputError
from binstore.ingest.attachments import Attachment, Scope, StoredRun, find_files, stored_runs
from binstore.ingest.estimates.checks import check_reports
from binstore.ingest.estimates.owners import Owner, find_owners
from binstore.ingest.estimates.replacement import note_lost_reports, restore_reports
from binstore.ingest.estimates.rows import ReadFile, read_rows
from binstore.log import note, progress
from binstore.store import Session


def attach_estimates(
    session: Session,
    scope: Scope,
    texts: Sequence[str],
    errors: list[BinstoreError],
    bin_names: str | None = None,
) -> list[Attachment]:
    """Store what the reports say, and add what is wrong with them to the errors.

    The reports of replaced runs come back here if they still hold, so every ingest calls this.
    """
    changed = restore_reports(session)
    attached: list[Attachment] = []
    if texts:
        progress("reading the reports")
        runs = stored_runs(session, scope)
        files = [*dict.fromkeys(find_files(texts, runs, scope, errors))]
        paths = [file.path for file in files]
        n_errors = len(errors)
        read = read_rows(session, paths, errors)
        owners = find_owners(session, scope, runs, {n: files[n] for n in read}, bin_names, errors)
        if len(errors) > n_errors:
            return []
        owned = _with_runs(session, scope, runs, paths, owners)
        changed += _store(session, paths, read, owned, errors)
        attached = [Attachment("quality", paths[owner.file], run) for owner, run in owned.items()]
    note_lost_reports(session)
    errors += check_reports(session, changed, dataset=scope.dataset)
    return attached


def _with_runs(
    session: Session,
    scope: Scope,
    runs: Sequence[StoredRun],
    paths: Sequence[Path],
    owners: Sequence[Owner],
) -> dict[Owner, StoredRun]:
    """Give each owner its stored run, after adding those that the dataset lacks."""
    stored = {run[1:4]: run for run in runs}
    if absent := {owner[2:5]: paths[owner.file] for owner in owners if owner[2:5] not in stored}:
        _add_runs(session, scope.dataset, absent)
        stored = {run[1:4]: run for run in stored_runs(session, scope)}
    return {owner: stored[owner[2:5]] for owner in owners}


def _add_runs(
    session: Session, dataset: str, runs: Mapping[tuple[str, str, str | None], Path]
) -> None:
    session.stage(
        "absent_run",
        "run VARCHAR, sample VARCHAR, assembly VARCHAR, source_path VARCHAR",
        [
            {
                "run": run,
                "sample": sample,
                "assembly": assembly,
                "source_path": str(path.absolute()),
            }
            for (run, sample, assembly), path in runs.items()
        ],
    )
    session.run(
        """INSERT INTO _store.dataset BY NAME SELECT $dataset AS dataset, 'genome' AS kind
        WHERE $dataset NOT IN (SELECT dataset FROM _store.dataset);
        INSERT INTO _store.sample BY NAME
        SELECT *, (SELECT coalesce(max(sample_id), 0) FROM _store.sample)
            + row_number() OVER (ORDER BY sample, assembly) AS sample_id
        FROM (SELECT $dataset AS dataset, sample, assembly FROM absent_run
            EXCEPT SELECT dataset, sample, assembly FROM _store.sample);
        INSERT INTO _store.binning BY NAME
        SELECT (SELECT coalesce(max(binning_id), 0) FROM _store.binning)
            + row_number() OVER (ORDER BY sample_id, run) AS binning_id,
            sample_id, 'run' AS role, run, source_path, false AS has_memberships,
            now() AT TIME ZONE 'UTC' AS ingested_at
        FROM absent_run AS a JOIN _store.sample AS s ON dataset = $dataset AND a.sample = s.sample
            AND a.assembly IS NOT DISTINCT FROM s.assembly""",
        dataset=dataset,
    )


def _store(
    session: Session,
    paths: Sequence[Path],
    read: Mapping[int, ReadFile],
    owned: Mapping[Owner, StoredRun],
    errors: list[BinstoreError],
) -> list[int]:
    """Store the reports that are new or changed, and return the keys of their runs."""
    folder = Path.cwd()
    session.stage(
        "report_owner",
        """file INTEGER, part INTEGER, binning_id INTEGER, is_labelled BOOLEAN, programs VARCHAR[],
        source_path VARCHAR, source_sha256 VARCHAR""",
        [
            {
                "file": owner.file,
                "part": owner.part,
                "binning_id": run.binning_id,
                "is_labelled": owner.is_labelled,
                "programs": read[owner.file].programs,
                "source_path": str(folder / paths[owner.file]),
                "source_sha256": read[owner.file].sha256,
            }
            for owner, run in owned.items()
        ],
    )
    refusals = session.script(__package__, "arriving.sql").fetchall()
    errors += [InputError(paths[number], None, cause, fix) for number, cause, fix in refusals]
    if refusals:
        return []
    for run, sample, program, path in session.script(__package__, "store.sql").fetchall():
        note(f"run {run!r} of {sample!r} has other bins now, so its {program} report left: {path}")
    return session.column("SELECT DISTINCT binning_id FROM arriving_report")
