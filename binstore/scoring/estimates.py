"""Counting good MAGs from the estimates of CheckM2 and the like."""

from binstore.store import Session


def score_estimates(session: Session) -> None:
    """Bring the counts of good MAGs up to date, in all datasets and under all scorings.

    One run's report can change which program's estimates count for all, so all are counted anew.
    """
    if session.value("SELECT EXISTS (FROM _store.bin_report) OR EXISTS (FROM _store.mag_score)"):
        session.script(__package__, "estimates.sql")
