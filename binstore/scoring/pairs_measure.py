"""The scores of pairs of binnings. Long searches for a matching are shared among the cores."""

import time
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
lazy from joblib import Parallel, delayed

from binstore.metrics import clustering
from binstore.metrics.dissimilarity import Overlap, placed_copies, solve
from binstore.scoring.pairs_layout import Layout, overlap_of
from binstore.store import Record

# Worker processes take half a second to start, so easy searches are done here for a while first.
_SECONDS_ALONE = 1.0
_BUDGET_ALONE = 0.5
_MAX_WAITING = 1000


class Counted(NamedTuple):
    """A pair of binnings before its repeats are matched."""

    comparison: Record  # The columns of _store.comparison that are known so far.
    overlap: Overlap
    repeat_ids: list[int]
    has_lengths: bool


class Measured(NamedTuple):
    """What is stored about a pair: a row of _store.comparison, and rows of two other tables."""

    comparison: Record
    repeat_copies: list[tuple[int, int | None, int | None]]  # contig_id, bin_a and bin_b
    largest_parts: NDArray[np.int32]  # A row each for bin_a, bin_b, leads_a and leads_b.


def count_pair(key: Record, a: Layout, b: Layout, *, with_agreement: bool) -> Counted:
    """Count what two binnings share. The agreement is ARI and NMI, over contigs that both bin."""
    overlap, repeat_ids = overlap_of(a, b)
    unmeasured_a, unmeasured_b = a.unmeasured(), b.unmeasured()
    if with_agreement:
        key = key | _agreement(overlap, has_lengths=not (unmeasured_a & unmeasured_b).any())
    return Counted(key, overlap, repeat_ids, not (unmeasured_a | unmeasured_b).any())


def _agreement(overlap: Overlap, *, has_lengths: bool) -> Record:
    cells = overlap.cells.plus(
        (*cell, repeat.length_bp) for repeat in overlap.repeats for cell in repeat.cells()
    )
    scores = dict.fromkeys(["ari_seq", "nmi_seq", "ari_bp", "nmi_bp"])
    units = {"seq": cells.n_seq, "bp": cells.n_bp} if has_lengths else {"seq": cells.n_seq}
    for unit, sizes in units.items():
        table = cells.contingency(sizes)
        scores[f"ari_{unit}"] = clustering.adjusted_rand_index(clustering.count_pairs(table))
        scores[f"nmi_{unit}"] = clustering.normalized_mutual_information(table)
    return scores


def measure_all(
    pairs: Iterable[Counted], alpha: float, budget: float, n_cores: int
) -> Iterator[Measured]:
    """Measure the pairs in any order. The clock decides where one is solved, never its result."""
    waiting: list[Counted] = []
    seconds_left = _SECONDS_ALONE
    for pair in pairs:
        if n_cores == 1 or not pair.overlap.needs_search:
            yield _measure(pair, alpha, budget)
            continue
        if seconds_left > 0:
            start = time.thread_time()
            measured = _measure(pair, alpha, min(budget, _BUDGET_ALONE))
            seconds_left -= time.thread_time() - start
            if budget <= _BUDGET_ALONE or measured.comparison["proven"]:
                yield measured
                continue
        waiting.append(pair)
        if len(waiting) == _MAX_WAITING:
            yield from _measure_in_workers(waiting, alpha, budget, n_cores)
            waiting = []
    if waiting:
        yield from _measure_in_workers(waiting, alpha, budget, n_cores)


def _measure_in_workers(
    pairs: list[Counted], alpha: float, budget: float, n_cores: int
) -> Iterator[Measured]:
    workers = Parallel(min(n_cores, len(pairs)), return_as="generator_unordered")
    yield from workers(delayed(_measure)(pair, alpha, budget) for pair in pairs)


def _measure(pair: Counted, alpha: float, budget: float) -> Measured:
    score, matched, (cells, leads_a, leads_b) = solve(pair.overlap, alpha, budget)
    scores = vars(score) | {"divisor": pair.overlap.divisor}
    repeats = zip(pair.repeat_ids, pair.overlap.repeats, matched, strict=True)
    copies = [
        (contig_id, *bins)
        for contig_id, repeat, bin_pairs in repeats
        for bins in placed_copies(repeat, bin_pairs)
    ]
    parts = np.array([cells.bins_a, cells.bins_b, leads_a, leads_b], np.int32)
    known = scores if pair.has_lengths else dict.fromkeys(scores)
    return Measured(pair.comparison | known, copies, parts.compress(leads_a | leads_b, axis=1))
