"""Ranking the runs of one dataset and scoring."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from binstore.metrics.arrays import NONE, Array, Columns, where
from binstore.metrics.catalog import RANK_SUM, RANKING_METRICS
from binstore.metrics.differences import GenomeParts, differences_of_means, differences_over_genomes
from binstore.metrics.kinds import GENOME, ranked_as
from binstore.metrics.resampling import resample_weights
from binstore.ranking import places
from binstore.ranking.by_genome import GenomeDraws
from binstore.ranking.groups import Groups, drawn_replicates, means_in_turn, require_keys
from binstore.ranking.places import Evidence, Placed, merit_of, parts_of
from binstore.ranking.results import Results, results_at_ranks
from binstore.ranking.selection import Board, Selection
from binstore.ranking.summaries import describe, means
from binstore.store import Record, Session


class Ranked(NamedTuple):
    """A leaderboard, best first. Its many means stay in arrays, which are quicker to store."""

    placed: Placed
    means: Columns

    def rows(self) -> list[Record]:
        """Return rows like those of the view."""
        known = self.means | {"proven": self.means["proven"] == 1}
        lists = (
            np.ma.masked_where(np.isnan(self.means[name]), known[name]).tolist() for name in known
        )
        values = zip(*lists, strict=True)
        return [
            row | dict(zip(self.means, own, strict=True))
            for row, own in zip(self.placed.rows, values, strict=True)
        ]


def rank_boards(
    session: Session, boards: Sequence[Board], selection: Selection
) -> Iterator[Ranked | None]:
    """Rank the selected runs, if any, of boards that differ only in their taxonomic rank."""
    found = results_at_ranks(
        session, boards, lambda row: selection.has_run(row) and selection.has_sample(row)
    )
    for board, results in zip(boards, found, strict=True):
        yield _rank(session, board, results, selection)


def _rank(session: Session, board: Board, results: Results, selection: Selection) -> Ranked | None:
    if not results.attempts:
        return None
    require_keys(results.attempts, selection.group_by)
    groups = Groups(results, selection.group_by)
    placed = place_groups(session, board, results, groups)
    details = describe(results, groups)
    for detail, others in zip(details, _other_ranks(board, results, groups), strict=True):
        detail |= others
    if selection.group_by:
        spreads = groups.spreads(_merit(board.metric, results).mean(axis=1))
        for detail, members, spread in zip(details, groups.members, spreads, strict=True):
            detail["replicates"] = [results.entries[n] for n in members]
            detail["replicate_sd"] = places.number(spread)
    names = board._asdict()
    for row, n in zip(placed.rows, placed.order, strict=True):
        row |= names | details[n]
    return Ranked(placed, where(means(results, groups), placed.order))


def place_groups(session: Session, board: Board, results: Results, groups: Groups) -> Placed:
    merit = _merit(board.metric, results)
    evidence = partial(_evidence, session, board, results, groups, merit)
    placed = places.place(board.metric, groups.names, groups.means(merit), evidence)
    tested = placed.order[: sum(row["resampled"] == "samples" for row in placed.rows)]
    if not len(tested):
        return placed
    # A gap costs a run its place, but says nothing about how two runs' results differ.
    finished = groups.means(results.finished[:, _counted_samples(board.metric, results)]) == 1
    on_shared_samples = differences_of_means(groups.means(merit)[tested], finished[tested])
    return placed._replace(differences=on_shared_samples)


def _counted_samples(metric: str, results: Results) -> Array:
    """Leave out a sample in which runs finished and none has a value."""
    values = np.array([results.values(part) for part in parts_of(metric)])
    has_value = ~np.isnan(values).all(axis=(0, 1))
    return np.asarray(has_value | ~results.finished.any(axis=0))


def _merit(metric: str, results: Results) -> Array:
    counted = _counted_samples(metric, results)
    if not counted.any():  # There is nothing to rank by, not even a worst value.
        return np.full((len(results.entries), 1), -np.inf)
    return merit_of(metric, lambda part: results.values(part)[:, counted])


def _other_ranks(board: Board, results: Results, groups: Groups) -> list[Record]:
    """Place the competitors by the field's other usual rankings."""
    kind = ranked_as(board.kind, board.metric)
    merits = {
        metric: groups.means(_merit(metric, results))
        for metric in (kind.default_metric, *kind.other_rankings)
    }
    ranks = {
        metric: places.ranks(merit).tolist()
        for metric, merit in merits.items()
        if metric != board.metric and np.isfinite(merit).any()
    }
    rank_sums = -merits.get(RANK_SUM.metric, np.full((len(groups.names), 1), np.nan)).mean(axis=1)
    return [
        {"other_ranks": {metric: each[n] for metric, each in ranks.items()}}
        | {"rank_sum": places.number(rank_sum)}
        for n, rank_sum in enumerate(rank_sums)
    ]


def _evidence(
    session: Session, board: Board, results: Results, groups: Groups, merit: Array, tested: Array
) -> Evidence | None:
    """Draw the samples, or the genomes of a single one, and then the replicates of each group."""
    counted = _counted_samples(board.metric, results)
    if counted.sum() > 1:
        found = places.evidence_of_means("samples", groups.means(merit)[tested])
    elif board.kind == GENOME.name and RANKING_METRICS[board.metric].needs == "truth":
        attempts = results.grid[:, counted][:, 0]
        run_ids = [None if n == NONE else results.attempts[n]["binning_id"] for n in attempts]
        found = _by_genome(session, board, run_ids, groups, tested, groups.means(merit)[tested, 0])
    else:
        return None
    return found and _with_replicates(found, groups, tested, merit.mean(axis=1))


def _by_genome(
    session: Session,
    board: Board,
    run_ids: list[int | None],
    groups: Groups,
    tested: Array,
    scores: Array,
) -> Evidence | None:
    members = [groups.members[n] for n in tested]
    draws = GenomeDraws(session, board.scoring, [run_ids[n] for n in np.concatenate(members)])
    if draws.n_genomes < 2:
        return None
    sizes = groups.sizes[tested]
    by_group = partial(means_in_turn, sizes=sizes)
    resampled = np.hstack(
        [
            by_group(merit_of(board.metric, partial(draws.scores, weights=weights)))
            for weights in resample_weights(draws.n_genomes)
        ]
    )
    influence, outcome, bin_id = draws.parts(parts_of(board.metric))
    parts = GenomeParts(by_group(influence), by_group(outcome), bin_id[np.cumsum(sizes) - sizes])
    return Evidence("genomes", resampled, differences_over_genomes(scores, resampled, parts))


def _with_replicates(found: Evidence, groups: Groups, tested: Array, scores: Array) -> Evidence:
    """Widen the evidence by the spread between replicates, so that a lucky seed is no win."""
    sizes = groups.sizes[tested]
    if sizes.max() == 1:
        return found
    deviations = [scores[groups.members[n]] - scores[groups.members[n]].mean() for n in tested]
    # Nothing tells how a single run would vary, so it is taken to vary as all others do.
    pooled, pooled_df = np.concatenate([own for own in deviations if len(own) > 1]), sum(sizes - 1)
    deviations = [own if len(own) > 1 else pooled for own in deviations]
    df = np.where(sizes > 1, sizes - 1, pooled_df)
    variances = np.array([own @ own for own in deviations]) / df / sizes
    moves = [drawn_replicates(own, sizes[n], seed=n + 1) for n, own in enumerate(deviations)]
    return found._replace(
        resampled=found.resampled + moves,
        differences=found.differences.with_replicates(variances, df),
    )
