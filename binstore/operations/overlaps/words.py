"""Find which reads hold the words that reads begin or end with.

A word is a run of bases of a fixed length. It is compared as a few 64-bit limbs of 2 bits a base. A
hash only chooses what to compare, so a collision costs time and never makes a match.
"""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from binstore.metrics.arrays import Flags, Ids, Integers, ranges, starts_group
from binstore.operations.overlaps.arrays import slices, slices_by_weight
from binstore.operations.overlaps.bases import REVERSE_COMPLEMENT, SCRAMBLER, Bases

Limbs = NDArray[np.uint64]

LIMB_BP = 32
CHUNK_LIMBS = 3 << 17  # Keeps a chunk's arrays in the processor's cache.
NEXT_WORD, NEXT_OWNER = -2, -1  # The two links of 32 bits that follow the limbs in a row.
END = -1  # Of a chain of rows.
PHASES = np.arange(6)[:, None]  # One fetch gives this many words, each a base further on.


class Hits(NamedTuple):
    """Pairs of a read and a word's number."""

    reads: Ids
    words: Ids

    def where(self, flags: Flags) -> Hits:
        return Hits(self.reads[flags], self.words[flags])


def n_limbs(word_bp: int) -> int:
    return -(-word_bp // LIMB_BP)


class EndWords:
    """A chained hash table of the words that reads begin or end with, on both strands.

    Each end of a read has a row for either strand. The reads that begin or end with a word are its
    owners, and the first of their rows is the word's number. Words whose hashes collide may have
    several numbers, each with some of the owners.

    Rows stay in the order of the reads, so the words that one read holds lie together in memory.
    """

    def __init__(self, bases: Bases, word_bp: int, max_owners: int, pool: Executor) -> None:
        self._bases, self._word_bp = bases, word_bp
        self._chunk_words = CHUNK_LIMBS // n_limbs(word_bp)
        self._reads, self._table = self._read_ends(pool)
        # A row's limbs and links lie side by side, so that one read from memory fetches them all.
        self._next_owner = self._table.view(np.int32)[:, NEXT_OWNER]
        rows, hashes = self._sort_by_hash(pool)
        is_new = self._flag_new_words(rows, hashes, pool)
        _chain(self._next_owner, rows, is_new)
        self.crowded = self._crowded(rows, is_new, max_owners)
        """The words with over max_owners owners, and those owners."""
        self.is_crowded = np.zeros(len(rows), bool)
        self.is_crowded[self.crowded.words] = True
        rows, slots = rows[is_new], hashes[is_new]
        del hashes, is_new
        self._slot_bits = min(len(rows).bit_length() + 1, 32)
        slots >>= 32 - self._slot_bits
        _chain(self._table.view(np.int32)[:, NEXT_WORD], rows, starts_group(slots))
        self._heads = np.full(1 << self._slot_bits, END, np.int32)
        self._heads[slots[::-1]] = rows[::-1]  # The value assigned last stays.

    def owners(self, hits: Hits) -> Iterator[tuple[Ids, Ids]]:
        """Yield the reads of the hits beside their words' first owners, then the second, and on."""
        reads, rows = hits
        while len(rows):
            yield reads, self._reads.take(rows >> 1)
            reads, rows = _follow(reads, self._next_owner[rows])

    def scan(self, part: slice) -> Iterator[Hits]:
        """Yield, chunk by chunk, every place where an end word occurs in some of the stretches."""
        reads, starts, lengths, *_ = self._bases.stretches.take(part)
        # A sequence of more words than a chunk holds is taken as several.
        size, n_words = self._chunk_words, lengths - (self._word_bp - 1)
        n_cuts = -(-n_words // size)
        skipped = ranges(np.zeros_like(n_cuts), n_cuts) * size
        reads, starts = reads.repeat(n_cuts), starts.repeat(n_cuts) + skipped
        n_in_cut = np.minimum(n_words.repeat(n_cuts) - skipped, size)
        for chunk in slices_by_weight(n_in_cut + len(PHASES) - 1, size):
            yield self._scan_chunk(reads[chunk], starts[chunk], n_in_cut[chunk])

    def _scan_chunk(self, reads: Ids, starts: Integers, n_words: Integers) -> Hits:
        n_steps = -(-n_words // len(PHASES))
        stops = n_steps.cumsum()
        firsts = (starts - len(PHASES) * (stops - n_steps)).repeat(n_steps)
        firsts += np.arange(0, len(PHASES) * stops[-1], len(PHASES))
        wide = self._fetch(firsts, self._word_bp + len(PHASES) - 1)
        limbs = [limb.ravel() for limb in _cut(wide, PHASES, self._word_bp)]
        rows = self._heads.take((_hash(limbs) >> 64 - self._slot_bits).view(np.int64))
        # The last fetch from a stretch may give words that reach beyond it.
        phase, stretch = np.nonzero((n_words - 1) % len(PHASES) < PHASES)
        rows.reshape(len(PHASES), -1)[phase, stops[stretch] - 1] = END
        places, words = self._find(limbs, rows)
        return Hits(np.tile(reads.repeat(n_steps), len(PHASES)).take(places), words)

    def _find(self, limbs: list[Limbs], heads: Ids) -> tuple[Integers, Ids]:
        """Look for each word in its chain. Return the places of those found, and their numbers."""
        places: Integers = np.flatnonzero(heads != END)
        rows = heads.take(places)
        found = [(places[:0], rows[:0])]
        while len(places):
            stored = self._table.take(rows, axis=0)
            same = np.flatnonzero(_equal([limb.take(places) for limb in limbs], stored.T[:-1]))
            found.append((places.take(same), rows.take(same)))
            places, rows = _follow(places, stored.view(np.int32)[:, NEXT_WORD].copy())
        places, words = map(np.concatenate, zip(*found, strict=True))
        return places, words

    def _read_ends(self, pool: Executor) -> tuple[Ids, Limbs]:
        """Return the read of each end, and two unlinked rows for it: one for either strand."""
        reads, starts, lengths, opens, closes = self._bases.stretches
        is_end = np.column_stack([opens, closes])
        firsts = np.column_stack([starts, starts + lengths - self._word_bp])[is_end]
        table = np.empty((len(firsts), 2, n_limbs(self._word_bp) + 1), np.uint64)

        def fill(part: slice) -> None:
            forward = self._fetch(firsts[part], self._word_bp)
            backward = _other_strand(forward, self._word_bp)
            table[part].view(np.int32).fill(END)
            for strand, limbs in enumerate([forward, backward]):
                for n, limb in enumerate(limbs):
                    table[part, strand, n] = limb

        [*pool.map(fill, slices(len(firsts), self._chunk_words // 4 + 1))]
        return reads.repeat(is_end.sum(axis=1, dtype=np.int8)), table.reshape(-1, table.shape[2])

    def _sort_by_hash(self, pool: Executor) -> tuple[Ids, NDArray[np.uint32]]:
        """Return the numbers of the rows, and their hashes, in the order of the hashes."""
        keys = np.empty(len(self._table), np.uint64)  # Sorting these is far faster than argsort.

        def fill(part: slice) -> None:
            rows = np.arange(part.start, part.stop, dtype=np.uint64)
            keys[part] = _hash(self._table[part].T[:-1]) >> 32 << 32 | rows

        [*pool.map(fill, slices(len(keys), self._chunk_words))]
        keys.sort()
        rows = keys.astype(np.int32)
        keys >>= 32
        return rows, keys.astype(np.uint32)

    def _flag_new_words(self, rows: Ids, hashes: Integers, pool: Executor) -> Flags:
        """Flag the sorted rows whose word is not that of the row before."""
        is_new = starts_group(hashes)

        def compare(part: slice) -> None:
            doubtful = part.start + np.flatnonzero(~is_new[part])
            words, before = (self._table.take(rows[doubtful - n], axis=0).T for n in (0, 1))
            is_new[doubtful] = ~_equal(words[:-1], before[:-1])

        [*pool.map(compare, slices(len(rows), self._chunk_words))]
        return is_new

    def _crowded(self, rows: Ids, is_new: Flags, max_owners: int) -> Hits:
        bounds = np.arange(len(rows) + 1, dtype=np.int32)[np.append(is_new, True)]
        places = np.flatnonzero(np.diff(bounds) > max_owners)
        firsts, n_owners = bounds[places], bounds[places + 1] - bounds[places]
        return Hits(self._reads[rows[ranges(firsts, n_owners)] >> 1], rows[firsts].repeat(n_owners))

    def _fetch(self, starts: Integers, word_bp: int) -> list[Limbs]:
        """Return the limbs of the words that start at some places among all bases."""
        data, places = self._bases.data, starts // LIMB_BP
        limbs = np.frombuffer(data, "<u8", len(data) // 8)
        columns = [limbs[n:].take(places) for n in range(n_limbs(word_bp) + 1)]
        return _cut(columns, starts & LIMB_BP - 1, word_bp)


def _cut(columns: Sequence[Limbs], skipped_bp: Integers | int, word_bp: int) -> list[Limbs]:
    """Return the limbs of the words that start less than a limb into longer ones."""
    shifts = np.asarray(2 * skipped_bp, np.uint64)
    limbs = [column >> shifts for column in columns[: n_limbs(word_bp)]]
    for limb, following in zip(limbs, columns[1:], strict=False):
        limb |= following << 64 - shifts
    limbs[-1] &= 4 ** ((word_bp - 1) % LIMB_BP + 1) - 1
    return limbs


def _other_strand(limbs: list[Limbs], word_bp: int) -> list[Limbs]:
    flipped = [REVERSE_COMPLEMENT.take(limb.byteswap().view(np.uint8)) for limb in limbs]
    return _cut([limb.view("<u8") for limb in flipped[::-1]], -word_bp % LIMB_BP, word_bp)


def _chain(links: Ids, rows: Ids, is_first: Flags) -> None:
    """Link each row to the next of the list, unless that is the first of another chain."""
    inner = ~is_first[1:]
    links[rows[:-1][inner]] = rows[1:][inner]


def _follow[T: np.integer](items: NDArray[T], rows: Ids) -> tuple[NDArray[T], Ids]:
    """Drop the items whose chains have ended."""
    going = np.flatnonzero(rows != END)
    return items.take(going), rows.take(going)


def _hash(limbs: Iterable[Limbs]) -> Limbs:
    first, *others = limbs
    hashes = first * SCRAMBLER
    for limb in others:
        hashes += limb
        hashes *= SCRAMBLER
    return hashes


def _equal(some: Iterable[Limbs], others: Iterable[Limbs]) -> Flags:
    return reduce(np.logical_and, map(np.equal, some, others, strict=True))
