"""Comparing the runs of a sample with one another, which needs no truth."""

from typing import NamedTuple

from binstore.errors import BinstoreError
from binstore.log import note
from binstore.metrics.matching import DEFAULT_BUDGET, MAX_BUDGET
from binstore.ranking.stored import refresh_rankings
from binstore.scoring.pairs import SCORE_COLUMNS, Pair, store_comparisons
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
        n_added = n_searched_again = 0
        for settings in session.records(
            """FROM scorings JOIN _store.dataset USING (dataset)
            WHERE scoring = $scoring AND kind != 'taxon' AND coalesce(dataset = $dataset, true)
            ORDER BY dataset""",
            dataset=dataset,
            scoring=scoring,
        ):
            done = _compare_dataset(session, settings, budget)
            n_added += done.added
            n_searched_again += done.searched_again
        if n_searched_again:
            _update_scores(session, scoring)
    return Compared(n_added, n_searched_again)


def _compare_dataset(session: Session, settings: Record, budget: float) -> Compared:
    wanted = session.script(__package__, "compare.sql", budget=budget, **settings).fetchall()
    if not wanted:
        return Compared(0, 0)
    pairs = [Pair(*ids) for *ids, _ in wanted]
    with_agreement = settings["kind"] == "genome"
    comparisons = store_comparisons(session, pairs, settings, budget, with_agreement=with_agreement)
    if any(comparison["divisor"] is None for comparison in comparisons):
        note(
            f"{settings['dataset']}: without contig lengths there is no dissimilarity and no score "
            "by bp. To add them, give the assembly to `binstore ingest --contigs`."
        )
    n_new = sum(is_new for *_, is_new in wanted)
    return Compared(n_new, len(pairs) - n_new)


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
