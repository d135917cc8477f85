"""Join the pieces that edge analysis leaves of each genome. This step is not in CLAME's paper.

Cutting out repeats parts the genomes that share them, but it also breaks each genome into pieces.
Pieces are taken for one genome if they are connected, by overlaps or mates, and if neither their
depth nor their composition tells them apart.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from binstore.metrics.arrays import Floats, Ids, Integers, starts_group
from binstore.operations.overlaps.arrays import connect, marks, slices
from binstore.operations.overlaps.bases import Bases, Tallies
from binstore.operations.overlaps.edges import distinct, edge_keys, ends_of
from binstore.operations.overlaps.graph import Graph

UNBINNED = -1
PIECE_READS = 30  # The fewest reads whose depth is worth comparing.
DEPTH_ERRORS = 3  # Depths that are more standard errors apart are those of two genomes.
DEPTH_DRIFT = 0.05  # How much the depth of long pieces still differs along a genome.
COMPOSITION_NOISE = 1.5  # The squared distance that a piece of one read's span may have.
COMPOSITION_DRIFT = 0.002  # The squared distance that long pieces of a genome may still have.
TOUCHING_PAIRS = 2  # One pair of mates between two pieces may be a chimera.
NEAREST_DEPTHS = 64  # With this many others a group is compared, which keeps the work linear.

Pairs = tuple[Integers, Integers]


class Joined(NamedTuple):
    bin_of_read: Ids
    bin_of_piece: Ids
    component_of_read: Ids  # Of the graph in which mates are connected too.


@dataclass(frozen=True)
class Groups:
    """What is known of each piece, or group of pieces. Everything here adds up."""

    n_reads: Floats
    n_fragments: Floats  # Two mates count once, since they are not drawn independently.
    depth_sums: Floats
    tetranucleotides: Tallies | None

    @property
    def depths(self) -> Floats:
        return np.maximum(self.depth_sums / self.n_reads, 1)

    def merged(self, labels: Ids) -> Groups:
        adding = marks(labels, np.arange(len(labels)), (int(labels.max()) + 1, len(labels)))
        words = None if self.tetranucleotides is None else adding @ self.tetranucleotides
        return Groups(
            adding @ self.n_reads, adding @ self.n_fragments, adding @ self.depth_sums, words
        )

    def depth_mismatch(self, some: Integers, others: Integers) -> Floats:
        """Return the squared difference in depth, as a share of what one genome allows."""
        # The number of fragments on a stretch of genome is Poisson.
        variance = 1 / self.n_fragments[some] + 1 / self.n_fragments[others] + DEPTH_DRIFT**2
        difference = np.log(self.depths[some] / self.depths[others])
        mismatch: Floats = difference**2 / variance / DEPTH_ERRORS**2
        return mismatch

    def composition_mismatch(self, some: Integers, others: Integers) -> Floats:
        """Return the squared distance in composition, as a share of what one genome allows."""
        distances = np.zeros(len(some))
        if (counts := self.tetranucleotides) is not None:
            # The roots of the frequencies make the noise the same for every word.
            roots = np.sqrt(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))
            for part in slices(len(some), 1024):
                distances[part] = np.square(roots[some[part]] - roots[others[part]]).sum(axis=1)
        spans = self.n_reads / self.depths  # In units of about a read's length.
        allowed = COMPOSITION_NOISE * (1 / spans[some] + 1 / spans[others]) + COMPOSITION_DRIFT
        mismatch: Floats = distances / allowed
        return mismatch


def join_pieces(
    graph: Graph, pieces: Ids, depths: Floats, mates: Ids, bases: Bases | None, min_size: int
) -> Joined:
    """Join pieces into bins of at least min_size reads, which have the two mates of each pair.

    pieces and depths have a value for each read, and mates a row for each pair.
    """
    # A part is a piece, or a connected group of the reads that are in none.
    n_pieces, strays = int(pieces.max()) + 1, np.flatnonzero(pieces == UNBINNED)
    parts = pieces.copy()
    parts[strays] = n_pieces + graph.subgraphs(strays)
    sizes = np.bincount(parts)
    links, touching = _links(graph, parts, mates)
    words = bases.tetranucleotides(parts, n_pieces, graph.edges.work) if bases else None
    groups = _describe(parts, n_pieces, depths, mates, words)

    # Neighbours go first, so that pieces are as long as can be when distant ones are compared.
    neighbours = np.compress(np.maximum(*touching) < n_pieces, touching, axis=1)
    components = connect(len(sizes), *links)
    labels = np.arange(n_pieces, dtype=np.int32)
    labels = _grow(groups, labels, lambda labels, _: (labels[neighbours[0]], labels[neighbours[1]]))
    labels = _grow(
        groups, labels, lambda labels, now: _connected(components[:n_pieces], labels, now.depths)
    )

    bins = np.full(len(sizes), UNBINNED, np.int32)
    bins[:n_pieces] = np.where(groups.merged(labels).n_reads[labels] >= min_size, labels, UNBINNED)
    bins = np.where((bins == UNBINNED) & (sizes < min_size), _only_bin_linked(bins, links), bins)
    bin_of_read = _reunite(bins[parts], mates, depths)
    # The reads of a repeat follow their mates, and may leave too few behind.
    is_small = np.bincount(bin_of_read + 1)[bin_of_read + 1] < min_size
    return Joined(np.where(is_small, UNBINNED, bin_of_read), bins[:n_pieces], components[parts])


def _describe(
    parts: Ids, n_pieces: int, depths: Floats, mates: Ids, words: Tallies | None
) -> Groups:
    n_reads = np.bincount(parts)[:n_pieces].astype(float)
    n_paired = np.bincount(parts[mates].ravel(), minlength=n_pieces)[:n_pieces]
    depth_sums = np.bincount(parts, depths)[:n_pieces].astype(float)
    return Groups(n_reads, n_reads - n_paired / 2, depth_sums, words)


def _links(graph: Graph, parts: Ids, mates: Ids) -> tuple[Pairs, Pairs]:
    """Return the parts that an overlap or a pair links, and those of them that surely touch."""
    overlaps = edge_keys(*graph.contacts(parts))
    by_mates, n_pairs = np.unique(edge_keys(*parts[mates].T), return_counts=True)
    touching = np.append(overlaps, by_mates[n_pairs >= TOUCHING_PAIRS])
    return ends_of(np.append(overlaps, by_mates)), ends_of(touching)


def _grow(pieces: Groups, labels: Ids, candidates: Callable[[Ids, Groups], Pairs]) -> Ids:
    """Let each group join the most alike of its larger candidates, until none is alike.

    A group chooses only one, so a small piece that resembles two genomes cannot bridge them.
    """
    while True:
        groups = pieces.merged(labels)
        some, others = ends_of(distinct([edge_keys(*candidates(labels, groups))]))
        depth = groups.depth_mismatch(some, others)
        some, others, depth = some[depth <= 1], others[depth <= 1], depth[depth <= 1]
        composition = groups.composition_mismatch(some, others)
        alike = np.flatnonzero(composition <= 1)
        if not len(alike):
            return labels
        smaller = np.where(groups.n_reads[some] < groups.n_reads[others], some, others)
        alike = alike[np.lexsort(((depth + composition)[alike], smaller[alike]))]
        best = alike[starts_group(smaller[alike])]
        labels = connect(len(groups.n_reads), some[best], others[best])[labels]


def _connected(components: Ids, labels: Ids, depths: Floats) -> Pairs:
    """Pair each group with those of the nearest depths in its connected component."""
    component = np.empty(len(depths), np.int32)
    component[labels] = components
    order = np.lexsort((depths, component))
    steps = range(1, NEAREST_DEPTHS + 1)
    some = np.concatenate([order[:-step] for step in steps])
    others = np.concatenate([order[step:] for step in steps])
    together = component[some] == component[others]
    return some[together], others[together]


def _only_bin_linked(bins: Ids, links: Pairs) -> Ids:
    """Return for each part the bin that it is linked to, or UNBINNED if there is not just one."""
    parts, linked = np.append(*links), bins[np.append(*links[::-1])]
    parts, linked = parts[linked != UNBINNED], linked[linked != UNBINNED]
    lowest, highest = np.full_like(bins, len(bins)), np.full_like(bins, UNBINNED)
    np.minimum.at(lowest, parts, linked)
    np.maximum.at(highest, parts, linked)
    return np.where(lowest == highest, highest, UNBINNED)


def _reunite(bins: Ids, mates: Ids, depths: Floats) -> Ids:
    """Give both mates the bin of the shallower binned one: the deeper may be in a repeat."""
    deciding = np.where(bins[mates] == UNBINNED, np.inf, depths[mates]).argmin(axis=1)
    reunited = bins.copy()
    reunited[mates] = np.take_along_axis(bins[mates], deciding[:, None], axis=1)
    return reunited
