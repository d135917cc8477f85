"""Leaving no stale result behind."""

from binstore.store import Session, Store
lazy from binstore.ranking.stored import refresh_rankings
lazy from binstore.scoring.estimates import score_estimates
lazy from binstore.scoring.pairs import compare_outdated
lazy from binstore.scoring.runs import score_waiting_runs


def refresh(session: Session) -> None:
    """Score the runs that wait for it, and rank again wherever a score changed."""
    compare_outdated(session)
    score_waiting_runs(session)
    score_estimates(session)
    refresh_rankings(session)


class ScoredStore(Store):
    """A database file whose scores are always those of this release."""

    def _rescore(self, session: Session) -> None:
        refresh(session)
