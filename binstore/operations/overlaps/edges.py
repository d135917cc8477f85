"""The edges of a graph, kept on disk so that their number does not count towards memory."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from binstore.metrics.arrays import Counts, Flags, Ids, Integers, ranges, starts_group
from binstore.operations.overlaps.workspace import Workspace

RUN_KEYS = 1 << 21  # As many as a thread sorts at once.
BLOCK_KEYS = 1 << 20
SAMPLE_STEP = 1 << 10
STEPS_PER_RUN = 8  # A block takes about this many steps from each run, or it would only seek.


def edge_keys(some: Integers, others: Integers) -> Counts:
    """Pack each pair of different nodes into one number, the same in both directions."""
    keys: Counts = np.minimum(some, others).astype(np.int64)
    keys <<= 32
    keys |= np.maximum(some, others)
    apart: Flags = some != others
    return keys[apart]


def ends_of(keys: Counts) -> tuple[Ids, Ids]:
    """Unpack keys into their lower and their higher nodes."""
    return (keys >> 32).astype(np.int32), keys.astype(np.int32)


def distinct(batches: Iterable[Counts]) -> Counts:
    """Return the keys of all batches in order, each once."""
    keys = np.concatenate([np.empty(0, np.int64), *batches])
    keys.sort()
    return keys.compress(starts_group(keys))


class Run(NamedTuple):
    """A file of sorted keys, and a regular sample of them."""

    file: Path
    sample: Counts


def write_runs(batches: Iterable[Counts], work: Workspace) -> list[Run]:
    """Spill keys, which may repeat, to disk."""
    runs, rest = [], iter(batches)
    while len(keys := distinct(_next_run(rest))):
        runs.append(Run(work.new_file(), keys[::SAMPLE_STEP].copy()))
        keys.tofile(runs[-1].file)
        del keys
    return runs


def _next_run(batches: Iterator[Counts]) -> Iterator[Counts]:
    n_keys = 0
    while n_keys < RUN_KEYS and (keys := next(batches, None)) is not None:
        n_keys += len(keys)
        yield keys


class Block(NamedTuple):
    """The edges from some nodes to later ones."""

    nodes: Ids
    counts: Ids  # Of each node's edges in this block.
    file: Path  # The later nodes, node after node.
    outermost: Ids  # Two rows: the nearest and the farthest of each node's later nodes.

    def later_nodes(self) -> Ids:
        return np.fromfile(self.file, np.int32)


@dataclass(frozen=True)
class Edges:
    """Undirected edges, each stored once."""

    blocks: Sequence[Block]
    work: Workspace

    @classmethod
    def merge(
        cls, runs: Sequence[Run], work: Workspace, is_implied: Callable[[Ids, Ids], Flags]
    ) -> Edges:
        """Merge runs into blocks of about equal size, without the edges that are implied."""
        sample = np.sort(np.concatenate([np.empty(0, np.int64), *(run.sample for run in runs)]))
        steps = max(BLOCK_KEYS // SAMPLE_STEP, STEPS_PER_RUN * len(runs))
        bounds = np.append(sample[::steps], np.iinfo(np.int64).max)
        cuts = [np.memmap(run.file, np.int64, "r").searchsorted(bounds).tolist() for run in runs]

        def write_block(n: int) -> Block:
            keys = distinct(
                np.fromfile(run.file, np.int64, cut[n + 1] - cut[n], offset=8 * cut[n])
                for run, cut in zip(runs, cuts, strict=True)
            )
            some, others = ends_of(keys)
            if (implied := is_implied(some, others)).any():
                some, others = some[~implied], others[~implied]
            firsts = np.flatnonzero(starts_group(some))
            counts = np.diff(firsts, append=len(some)).astype(np.int32)
            others.tofile(file := work.new_file())
            return Block(
                some[firsts], counts, file, others[np.stack([firsts, firsts + counts - 1])]
            )

        blocks = [*work.pool.map(write_block, range(len(bounds) - 1))]
        for run in runs:
            run.file.unlink()
        return cls([block for block in blocks if len(block.nodes)], work)

    def neighbour_sums(self, values: Counts) -> Counts:
        """Return for each node the sum of its neighbours' values."""

        def over_later(block: Block) -> Counts:
            firsts = block.counts.cumsum() - block.counts
            return np.add.reduceat(values.take(block.later_nodes()), firsts)

        sums = np.zeros(len(values), np.int64)
        for block, own in zip(self.blocks, self.work.ahead(over_later, self.blocks), strict=True):
            sums[block.nodes] += own
            np.add.at(sums, block.later_nodes(), values[block.nodes].repeat(block.counts))
        return sums

    def skeleton(self, labels: Ids) -> Iterator[tuple[Ids, Ids]]:
        """Yield the labels at the ends of up to two edges a node. Negative labels have no edges."""
        for block in self.blocks:
            some = labels.take(block.nodes)
            present = np.flatnonzero(some >= 0)
            for others in labels.take(block.outermost.take(present, axis=1)):
                yield some.take(present[others >= 0]), others[others >= 0]

    def contacts(self, labels: Ids) -> tuple[Ids, Ids]:
        """Return each pair of different labels that an edge joins. Negative ones have no edges."""

        def in_block(block: Block) -> Counts:
            some, counts, later = labels.take(block.nodes), block.counts, block.later_nodes()
            present = some >= 0
            if present.mean() < 0.5:  # Picking out rows pays only if most are left out.
                later = later.take(ranges((counts.cumsum() - counts)[present], counts[present]))
                some, counts = some[present], counts[present]
            some, others = some.repeat(counts), labels.take(later)
            apart = np.flatnonzero((some != others) & ((some | others) >= 0))
            return distinct([edge_keys(some.take(apart), others.take(apart))])

        return ends_of(distinct(self.work.pool.map(in_block, self.blocks)))
