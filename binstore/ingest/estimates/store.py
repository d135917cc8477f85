"""Putting the rows of new reports in the place of earlier ones."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from binstore.errors import BinstoreError, InputError
from binstore.ingest.attachments import Scope, StoredRun
from binstore.ingest.estimates.owners import Owner
from binstore.ingest.estimates.rows import ReadFile
from binstore.log import note
from binstore.store import Session
from binstore.store.removal import delete_binnings, delete_emptied


class Stored(NamedTuple):
    """The keys of the runs that gained a report, and of those that lost one."""

    renewed: list[int]
    replaced: list[int]


def store_reports(
    session: Session,
    scope: Scope,
    paths: Sequence[Path],
    read: Mapping[int, ReadFile],
    owned: Mapping[Owner, StoredRun],
    errors: list[BinstoreError],
) -> Stored:
    """Store the reports that are new or changed."""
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
    refusals = session.script(__package__, "find_new.sql").fetchall()
    errors += [InputError(paths[number], None, cause, fix) for number, cause, fix in refusals]
    if refusals:
        return Stored([], [])
    is_whole = not (scope.samples or scope.assembly)
    for (remark,) in session.script(__package__, "store.sql", is_whole=is_whole).fetchall():
        note(remark)
    # A run that was known only by a report leaves with it.
    unreported = """SELECT binning_id FROM _store.binning
        SEMI JOIN leaving_report USING (binning_id)
        ANTI JOIN _store.bin_report USING (binning_id) WHERE NOT has_memberships"""
    if gone := session.column(unreported):
        delete_binnings(session, gone)
        delete_emptied(session)
    return Stored(
        session.column("SELECT DISTINCT binning_id FROM arriving_report"),
        session.column("SELECT DISTINCT binning_id FROM leaving_report"),
    )
