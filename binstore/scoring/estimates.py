"""Counting good MAGs from the estimates of CheckM2 and the like."""

import re

from binstore.errors import BinstoreError, require_known
from binstore.formats.estimates import ESTIMATORS
from binstore.store import Session

_LIMITS = re.compile(r"(>=?)(\d{1,3}(?:\.\d{1,6})?)%?,?(<=?)(\d{1,4}(?:\.\d{1,6})?)%?", re.ASCII)


def read_limits(text: str, option: str) -> str:
    """Check the limits of a quality tier, and write them as the view ``mag_criteria`` reads them.

    >>> read_limits("≥ 90.0%, < 5%", "--high-quality")
    '>=90,<5'
    """
    found = _LIMITS.fullmatch("".join(text.split()).replace("≥", ">=").replace("≤", "<="))
    if not found or 0 < float(found[2]) <= 1 or float(found[2]) > 100:
        raise BinstoreError(
            f"{option} is {text!r}",
            "Give completeness and contamination in percent, in quotes: '>90,<5' or '>=50,<=10'.",
        )
    return f"{found[1]}{float(found[2]):.9g},{found[3]}{float(found[4]):.10g}"


def require_reports(
    session: Session, dataset: str | None, estimator: str | None, *, require_gunc: bool
) -> None:
    """Refuse settings for MAGs if no run has the reports that they need."""
    programs = session.column(
        "SELECT DISTINCT program FROM reports WHERE coalesce(dataset = $d, true)", d=dataset
    )
    estimators = [program for program in ESTIMATORS if program in programs]
    if not estimators:
        cause = "these settings are for estimates, such as those of CheckM2, and no run has any"
        raise BinstoreError(cause, "Load reports with ingest --quality, or leave the settings out.")
    if estimator is not None:
        require_known("source of estimates", estimator, estimators)
    if require_gunc and "gunc" not in programs:
        raise BinstoreError("no run has a report of GUNC", "Load those with ingest --quality.")


def score_estimates(session: Session) -> None:
    """Bring the counts of good MAGs up to date, in all datasets and under all scorings.

    One run's report can change which program's estimates count for all, so all are counted anew.
    """
    if session.value("SELECT EXISTS (FROM _store.bin_report) OR EXISTS (FROM _store.mag_score)"):
        session.script(__package__, "estimates.sql")
