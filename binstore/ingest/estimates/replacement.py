"""Carrying reports over to a run that is loaded again, if they still describe its bins."""

from collections.abc import Sequence

from binstore.errors import examples
from binstore.log import note
from binstore.store import Session

_CONTENT = """SELECT binning_id, bin, (count(*), bit_xor(hash(contig))) AS content
    FROM _store.membership
    JOIN _store.contig USING (contig_id)
    JOIN _store.bin USING (binning_id, bin_id)
    WHERE binning_id IN (SELECT {key} FROM {table})
    GROUP BY binning_id, bin"""


def set_aside_reports(session: Session, binnings: Sequence[int]) -> None:
    """Copy the reports of runs that are about to be replaced, for ``restore_reports``."""
    reported = "FROM _store.bin_report WHERE binning_id IN (SELECT unnest($ids::INTEGER[]))"
    if not (binnings and session.value(f"SELECT EXISTS ({reported})", ids=binnings)):
        return
    session.run(
        f"""SET VARIABLE has_earlier_runs = true;
        CREATE OR REPLACE TEMP TABLE earlier_report AS {reported};
        CREATE OR REPLACE TEMP TABLE earlier_run AS
        SELECT binning_id AS old_id, dataset, sample, assembly, run, has_memberships
        FROM _store.named_binning SEMI JOIN earlier_report USING (binning_id);
        CREATE OR REPLACE TEMP TABLE earlier_estimate AS
        FROM _store.bin_estimate SEMI JOIN earlier_report USING (binning_id);
        CREATE OR REPLACE TEMP TABLE earlier_bin AS
        {_CONTENT.format(key="old_id", table="earlier_run")}""",
        ids=binnings,
    )


def restore_reports(session: Session) -> list[int]:
    """Give the reports that were set aside to the new runs, and return the keys of those."""
    if not _is_any_set_aside(session):
        return []
    session.run(
        f"""CREATE OR REPLACE TEMP TABLE successor AS
        SELECT old_id, binning_id AS new_id, old.has_memberships, failed
        FROM earlier_run AS old
        JOIN _store.named_binning AS new USING (dataset, sample, run)
        WHERE role = 'run' AND old.assembly IS NOT DISTINCT FROM new.assembly;
        CREATE OR REPLACE TEMP TABLE later_bin AS
        {_CONTENT.format(key="new_id", table="successor")}"""
    )
    return [key for (key,) in session.script(__package__, "restore.sql").fetchall()]


def note_lost_reports(session: Session) -> None:
    """Name the replaced runs whose reports neither held nor were given anew."""
    if not _is_any_set_aside(session):
        return
    lost = session.column(
        """SELECT DISTINCT run || ' of ' || sample
        FROM earlier_report
        JOIN earlier_run ON old_id = binning_id
        JOIN successor USING (old_id)
        ANTI JOIN _store.bin_report AS now
            ON now.binning_id = new_id AND now.program = earlier_report.program
        ORDER BY ALL"""
    )
    session.run("RESET VARIABLE has_earlier_runs")
    if lost:
        note(f"the bins of {examples(lost)} changed, so their reports left. Give --quality anew.")


def _is_any_set_aside(session: Session) -> bool:
    return bool(session.value("SELECT getvariable('has_earlier_runs')"))
