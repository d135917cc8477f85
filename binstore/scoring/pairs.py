"""Comparing pairs of binnings, a run with its truth or with another run, and storing the result."""

from collections.abc import Sequence
from shlex import quote
from typing import NamedTuple

from binstore.errors import counted
from binstore.log import note, progress
from binstore.metrics.kinds import KINDS
from binstore.metrics.matching import DEFAULT_BUDGET
from binstore.store import Record, Session
lazy from binstore.scoring.pairs_layout import laid_out
lazy from binstore.scoring.pairs_measure import count_pair, measure_all
lazy from binstore.scoring.pairs_storing import store_all

SCORE_COLUMNS = (
    *("dissimilarity", "splits", "joins", "extra", "missing"),
    *("surplus", "dissimilarity_lower", "proven"),
)
"""The columns that _store.score takes from _store.comparison."""


class Pair(NamedTuple):
    """A run, and the truth or other run of its sample that it is compared with."""

    run_id: int
    reference_id: int
    sample_id: int


def score_dissimilarities(session: Session, settings: Record) -> None:
    """Add the dissimilarity from the truth to the stored scores that lack it.

    A comparison that outlived an upgrade is kept, since it may have had a larger budget.
    """
    pairs = session.rows(
        """SELECT binning_id, truth_id, sample_id
        FROM (FROM _store.score WHERE scoring = $scoring)
        JOIN _store.named_binning USING (binning_id)
        ANTI JOIN (FROM _store.comparison WHERE scoring = $scoring)
            ON binning_a = binning_id AND binning_b = truth_id
        WHERE dataset = $dataset AND truth_id IS NOT NULL
        ORDER BY sample_id, binning_id""",
        **settings,
    )
    if pairs:
        store_comparisons(session, [*map(Pair._make, pairs)], settings, DEFAULT_BUDGET)
    copy_to_scores(session, settings["scoring"])


def compare_outdated(session: Session) -> None:
    """Make the comparisons of another release again, so that a corrected formula reaches them.

    Those with a raised budget are kept, or reading an old file could take hours.
    """
    if not session.value("SELECT bool_or(is_outdated) FROM _store.comparison"):
        return
    outdated = session.records(
        """SELECT settings, kind, budget,
            list([binning_a, binning_b, sample_id] ORDER BY sample_id, binning_a, binning_b) AS ids
        FROM (FROM _store.comparison WHERE is_outdated AND budget <= $default)
        JOIN _store.named_binning ON binning_id = binning_a
        JOIN scorings AS settings USING (dataset, scoring)
        GROUP BY ALL""",
        default=DEFAULT_BUDGET,
    )
    for group in outdated:
        settings = group["settings"] | {"kind": group["kind"]}
        store_comparisons(session, [*map(Pair._make, group["ids"])], settings, group["budget"])


def copy_to_scores(session: Session, scoring: str) -> None:
    """Pass comparisons with a truth on to the scores that have none, or an unproven one."""
    session.run(
        f"""UPDATE _store.score SET {", ".join(f"{name} = new.{name}" for name in SCORE_COLUMNS)}
        FROM _store.comparison AS new JOIN _store.binning AS truth ON truth.binning_id = binning_b
        WHERE role = 'truth' AND score.proven IS NOT true AND score.binning_id = binning_a
            AND score.scoring = $scoring AND new.scoring = $scoring""",
        scoring=scoring,
    )


def store_comparisons(
    session: Session,
    pairs: Sequence[Pair],
    settings: Record,
    budget: float,
) -> list[Record]:
    """Store and return a comparison of each pair, in place of an earlier one.

    ``settings`` is a row of ``scorings`` with the dataset's kind.
    """
    with_agreement = not KINDS[settings["kind"]].counts_copies
    shared = {"scoring": settings["scoring"], "budget": budget}
    keys = (shared | {"binning_a": pair.run_id, "binning_b": pair.reference_id} for pair in pairs)
    counts = (
        count_pair(key, *layouts, with_agreement=with_agreement)
        for key, layouts in zip(keys, laid_out(session, pairs, settings), strict=True)
    )
    n_cores = session.value("SELECT current_setting('threads')")
    measured = measure_all(counts, settings["alpha"], budget, n_cores)
    comparisons = []
    progress(f"comparing {settings['dataset']}: {counted(len(pairs), 'pair')}")
    for comparison in store_all(session, settings["scoring"], measured):
        comparisons.append(comparison)
        progress(f"comparing {settings['dataset']}: {len(comparisons):,} of {len(pairs):,} pairs")
    _note_unproven(comparisons, settings, budget)
    return comparisons


def _note_unproven(comparisons: list[Record], settings: Record, budget: float) -> None:
    if gaps := [
        c["dissimilarity"] - c["dissimilarity_lower"] for c in comparisons if c["proven"] is False
    ]:
        scoring = (
            "" if settings["scoring"] == "default" else f" --scoring {quote(settings['scoring'])}"
        )
        note(
            f"{settings['dataset']}: the dissimilarity of {counted(len(gaps), 'pair')} is unproven "
            f"and may be up to {max(gaps):.2g} too high. "
            f"To search for longer: binstore compare --budget {10 * max(budget, 1):g}{scoring}"
        )
