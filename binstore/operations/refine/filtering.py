"""Running the MAD filter on every bin of the parents."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from binstore.errors import BinstoreError
from binstore.log import progress
from binstore.metrics.mad import Indices, Round, Rule, filter_group, in_order
from binstore.operations.refine.history import History
from binstore.operations.refine.parents import Parent
from binstore.store import Session

_KEYS = ("binning_id", "bin_id", "contig_id")
_HOW_TO_GIVE = {
    "coverage": "Ingest a depth table or a GFA graph with --contigs, or give --values.",
    "gc": "Ingest the assembly with --contigs, or give --values.",
    "degree": "Give a graph or the reads with --graph.",
}


class FilteredBins(NamedTuple):
    n_values: int
    outliers: dict[str, Indices]
    """The binning_id, bin_id and contig_id of the memberships that leave."""
    histories: dict[int, History]
    """By the key of the parent."""


def filter_bins(
    session: Session, parents: Sequence[Parent], variable: str, rule: Rule
) -> FilteredBins:
    ids = [parent.binning_id for parent in parents]
    query = session.script(__package__, "members.sql", parent_ids=ids, variable=variable)
    members = {name: np.asarray(column) for name, column in query.fetchnumpy().items()}
    _require_values(parents, set(np.unique(members["binning_id"]).tolist()), variable)
    bins = _bins_to_filter(members["binning_id"], members["bin_id"])
    names = _bin_names(session, ids) if bins else {}

    values, places = members["x"], np.arange(len(members["x"]))
    is_outlier = np.zeros(len(values), bool)
    rounds: dict[int, list[Round]] = {binning_id: [] for binning_id in ids}
    histories = {binning_id: History(rounds[binning_id], {}) for binning_id in ids}
    for number, (binning_id, bin_id, start, stop) in enumerate(bins):
        if number % 1000 == 0:
            progress(f"filtering bin {number + 1:,} of {len(bins):,}")
        own_rounds, history = rounds[binning_id], histories[binning_id]
        ordered, first_round = in_order(values[start:stop]), len(own_rounds)
        kept = filter_group(ordered, places[start:stop], rule, own_rounds)
        if kept.stop - kept.start < stop - start:
            is_outlier[start : start + kept.start] = is_outlier[start + kept.stop : stop] = True
        for place in range(first_round, len(own_rounds)):
            history.bin_of_round[place] = names[binning_id, bin_id]
        history.add_histogram(len(own_rounds) - 1, ordered, ordered[kept])
    return FilteredBins(len(values), {key: members[key][is_outlier] for key in _KEYS}, histories)


def _require_values(parents: Sequence[Parent], with_values: set[int], variable: str) -> None:
    for parent in parents:
        if parent.n_members and parent.binning_id not in with_values:
            usual = "Choose coverage, gc, length or degree, or give a table as --values."
            cause = f"no binned contig of {parent.place} has a {variable!r}"
            raise BinstoreError(cause, _HOW_TO_GIVE.get(variable, usual))


def _bins_to_filter(binning_ids: Indices, bin_ids: Indices) -> list[list[int]]:
    """Return the keys of each bin, and where its rows start and stop. One value needs no filter."""
    starts = np.flatnonzero(np.diff(binning_ids, prepend=-1) | np.diff(bin_ids, prepend=-1))
    stops = starts + np.diff(starts, append=len(bin_ids))
    bins = np.column_stack([binning_ids[starts], bin_ids[starts], starts, stops])
    return [*bins[stops - starts > 1].tolist()]


def _bin_names(session: Session, binning_ids: Sequence[int]) -> dict[tuple[int, int], str]:
    rows = session.rows(
        "SELECT binning_id, bin_id, bin FROM _store.bin WHERE binning_id IN (SELECT unnest($ids))",
        ids=binning_ids,
    )
    return {(binning_id, bin_id): name for binning_id, bin_id, name in rows}
