"""Comparing the runs of a sample with one another, which needs no truth."""

from typing import NamedTuple

from binstore.errors import BinstoreError
from binstore.log import note
from binstore.metrics import clustering
from binstore.metrics.matching import DEFAULT_BUDGET, MAX_BUDGET
from binstore.ranking.leaderboard import refresh_rankings
from binstore.scoring.contingency import count_cells, refer_to_bins
from binstore.scoring.pairs import SCORE_COLUMNS, store_dissimilarities
from binstore.store import Record, Session, Store


class Compared(NamedTuple):
    """How many pairs of binnings were worked on."""

    added: int
    searched_again: int
    """Unproven pairs, also of a run and its truth, that got a larger budget."""


def compare(
    store: Store,
    dataset: str | None = None,
    *,
    scoring: str = "default",
    budget: float = DEFAULT_BUDGET,
) -> Compared:
    """Fill the view ``comparisons`` for each pair of runs of a sample that it lacks.

    ``budget`` limits the work on one pair; a unit is about a second. Unproven dissimilarities that
    had a smaller budget, those against a truth too, are searched again.
    """
    if not 0 <= budget <= MAX_BUDGET:
        raise BinstoreError(f"budget is {budget}", f"Give a value from 0 to {MAX_BUDGET:,}.")
    with store.write() as session:
        session.require(dataset=dataset, scoring=scoring)
        values = {"dataset": dataset, "scoring": scoring, "budget": budget}
        session.script(__package__, "compare.sql", **values)
        for settings in session.records(
            """FROM scorings JOIN _store.dataset USING (dataset) SEMI JOIN wanted USING (dataset)
            WHERE scoring = $scoring ORDER BY dataset""",
            **values,
        ):
            _compare(session, settings, budget)
        done = Compared(
            *session.rows(
                "SELECT count(*) FILTER (is_new), count(*) FILTER (NOT is_new) FROM wanted"
            )[0]
        )
        if done.searched_again:
            _update_scores(session, scoring)
    return done


def _compare(session: Session, settings: Record, budget: float) -> None:
    session.run(
        """CREATE OR REPLACE TEMP TABLE pair AS
        SELECT a, b, sample_id FROM wanted WHERE dataset = $dataset""",
        **settings,
    )
    comparisons = store_dissimilarities(session, settings, budget)
    if any(comparison["divisor"] is None for comparison in comparisons):
        note(
            f"{settings['dataset']}: without contig lengths there is no dissimilarity and no score "
            "by bp. To add them, give the assembly to `binstore ingest --contigs`."
        )
    if settings["kind"] == "genome":
        _store_agreement(session, settings)


def _store_agreement(session: Session, settings: Record) -> None:
    """Add ARI and NMI, over the contigs that both runs bin."""
    refer_to_bins(session)
    count_cells(session, settings["min_length"])
    for unit in ("bp", "seq"):
        result = session.run(
            f"""WITH shared AS (FROM cell WHERE bin_b IS NOT NULL),
            sums AS (
                SELECT a, b, bin_a, bin_b, sum(n_{unit})::BIGINT AS n FROM shared
                GROUP BY a, b, GROUPING SETS ((bin_a, bin_b), bin_a, bin_b) HAVING n > 0
            )
            SELECT
                a, b, list(n) FILTER (bin_a IS NOT NULL AND bin_b IS NOT NULL),
                list(n) FILTER (bin_b IS NULL), list(n) FILTER (bin_a IS NULL)
            FROM sums ANTI JOIN (FROM shared WHERE n_{unit} IS NULL) USING (a, b)
            GROUP BY a, b"""
        )
        scores = [_agreement(*row) for row in iter(result.fetchone, None)]
        session.stage("agreement", "a INTEGER, b INTEGER, ari DOUBLE, nmi DOUBLE", scores)
        session.run(
            f"""UPDATE _store.comparison SET ari_{unit} = ari, nmi_{unit} = nmi FROM agreement
            WHERE scoring = $scoring AND binning_a = a AND binning_b = b""",
            **settings,
        )


def _agreement(a: int, b: int, *counts: list[int]) -> Record:
    table = clustering.Contingency(*counts)
    ari = clustering.adjusted_rand_index(clustering.count_pairs(table))
    return {"a": a, "b": b, "ari": ari, "nmi": clustering.normalized_mutual_information(table)}


def _update_scores(session: Session, scoring: str) -> None:
    """Pass improved dissimilarities against a truth on to the scores and the ranking."""
    session.run(
        f"""UPDATE _store.score SET {", ".join(f"{name} = new.{name}" for name in SCORE_COLUMNS)}
        FROM _store.comparison AS new JOIN _store.binning AS truth ON truth.binning_id = binning_b
        WHERE role = 'truth' AND NOT score.proven AND score.binning_id = binning_a
            AND score.scoring = $scoring AND new.scoring = $scoring""",
        scoring=scoring,
    )
    refresh_rankings(session)
