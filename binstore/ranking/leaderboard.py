"""The leaderboard: stored for each kind's default metric, and worked out on demand for others."""

from binstore.errors import BinstoreError, require_known
from binstore.metrics.catalog import DEFAULT_RANKING, METRICS, RANK_SUM
from binstore.store import Record, Session


def refresh_rankings(session: Session) -> None:
    """Rank again wherever the runs or their scores are not those that were ranked."""
    for board in session.script(__package__, "stale.sql").fetchall():
        from binstore.ranking.board import rank_runs

        dataset, kind, scoring, taxon_rank, basis = board
        names = {"dataset": dataset, "kind": kind, "scoring": scoring, "taxon_rank": taxon_rank}
        rows = rank_runs(session, names, DEFAULT_RANKING[kind])
        session.insert("_store.ranking", [row | {"basis": basis} for row in rows])


def select_leaderboard(
    session: Session,
    dataset: str | None = None,
    scoring: str | None = None,
    rank_by: str | None = None,
    taxon_rank: str | None = None,
) -> None:
    """Fill the table ``chosen`` with rows like those of the view ``leaderboard``, best first."""
    session.require(dataset=dataset, scoring=scoring)
    if taxon_rank:
        ranks = "SELECT DISTINCT taxon_rank FROM _store.ranking WHERE taxon_rank IS NOT NULL"
        require_known("taxonomic rank", taxon_rank, sorted(session.column(ranks)))
    session.run(
        """CREATE OR REPLACE TEMP TABLE chosen AS FROM leaderboard
        WHERE coalesce(dataset = $dataset, true) AND coalesce(scoring = $scoring, true)
            AND coalesce(taxon_rank = $taxon_rank, true)""",
        dataset=dataset,
        scoring=scoring,
        taxon_rank=taxon_rank,
    )
    if rank_by:
        _rank_chosen_by(session, rank_by)


def rankable(kind: str | None = None) -> list[str]:
    """List what the runs of a kind of dataset, or of any, can be ranked by."""
    names = [m.metric for m in METRICS.values() if m.better and (not kind or kind in m.kinds)]
    return [*names, RANK_SUM] if kind in ("genome", None) else names


def _rank_chosen_by(session: Session, metric: str) -> None:
    from binstore.ranking.board import rank_runs

    require_known("metric to rank by", metric, rankable())
    boards = session.records("SELECT DISTINCT dataset, kind, scoring, taxon_rank FROM chosen")
    rows: list[Record] = []
    for board in boards:
        rows += rank_runs(session, board, metric) if metric in rankable(board["kind"]) else []
    if boards and not rows:
        cause = f"{boards[0]['kind']} datasets have no {metric}"
        raise BinstoreError(cause, "The view `metrics` lists each metric with its kinds.")
    session.run("CREATE OR REPLACE TEMP TABLE reranked AS FROM _store.ranking LIMIT 0")
    session.insert("reranked", rows)
    ranked = ", ".join(rows[0]) if rows else "run"
    session.run(
        f"""CREATE OR REPLACE TEMP TABLE chosen AS
        SELECT reranked.* EXCLUDE (basis), chosen.* EXCLUDE ({ranked})
        FROM reranked JOIN chosen USING (dataset, scoring, run)
        WHERE reranked.taxon_rank IS NOT DISTINCT FROM chosen.taxon_rank
        ORDER BY min(chosen.rowid) OVER (PARTITION BY dataset, scoring, chosen.taxon_rank),
            reranked.rank, run"""
    )
