"""Comparing the runs of a sample with one another, which needs no truth."""

from typing import NamedTuple

from binstore.errors import BinstoreError
from binstore.log import note
from binstore.metrics.kinds import KINDS
from binstore.metrics.matching import DEFAULT_BUDGET, MAX_BUDGET
from binstore.ranking.stored import refresh_rankings
from binstore.scoring.pairs import Pair, copy_to_scores, store_comparisons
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
    """Compare every two runs of a sample's assembly, and store that in the view ``comparisons``.

    Pairs that are stored already are skipped. ``budget`` limits the search for the best matching of
    one pair's repeated contigs; a unit is about a second. Unproven dissimilarities that had a
    smaller budget, those against a truth too, are searched again.
    """
    with store.write() as session:
        return compare_runs(session, dataset, scoring, budget)


def compare_runs(session: Session, dataset: str | None, scoring: str, budget: float) -> Compared:
    """Do the work of ``compare`` in an open transaction."""
    if not 0 <= budget <= MAX_BUDGET:
        raise BinstoreError(f"budget is {budget}", f"Give a value from 0 to {MAX_BUDGET:,}.")
    session.require(dataset=dataset, scoring=scoring)
    datasets = session.records(
        """FROM scorings JOIN _store.dataset USING (dataset)
        WHERE scoring = $scoring AND coalesce(dataset = $dataset, true) ORDER BY dataset""",
        dataset=dataset,
        scoring=scoring,
    )
    done = [
        _compare_dataset(session, settings, budget)
        for settings in datasets
        if not KINDS[settings["kind"]].bins_are_taxa
    ]
    if n_searched_again := sum(each.searched_again for each in done):
        copy_to_scores(session, scoring)
        refresh_rankings(session)
    return Compared(sum(each.added for each in done), n_searched_again)


def _compare_dataset(session: Session, settings: Record, budget: float) -> Compared:
    wanted = session.script(__package__, "compare.sql", budget=budget, **settings).fetchall()
    if not wanted:
        return Compared(0, 0)
    pairs = [Pair(*ids) for *ids, _ in wanted]
    comparisons = store_comparisons(session, pairs, settings, budget)
    if any(comparison["divisor"] is None for comparison in comparisons):
        note(
            f"{settings['dataset']}: without contig lengths there is no dissimilarity and no score "
            "by bp. To add them, give the assembly to `binstore ingest --contigs`."
        )
    n_new = sum(is_new for *_, is_new in wanted)
    return Compared(n_new, len(pairs) - n_new)
