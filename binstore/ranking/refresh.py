"""Leaving no stale result behind."""

from binstore.store import Session, Store


def refresh(session: Session) -> None:
    """Score the runs that wait for it, and rank again wherever a score changed."""
    # A command that only reads should not wait for these imports.
    from binstore.ranking.stored import refresh_rankings
    from binstore.scoring.estimates import score_estimates
    from binstore.scoring.pairs import compare_outdated
    from binstore.scoring.runs import score_waiting_runs

    compare_outdated(session)
    score_waiting_runs(session)
    score_estimates(session)
    refresh_rankings(session)


class ScoredStore(Store):
    """A database file whose scores are always those of this release."""

    def _rescore(self, session: Session) -> None:
        refresh(session)
