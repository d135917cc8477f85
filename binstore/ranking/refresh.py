"""Leaving no stale result behind."""

from binstore.ranking.leaderboard import refresh_rankings
from binstore.scoring.runs import score_waiting_runs
from binstore.store import Session


def refresh(session: Session) -> None:
    """Score the runs that wait for it, and rank again wherever a score changed."""
    score_waiting_runs(session)
    refresh_rankings(session)
