"""Running the MAD filter on every bin of the parents."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from binstore.errors import BinstoreError, counted
from binstore.log import progress
from binstore.metrics.arrays import Columns, Indices, ranges, starts_group
from binstore.metrics.mad import Rule
from binstore.operations.refine.groups import Groups
from binstore.operations.refine.history import History
from binstore.operations.refine.parents import Parent
from binstore.operations.refine.rounds import filter_groups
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
    history: History
    """Its owners are the parents."""


def filter_bins(
    session: Session, parents: Sequence[Parent], variable: str, rule: Rule
) -> FilteredBins:
    ids = [parent.binning_id for parent in parents]
    query = session.script(__package__, "members.sql", parent_ids=ids, variable=variable)
    members = {name: np.asarray(column) for name, column in query.fetchnumpy().items()}
    _require_values(parents, set(np.unique(members["binning_id"]).tolist()), variable)
    bins = _bins_to_filter(members)
    progress(f"filtering {counted(len(bins.sizes), 'bin')}")
    kept, rounds = filter_groups(bins, rule)
    is_outlier = np.zeros(len(bins.values), bool)
    is_outlier[ranges(bins.starts, bins.sizes)] = True
    is_outlier[ranges(kept.starts, kept.sizes)] = False

    names = _bin_names(session, {key: members[key][bins.starts] for key in _KEYS[:2]})
    rounds = _numbered(rounds, members["owner"][bins.starts])
    last_rounds = np.bincount(rounds["bin_number"]).cumsum() - 1
    history = History.of(rounds, names, last_rounds, bins, kept)
    return FilteredBins(len(is_outlier), {key: members[key][is_outlier] for key in _KEYS}, history)


def _require_values(parents: Sequence[Parent], with_values: set[int], variable: str) -> None:
    for parent in parents:
        if parent.n_members and parent.binning_id not in with_values:
            usual = "Choose coverage, gc, length or degree, or give a table as --values."
            cause = f"no binned contig of {parent.place} has a {variable!r}"
            raise BinstoreError(cause, _HOW_TO_GIVE.get(variable, usual))


def _bins_to_filter(members: Columns) -> Groups:
    """Return the values of each bin that has several. One value needs no filter."""
    starts = np.flatnonzero(starts_group(members["owner"], members["bin_id"]))
    bins = Groups(members["x"], starts, np.diff(starts, append=len(members["x"])))
    return bins.take(bins.sizes > 1)


def _bin_names(session: Session, keys: Columns) -> list[str]:
    query = "SELECT bin FROM wanted JOIN _store.bin USING (binning_id, bin_id) ORDER BY place"
    with session.viewing(wanted=keys | {"place": np.arange(len(keys["bin_id"]))}):
        return [*session.arrays(query)["bin"]]


def _numbered(rounds: Columns, owner_of_bin: Indices) -> Columns:
    """Number the rounds from 0 for each owner."""
    bins, steps = rounds.pop("group"), rounds.pop("step")
    owners = owner_of_bin[bins]
    n_rounds = np.bincount(owners)
    numbers = ranges(np.zeros_like(n_rounds), n_rounds)
    parents = np.where(steps > 0, numbers - 1, np.nan)
    return rounds | {"owner": owners, "bin_number": bins, "round": numbers, "parent_round": parents}
