"""Binnings as arrays over the contigs of their sample, where a pair is counted in microseconds."""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from math import fsum
from typing import NamedTuple

import numpy as np

from binstore.metrics.arrays import NONE, Counts, Flags, Floats, Ids
from binstore.metrics.cells import Cells
from binstore.metrics.dissimilarity import Overlap
from binstore.metrics.repeats import Repeat
from binstore.store import Record, Session

MAX_ENTRIES = 8_000_000
"""Contigs times binnings that are read at once. A single pair may exceed it."""


class Contigs(NamedTuple):
    """The contigs of a sample, shortest first, so that sums do not depend on the order of input."""

    ids: Counts
    lengths: Counts  # An unknown length counts as 1 bp, which still tells where two runs differ.
    weights: Floats
    unmeasured: Counts  # Positions of the contigs whose length is unknown.


class Layout(NamedTuple):
    """Where one binning puts the contigs of its sample, by their position in ``contigs``."""

    contigs: Contigs
    bin_of: Ids  # Negative for an unbinned contig.
    repeated: dict[int, tuple[int, ...]]  # The bin of each copy, for contigs with several.

    def bins(self, position: int) -> tuple[int, ...]:
        return self.repeated.get(position) or (int(self.bin_of[position]),)

    def unmeasured(self) -> Flags:
        """Tell, for each contig of unknown length, whether it is binned."""
        return np.not_equal(self.bin_of[self.contigs.unmeasured], NONE)


def overlap_of(a: Layout, b: Layout) -> tuple[Overlap, list[int]]:
    """Return what two binnings of a sample share, and the key of each of its repeats."""
    ids, lengths, weights, _ = a.contigs
    in_a, in_b = a.bin_of != NONE, b.bin_of != NONE
    in_both = in_a & in_b

    def weigh(chosen: Flags, *sides: Layout) -> float:
        further_copies = fsum(
            (len(bins) - 1) * weights[position]
            for side in sides
            for position, bins in side.repeated.items()
            if chosen[position]
        )
        return len(sides) * float(weights.compress(chosen).sum()) + further_copies

    totals = weigh(in_a & ~in_b, a), weigh(in_b & ~in_a, b), weigh(in_both, a, b)
    repeated = [position for position in a.repeated | b.repeated if in_both[position]]
    repeats = [Repeat(int(lengths[at]), a.bins(at), b.bins(at)) for at in repeated]
    in_both[repeated] = False
    single = np.flatnonzero(in_both)
    cells = Cells.summed(a.bin_of[single], b.bin_of[single], lengths[single])
    return Overlap(cells, repeats, *totals), ids[repeated].tolist()


def laid_out(
    session: Session, pairs: Sequence[tuple[int, int, int]], settings: Record
) -> Iterator[tuple[Layout, Layout]]:
    """Yield the two binnings of each (run_id, reference_id, sample_id), reading many at once."""
    n_contigs = dict(session.rows("SELECT sample_id, count(*) FROM _store.contig GROUP BY ALL"))
    for batch, sample_of in _batches(pairs, n_contigs):
        layouts = _read_layouts(session, sample_of, settings)
        yield from ((layouts[run_id], layouts[reference_id]) for run_id, reference_id in batch)


def _batches(
    pairs: Sequence[tuple[int, int, int]], n_contigs: Mapping[int, int]
) -> Iterator[tuple[list[tuple[int, int]], dict[int, int]]]:
    """Cut the pairs into stretches that fit in memory, each with the sample of its binnings."""
    batch: list[tuple[int, int]] = []
    sample_of: dict[int, int] = {}
    n_entries = 0
    for run_id, reference_id, sample_id in pairs:
        new = {run_id, reference_id}.difference(sample_of)
        if new and n_entries > MAX_ENTRIES:
            yield batch, sample_of
            batch, sample_of, n_entries, new = [], {}, 0, {run_id, reference_id}
        batch.append((run_id, reference_id))
        sample_of |= dict.fromkeys(new, sample_id)
        n_entries += len(new) * n_contigs.get(sample_id, 0)
    if batch:
        yield batch, sample_of


def _read_layouts(
    session: Session, sample_of: Mapping[int, int], settings: Record
) -> dict[int, Layout]:
    contigs = _read_contigs(session, sorted({*sample_of.values()}), settings)
    last_id = session.value("SELECT coalesce(max(contig_id), 0) FROM _store.contig")
    position_of = np.full(last_id + 1, NONE, np.int32)
    for own in contigs.values():
        position_of[own.ids] = np.arange(len(own.ids))

    # All binnings lie end to end in one array, which a single assignment fills.
    sizes = [len(contigs[sample_id].ids) for sample_id in sample_of.values()]
    ends = np.cumsum(sizes)
    start_of = np.zeros(max(sample_of) + 1, np.int64)
    start_of[[*sample_of]] = ends - sizes
    bin_of = np.full(ends[-1], NONE, np.int32)
    binning_ids = json.dumps([*sample_of])
    members = session.arrays(
        """SELECT binning_id, contig_id, bin_id FROM _store.membership
        WHERE binning_id IN (SELECT unnest($binning_ids::JSON::INTEGER[]))""",
        binning_ids=binning_ids,
    )
    positions = position_of[members["contig_id"]]
    kept = positions != NONE
    bin_of[(start_of[members["binning_id"]] + positions)[kept]] = members["bin_id"][kept]

    layouts = {
        binning_id: Layout(contigs[sample_id], own, {})
        for (binning_id, sample_id), own in zip(
            sample_of.items(), np.split(bin_of, ends[:-1]), strict=True
        )
    }
    repeats = session.script(__package__, "pairs_repeats.sql", binning_ids=binning_ids)
    for binning_id, contig_id, bins in repeats.fetchall():
        if (position := int(position_of[contig_id])) != NONE:
            layouts[binning_id].repeated[position] = tuple(bins)
    return layouts


def _read_contigs(session: Session, sample_ids: list[int], settings: Record) -> dict[int, Contigs]:
    """Return the contigs that the scoring keeps, for each of the samples, which are sorted."""
    found = session.arrays(
        """SELECT sample_id, contig_id, coalesce(length, 1) AS bp, length IS NULL AS unmeasured
        FROM _store.contig
        WHERE sample_id IN (SELECT unnest($sample_ids::JSON::INTEGER[]))
            AND (length >= $min_length OR length IS NULL)
        ORDER BY sample_id, bp""",
        sample_ids=json.dumps(sample_ids),
        **settings,
    )
    weights = found["bp"] ** float(settings["alpha"])
    starts = np.searchsorted(found["sample_id"], sample_ids).tolist()
    return {
        sample_id: Contigs(
            found["contig_id"][start:end],
            found["bp"][start:end],
            weights[start:end],
            np.flatnonzero(found["unmeasured"][start:end]),
        )
        for sample_id, (start, end) in zip(sample_ids, pairwise([*starts, None]), strict=True)
    }
