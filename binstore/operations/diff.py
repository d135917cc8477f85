"""Whether one run is better than another, and where."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from binstore.errors import BinstoreError
from binstore.metrics.catalog import METRICS, RANK_SUM
from binstore.metrics.kinds import ranked_as
from binstore.ranking.board import place_groups
from binstore.ranking.groups import Groups
from binstore.ranking.leaderboard import selected_boards
from binstore.ranking.pair_tests import pair_tests
from binstore.ranking.places import number, sign_of
from binstore.ranking.results import Results, load_attempts, load_results
from binstore.ranking.selection import Board, Selection, first_shown
from binstore.store import Record, Session

_ByPair = Mapping[tuple[str, ...], list[Record]]
_pair_key = itemgetter("dataset", "scoring", "old_entry", "new_entry")
_DETAILS = {
    "recovery_bp": "diff_genomes",
    "dissimilarity": "diff_plasmids",
    "high_quality_mags": "diff_mags",
}
"""The macro that breaks down a difference in each default metric."""

_PAIR = "old_entry new_entry"
PARTS = {
    "metrics": f"""dataset scoring taxon_rank {_PAIR} metric old new difference difference_low
        difference_high p verdict resampled n_differing n_samples""".split(),
    "samples": f"dataset scoring taxon_rank {_PAIR} sample metric old new difference".split(),
    "genomes": f"dataset scoring {_PAIR} sample genome change old new contribution reason".split(),
}
"""The tables of a diff, with their columns."""


class Comparison(NamedTuple):
    """A new run against an old one, in one dataset."""

    board: Board
    old_entry: str
    new_entry: str
    metrics: list[Record]
    """The metric that is ranked by, and then the headline ones."""
    samples: list[Record]
    genomes: list[Record]
    """The genomes, plasmids or MAGs that were gained or lost."""
    genomes_metric: str
    """The metric that their contributions add up to."""
    n_left_out: int
    """The samples that not both runs finished."""
    criteria: Record | None
    """The row of mag_criteria, if the metric rests on estimates."""


class Diff(NamedTuple):
    comparisons: list[Comparison]
    lacking: list[Record]
    """The samples for which only the old run has a result."""

    def rows(self, part: str) -> list[Record]:
        """Return the metrics, samples or genomes of all comparisons."""
        return [row for comparison in self.comparisons for row in getattr(comparison, part)]

    def worse_than(self, margin: float) -> list[Record]:
        """Return the rows of the ranking metric in which the new run is not within a margin."""
        if not margin >= 0:
            raise BinstoreError(f"the margin is {margin}", "Give 0 or more, such as 0.01.")
        ranked = [comparison.metrics[0] for comparison in self.comparisons]
        return [
            row
            for row in ranked
            if row["difference"] is None
            or round(sign_of(row["metric"]) * row["difference"], 12) < -margin
        ]


def diff(session: Session, old: str, new: str, selection: Selection) -> Diff:
    """Compare two runs on every selected leaderboard that has both."""
    selection = selection._replace(runs=(old, new)).checked(session)
    if selection.rank_by == RANK_SUM.metric:
        raise BinstoreError("a rank sum depends on all runs, not on two", "Choose another metric.")
    pairs = session.records(
        """SELECT DISTINCT dataset, scoring, default_metric, old_entry, new_entry
        FROM _store.diff_pair($old, $new, $samples::VARCHAR[]) ORDER BY ALL""",
        old=old,
        new=new,
        samples=[*selection.samples],
    )
    boards = selected_boards(session, selection)
    shared = [b for b in boards if not b.taxon_rank or _has_shared_sample(session, b, selection)]
    changes = cache(partial(_changes, session, selection))
    comparisons = [
        _compare(session, board, pair, selection, changes)
        for board in _one_rank_each(shared)
        for pair in pairs
        if (pair["dataset"], pair["scoring"]) == (board.dataset, board.scoring)
    ]
    if not comparisons:
        cause = f"no leaderboard has both {old!r} and {new!r} as two runs of one sample"
        raise BinstoreError(cause, "Ingest both into one dataset, with a truth or quality reports.")
    lacking = [
        row
        for board in _one_rank_each(boards)
        for row in _lacking(session, board, pairs, selection)
    ]
    return Diff(comparisons, lacking)


def _has_shared_sample(session: Session, board: Board, selection: Selection) -> bool:
    """A truth may stop above a rank that those of other samples reach."""
    attempts = load_attempts(session, board, selection.has_sample)
    samples = [attempt["sample"] for attempt in attempts if selection.has_run(attempt)]
    return len({*samples}) < len(samples)


def _one_rank_each(boards: Sequence[Board]) -> list[Board]:
    ranks: dict[tuple[str, str], list[str | None]] = {}
    for board in boards:
        ranks.setdefault((board.dataset, board.scoring), []).append(board.taxon_rank)
    return [b for b in boards if b.taxon_rank == first_shown(ranks[b.dataset, b.scoring])]


def _compare(
    session: Session,
    board: Board,
    pair: Record,
    selection: Selection,
    changes: Callable[..., _ByPair],
) -> Comparison:
    entries = pair["old_entry"], pair["new_entry"]
    tried = load_results(
        session, board, lambda row: row["entry"] in entries and selection.has_sample(row)
    )
    results = tried.on(tried.finished)
    metrics = [_difference(session, board, results, *entries)]
    for metric in ranked_as(board.kind, board.metric).headline.values():
        # Only in the ranking metric does an undefined value count as the worst.
        is_defined = ~np.isnan(results.values(metric))
        if metric != board.metric and METRICS[metric].better and is_defined.all(axis=0).any():
            beside = board._replace(metric=metric)
            metrics.append(_difference(session, beside, results.on(is_defined), *entries))
    samples = changes("diff_samples", board.metric)[_pair_key(pair)]
    samples = [row for row in samples if row["taxon_rank"] == board.taxon_rank]
    macro = _DETAILS.get(pair["default_metric"])
    genomes = changes(macro)[_pair_key(pair)] if macro else []
    n_left_out = len(tried.samples) - len(results.samples)
    return Comparison(
        board,
        *entries,
        metrics,
        samples,
        genomes,
        pair["default_metric"],
        n_left_out,
        _criteria(session, board),
    )


def _changes(
    session: Session, selection: Selection, macro: str, metric: str | None = None
) -> _ByPair:
    """Call a macro once for all pairs of entries, since a filter would spare it little work."""
    old, new = selection.runs
    ranked = ", rank_by := $metric" if metric else ""
    by_pair = defaultdict(list)
    for row in session.stream(
        f"""FROM {macro}($old, $new, samples := $samples::VARCHAR[] {ranked})
        WHERE (len($datasets) = 0 OR list_contains($datasets, dataset))
            AND coalesce(scoring = $scoring, true)""",
        datasets=[*selection.datasets],
        scoring=selection.scoring,
        old=old,
        new=new,
        samples=[*selection.samples],
        metric=metric,
    ):
        by_pair[_pair_key(row)].append(row)
    return by_pair


def _criteria(session: Session, board: Board) -> Record | None:
    if METRICS[board.metric].needs != "estimates":
        return None
    query = "FROM mag_criteria WHERE dataset = $dataset AND scoring = $scoring"
    return next(iter(session.records(query, dataset=board.dataset, scoring=board.scoring)), None)


def _difference(session: Session, board: Board, results: Results, old: str, new: str) -> Record:
    placed = place_groups(session, board, results, Groups(results, ()))
    scores = {row["entry"]: row["score"] for row in placed.rows}
    test = {name: column[0] for name, column in pair_tests(placed).items()}
    before, after = scores.get(old), scores.get(new)
    difference = None if before is None or after is None else after - before
    margin = number(test["margin"]) if test else None
    if difference is None or not test:
        verdict = "untested"
    elif test["is_significant"]:
        verdict = "better" if sign_of(board.metric) * difference > 0 else "worse"
    else:
        verdict = "undecided" if test["n_differing"] else "same"
    ends = [
        None if difference is None or margin is None else difference + side * margin
        for side in (-1, 1)
    ]
    return {
        **{name: getattr(board, name) for name in ("dataset", "scoring", "taxon_rank")},
        **{"old_entry": old, "new_entry": new, "metric": board.metric},
        **{"old": before, "new": after, "difference": difference},
        "difference_low": ends[0],
        "difference_high": ends[1],
        "p": float(test["p"]) if test else None,
        "verdict": verdict,
        "resampled": placed.rows[0]["resampled"],
        "n_differing": int(test["n_differing"]) if test else None,
        "n_samples": len(results.samples),
    }


def _lacking(
    session: Session, board: Board, pairs: Sequence[Record], selection: Selection
) -> list[Record]:
    """Find the old run's samples that the new one lacks, also where it lacks the whole dataset."""
    partners = {p["old_entry"]: p["new_entry"] for p in pairs if p["dataset"] == board.dataset}
    old, new = selection.runs
    finished = [
        attempt
        for attempt in load_attempts(session, board, selection.has_sample)
        if attempt["status"] in ("ok", "empty")
    ]
    present = {(attempt["sample"], attempt["entry"]) for attempt in finished}
    return [
        {"dataset": board.dataset, "sample": attempt["sample"], "old_entry": attempt["entry"]}
        for attempt in finished
        if old in (attempt["run"], attempt["entry"])
        # A new run that is named with its assembly is not asked for on the others.
        and (attempt["entry"] in partners or new not in partners.values())
        and (attempt["sample"], partners.get(attempt["entry"])) not in present
    ]
