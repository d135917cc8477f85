"""Find which reads hold the words that reads begin or end with.

A word is a run of bases of a fixed length, the same on either strand. It is compared as a few
64-bit limbs of 2 bits a base. A hash only chooses what to compare, so a collision costs time and
never makes a match.
"""

from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Codes = NDArray[np.uint8]  # A, C, G and T as 0 to 3, anything else as UNKNOWN.
Limbs = NDArray[np.uint64]  # One row per word.
Indices = NDArray[np.intp]
Ids = NDArray[np.int32]

UNKNOWN = 4
CODES = bytes(b"ACGT".find(bytes([byte]).upper()) % (UNKNOWN + 1) for byte in range(256))
LIMB_BP = 32
CHUNK_BP = 1 << 18  # Keeps a chunk's arrays in the processor's cache.


class Hits(NamedTuple):
    """Pairs of a read and a word's number."""

    reads: Ids
    words: Ids


def find_end_words(
    sequences: Sequence[bytes], word_bp: int, pool: Executor
) -> tuple[Hits, list[Hits]]:
    """Return the words that reads begin or end with, and in batches every place they occur.

    Case is ignored. A word with anything but A, C, G or T in it matches nothing.
    """
    # An unknown base after each read keeps words from spanning two.
    codes = np.frombuffer(b"N".join([*sequences, b"N" * word_bp]).translate(CODES), np.uint8)
    lengths = np.fromiter(map(len, sequences), np.intp, len(sequences))
    stops = np.cumsum(lengths + 1) - 1
    ends = np.column_stack([stops - lengths, stops - word_bp])[lengths >= word_bp].ravel()

    def both_strands(positions: Indices) -> tuple[Ids, Limbs]:
        bases = sliding_window_view(codes, word_bp)[positions]
        known = bases.max(axis=1) < UNKNOWN
        strands = np.hstack([bases[known], 3 - bases[known, ::-1]]).ravel()
        limbs = _limbs(strands, np.arange(0, len(strands), word_bp), word_bp)
        return np.searchsorted(stops, positions[known]).astype(np.int32), limbs

    def scan(start: int) -> Hits:
        chunk = codes[start : start + CHUNK_BP + word_bp - 1]
        windows = _known_windows(chunk, word_bp)
        words = table.find(_limbs(chunk, windows, word_bp))
        found = np.flatnonzero(words >= 0)
        first, last = np.searchsorted(stops, [start, start + CHUNK_BP])
        per_read = np.diff(
            found.searchsorted(windows.searchsorted(stops[first:last] - start)),
            prepend=0,
            append=len(found),
        )
        return Hits(np.arange(first, last + 1, dtype=np.int32).repeat(per_read), words.take(found))

    batches = np.array_split(ends, len(ends) * word_bp // CHUNK_BP + 1)
    reads, strands = map(np.concatenate, zip(*pool.map(both_strands, batches), strict=True))
    table = _WordTable(strands, pool)
    return Hits(reads, table.words), [*pool.map(scan, range(0, len(codes), CHUNK_BP))]


class _WordTable:
    """A chained hash table that numbers words, each given as one strand and then the other."""

    def __init__(self, strands: Limbs, pool: Executor) -> None:
        self._slot_bits = len(strands).bit_length() + 1
        ordered = strands.take(np.argsort(_hash(strands)), axis=0)
        fresh = np.ones(len(ordered), bool)
        fresh[1:] = _differ(ordered[1:].T, ordered[:-1].T)
        distinct = ordered.compress(fresh, axis=0)
        # Entries are in slot order, so a chain is a run of neighbours.
        slots = self._slots(distinct)
        self._chained = np.diff(slots, append=-1) == 0
        firsts = np.flatnonzero(np.diff(slots, prepend=-1))
        self._heads = np.full(1 << self._slot_bits, -1, np.int32)
        self._heads[slots[firsts]] = firsts
        # A row ends in the word's number, so that one read from memory fetches both.
        self._rows = np.column_stack([distinct, np.arange(len(slots), dtype=np.uint64)])
        # Of a word's two entries, the earlier gives both their number.
        batches = np.array_split(strands, len(strands) // CHUNK_BP + 1)
        entries = np.concatenate([*pool.map(self.find, batches)]).reshape(-1, 2)
        earlier = np.minimum(entries[:, 0], entries[:, 1])
        self.words = np.cumsum(np.bincount(earlier) > 0, dtype=np.int32)[earlier] - 1
        self._rows[entries, -1] = self.words[:, None]

    def find(self, limbs: Limbs) -> Ids:
        """Return each word's number, or -1."""
        words = np.full(len(limbs), -1, np.int32)
        entries = self._heads.take(self._slots(limbs))
        asking = np.flatnonzero(entries >= 0)
        entries = entries.take(asking)
        while len(asking):
            rows = self._rows.take(entries, axis=0)
            wrong = _differ([limb.take(asking) for limb in limbs.T], rows.T[:-1])
            words[asking] = np.where(wrong, -1, rows[:, -1].astype(np.int32))
            again = np.flatnonzero(wrong & self._chained.take(entries))
            asking, entries = asking.take(again), entries.take(again) + 1
        return words

    def _slots(self, limbs: Limbs) -> Indices:
        return (_hash(limbs) >> (64 - self._slot_bits)).view(np.intp)


def _hash(limbs: Limbs) -> NDArray[np.uint64]:
    hashes = np.zeros(len(limbs), np.uint64)
    for limb in limbs.T:
        hashes ^= limb
        hashes ^= hashes >> 32
        hashes *= 0x9E3779B97F4A7C15
    return hashes


def _differ(some: Iterable[Limbs], others: Iterable[Limbs]) -> NDArray[np.bool_]:
    return reduce(np.logical_or, map(np.not_equal, some, others))


def _known_windows(codes: Codes, word_bp: int) -> Indices:
    """Return where each run of word_bp known bases starts."""
    unknown, span = codes == UNKNOWN, 1
    while span < word_bp:
        step = min(span, word_bp - span)
        unknown, span = unknown[:-step] | unknown[step:], span + step
    return np.flatnonzero(~unknown)


def _limbs(codes: Codes, starts: Indices, word_bp: int) -> Limbs:
    """Pack the words at the given starts. The last limb may overlap the one before."""
    limb_bp = min(LIMB_BP, 1 << word_bp.bit_length() - 1)
    packed: NDArray[np.unsignedinteger] = codes
    span = 1
    while span < limb_bp:  # Each step doubles the bases packed at every position.
        packed = packed.astype(np.min_scalar_type(16**span - 1), copy=False)
        packed, span = packed[:-span] * 4**span | packed[span:], 2 * span
    offsets = [*range(0, word_bp - limb_bp, limb_bp), word_bp - limb_bp]
    return np.stack([packed[offset:].take(starts) for offset in offsets], dtype=np.uint64).T
