"""Keeping the rankings by each dataset's default metric current."""

lazy import numpy as np

from binstore.metrics.kinds import BY_ESTIMATES, KINDS
from binstore.ranking.selection import Board, Selection
from binstore.store import Record, Session
lazy from binstore.ranking import overall
lazy from binstore.ranking.board import rank_boards
lazy from binstore.ranking.pair_tests import pair_tests


def refresh_rankings(session: Session) -> None:
    """Rank again wherever the runs or their scores are not those that were ranked."""
    stale = session.script_records(__package__, "stale.sql")
    for changed in stale:
        for table in ("ranking", "run_difference"):
            session.run(
                f"DELETE FROM _store.{table} WHERE dataset = $dataset AND scoring = $scoring",
                **changed,
            )
        if changed["basis"] is not None:
            _store_boards(session, changed)
    # Removing a dataset or a scoring takes its rankings along, so that none is left to be stale.
    if stale or session.value(_OVERALL_IS_STALE):
        _store_overall(session)


def _store_overall(session: Session) -> None:
    session.run("DELETE FROM _store.overall_ranking")
    if session.value("SELECT count(*) > 1 FROM _store.dataset"):
        ranked = session.records(
            f"""SELECT {", ".join(overall.COLUMNS)} FROM leaderboard
            WHERE (kind, scoring, metric) IN (
                SELECT (kind, scoring, metric) FROM _store.ranking
                GROUP BY kind, scoring, metric HAVING count(DISTINCT dataset) > 1)"""
        )
        rows = [row | {"position": n} for n, row in enumerate(overall.rank_overall(ranked))]
        session.insert("_store.overall_ranking", rows)


_OVERALL_IS_STALE = """
    SELECT true FROM (SELECT scoring, unnest(map_keys(dataset_scores)) AS dataset
        FROM _store.overall_ranking)
    ANTI JOIN _store.ranking USING (dataset, scoring) LIMIT 1"""


def _store_boards(session: Session, changed: Record) -> None:
    kind = KINDS[changed["kind"]] if changed["has_truth"] else BY_ESTIMATES
    of_ranks = """SELECT rank, min(depth)
        FROM _store.taxon_score JOIN _store.named_binning USING (binning_id)
        WHERE dataset = $dataset AND scoring = $scoring GROUP BY rank"""
    depths = dict((kind.bins_are_taxa and session.rows(of_ranks, **changed)) or [(None, None)])
    names = {"dataset": changed["dataset"], "scoring": changed["scoring"]}
    rows: list[Record] = []
    means = []
    board = Board(**names, kind=kind.name, taxon_rank=None, metric=kind.default_metric)
    boards = rank_boards(session, [board._replace(taxon_rank=rank) for rank in depths], Selection())
    for (taxon_rank, depth), ranked in zip(depths.items(), boards, strict=True):
        if ranked:
            hidden = {"depth": depth, "basis": changed["basis"]}
            rows += [row | hidden | {"position": n} for n, row in enumerate(ranked.placed.rows)]
            means.append(ranked.means)
            if tests := pair_tests(ranked.placed):
                table = "_store.run_difference"
                session.insert_arrays(table, tests, **names, taxon_rank=taxon_rank)
    if rows:
        columns = {name: np.concatenate([each[name] for each in means]) for name in means[0]}
        session.run(
            f"""CREATE OR REPLACE TEMP TABLE placed AS
            SELECT {", ".join(rows[0])} FROM _store.ranking LIMIT 0"""
        )
        session.insert("placed", rows)
        session.insert_arrays("_store.ranking", columns, "POSITIONAL JOIN placed")
