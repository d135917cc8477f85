"""Find which reads hold the words that reads begin or end with.

A word is a run of bases of a fixed length. It is compared as a few 64-bit limbs of 2 bits a base. A
hash only chooses what to compare, so a collision costs time and never makes a match.
"""

from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from binstore.operations.overlaps.arrays import (
    Flags,
    Ids,
    Integers,
    changes,
    ranges,
    slices,
    slices_by_weight,
)
from binstore.operations.overlaps.bases import REVERSE_COMPLEMENT, SCRAMBLER, Bases, Bytes

Limbs = NDArray[np.uint64]

LIMB_BP = 32
CHUNK_LIMBS = 3 << 17  # Keeps a chunk's arrays in the processor's cache.
ROW, START = 0, 1  # A word's row of limbs, and where its owners start.
HAS_NEXT = np.int32(-(1 << 31))  # Set in a word's row if the next word is in the same chain.
PHASES = np.arange(4)[:, None]  # Where in its byte a word may start.


class Hits(NamedTuple):
    """Pairs of a read and a word's number."""

    reads: Ids
    words: Ids


def n_limbs(word_bp: int) -> int:
    return -(-word_bp // LIMB_BP)


class EndWords:
    """A chained hash table of the words that reads begin or end with, on both strands.

    The reads that begin or end with a word are its owners. Words whose hashes collide
    may be listed more than once, each time with some of their owners.
    """

    def __init__(self, bases: Bases, word_bp: int, pool: Executor) -> None:
        self._bases, self._word_bp = bases, word_bp
        self._chunk_words = CHUNK_LIMBS // n_limbs(word_bp)
        reads, self._limbs = self._read_ends(pool)
        rows, hashes = self._sort_by_hash(pool)
        is_new = self._flag_new_words(rows, hashes, pool)
        hashes = hashes[is_new]
        # All that is known of a word lies side by side, so that one read from memory fetches it.
        self._words = np.zeros((len(hashes) + 1, 2), np.int32)
        self._words[:-1, ROW] = rows[is_new]
        self._words[:, START] = np.arange(len(rows) + 1, dtype=np.int32)[np.append(is_new, True)]
        rows //= 2
        self._owners = reads[rows]
        del reads, rows, is_new
        # Words are in the order of their slots, so a chain is a run of neighbours.
        self._slot_bits = min(len(hashes).bit_length() + 1, 32)
        hashes >>= 32 - self._slot_bits
        is_head = changes(hashes)
        self._words[:-2, ROW] |= ~is_head[1:] * HAS_NEXT
        self._heads = np.full(1 << self._slot_bits, -1, np.int32)
        self._heads[hashes[is_head]] = np.arange(len(hashes), dtype=np.int32)[is_head]

    def n_owners(self, words: Ids) -> Ids:
        return (self._words[1:].take(words, axis=0) - self._words.take(words, axis=0))[:, START]

    def owners(self, words: Ids, n_owners: Ids) -> Ids:
        """Return that many of the owners of each word, word after word."""
        return self._owners.take(ranges(self._words.take(words, axis=0)[:, START], n_owners))

    def scan(self, part: slice) -> Iterator[Hits]:
        """Yield, chunk by chunk, every place where an end word occurs in some of the stretches."""
        reads, starts, lengths, *_ = self._bases.stretches.take(part)
        # A sequence of more words than a chunk holds is taken as several.
        size, n_words = self._chunk_words, lengths - (self._word_bp - 1)
        n_cuts = -(-n_words // size)
        skipped = ranges(np.zeros_like(n_cuts), n_cuts) * size
        reads, starts = reads.repeat(n_cuts), starts.repeat(n_cuts) + skipped
        n_words = np.minimum(n_words.repeat(n_cuts) - skipped, size)
        for chunk in slices_by_weight(n_words + 3, size):
            yield self._scan_chunk(reads[chunk], starts[chunk], starts[chunk] + n_words[chunk] - 1)

    def _scan_chunk(self, reads: Ids, firsts: Integers, lasts: Integers) -> Hits:
        n_bytes = lasts // 4 - firsts // 4 + 1
        stops = n_bytes.cumsum()
        inside = np.ones((len(PHASES), stops[-1]), bool)
        inside[:, stops - n_bytes] = firsts % 4 <= PHASES
        inside[:, stops - 1] &= lasts % 4 >= PHASES
        limbs = self._cut(self._fetch(ranges(firsts // 4, n_bytes)), PHASES)
        places, words = self._find([limb.ravel() for limb in limbs], inside.ravel())
        return Hits(np.tile(reads.repeat(n_bytes), len(PHASES)).take(places), words)

    def _find(self, limbs: list[Limbs], wanted: Flags) -> tuple[Integers, Ids]:
        """Return the places of those wanted words that the table has, and their numbers."""
        words = self._heads.take((_hash(limbs) >> 64 - self._slot_bits).view(np.int64))
        places = np.flatnonzero((words >= 0) & wanted)
        words, found = words.take(places), [(places[:0], words[:0])]
        while len(places):
            rows = self._words.take(words, axis=0)[:, ROW]
            stored = self._limbs.take(rows & ~HAS_NEXT, axis=0)
            same = np.flatnonzero(_equal([limb.take(places) for limb in limbs], stored.T))
            found.append((places.take(same), words.take(same)))
            again = np.flatnonzero(rows & HAS_NEXT != 0)
            places, words = places.take(again), words.take(again) + 1
        places, words = map(np.concatenate, zip(*found, strict=True))
        return places, words

    def _read_ends(self, pool: Executor) -> tuple[Ids, Limbs]:
        """Return the read of each end, and two rows of limbs for it: one for either strand."""
        reads, starts, lengths, opens, closes = self._bases.stretches
        is_end = np.column_stack([opens, closes])
        firsts = np.column_stack([starts, starts + lengths - self._word_bp])[is_end]
        limbs = np.empty((len(firsts), 2, n_limbs(self._word_bp)), np.uint64)

        def fill(part: slice) -> None:
            first, last = firsts[part], firsts[part] + self._word_bp - 1
            forward = self._fetch(first // 4)
            backward = self._fetch(last // 4 + 1 - forward.shape[1])[:, ::-1]
            backward = REVERSE_COMPLEMENT.take(backward)
            limbs[part, 0] = np.transpose(self._cut(forward, first % 4))
            limbs[part, 1] = np.transpose(self._cut(backward, 3 - last % 4))

        [*pool.map(fill, slices(len(firsts), self._chunk_words // 4 + 1))]
        return reads.repeat(is_end.sum(axis=1, dtype=np.int8)), limbs.reshape(-1, limbs.shape[2])

    def _sort_by_hash(self, pool: Executor) -> tuple[Ids, NDArray[np.uint32]]:
        """Return the numbers of the rows of limbs, and their hashes, in the order of the hashes."""
        keys = np.empty(len(self._limbs), np.uint64)  # Sorting these is far faster than argsort.

        def fill(part: slice) -> None:
            rows = np.arange(part.start, part.stop, dtype=np.uint64)
            keys[part] = _hash(self._limbs[part].T) >> 32 << 32 | rows

        [*pool.map(fill, slices(len(keys), self._chunk_words))]
        keys.sort()
        rows = keys.astype(np.int32)
        keys >>= 32
        return rows, keys.astype(np.uint32)

    def _flag_new_words(self, rows: Ids, hashes: Integers, pool: Executor) -> Flags:
        """Flag the sorted rows whose word is not that of the row before."""
        is_new = changes(hashes)

        def compare(part: slice) -> None:
            doubtful = part.start + np.flatnonzero(~is_new[part])
            words, before = (self._limbs.take(rows[doubtful - n], axis=0).T for n in (0, 1))
            is_new[doubtful] = ~_equal(words, before)

        [*pool.map(compare, slices(len(rows), self._chunk_words))]
        return is_new

    def _fetch(self, places: Integers) -> Bytes:
        """Return a row of bytes from each place on, with room for a word at any phase."""
        data, width = self._bases.data, 8 * n_limbs(self._word_bp + 3)
        rows: NDArray[Any] = np.ndarray(len(data) - width + 1, f"V{width}", data, strides=1)
        return rows[places].view(np.uint8).reshape(-1, width)

    def _cut(self, rows: Bytes, phases: Integers) -> list[Limbs]:
        """Return the limbs of the words that start some bases into each row of bytes."""
        columns = np.ascontiguousarray(rows.view("<u8").T)
        shifts = (2 * phases).astype(np.uint64)
        limbs = [column >> shifts for column in columns[: n_limbs(self._word_bp)]]
        for limb, following in zip(limbs, columns[1:], strict=False):
            limb |= following << 64 - shifts
        limbs[-1] &= 4 ** ((self._word_bp - 1) % LIMB_BP + 1) - 1
        return limbs


def _hash(limbs: Iterable[Limbs]) -> Limbs:
    first, *others = limbs
    hashes = first * SCRAMBLER
    for limb in others:
        hashes += limb
        hashes *= SCRAMBLER
    return hashes


def _equal(some: Iterable[Limbs], others: Iterable[Limbs]) -> Flags:
    return reduce(np.logical_and, map(np.equal, some, others))
