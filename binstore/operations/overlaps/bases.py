"""The bases of all reads, packed four to a byte."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from itertools import repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from binstore.metrics.arrays import Counts, Flags, Ids, Integers, ranges
from binstore.operations.overlaps.arrays import slices_by_weight
from binstore.operations.overlaps.workspace import Workspace

Bytes = NDArray[np.uint8]
Hashes = NDArray[np.uint64]
Tallies = NDArray[np.float32]  # Counts that need not be exact, in half the memory.

UNKNOWN = 4  # A, C, G and T are 0 to 3, in either case.
CODES = bytes(b"ACGT".find(bytes([byte]).upper()) % (UNKNOWN + 1) for byte in range(256))
REVERSE_COMPLEMENT = np.array(
    [sum((3 - (byte >> 2 * n & 3)) << 6 - 2 * n for n in range(4)) for byte in range(256)], np.uint8
)
"""The other strand of each byte. A byte's first base is in its lowest bits."""
SCRAMBLER = np.uint64(0x9E3779B97F4A7C15)
MARGIN_BYTES = 512  # Around all bases, so that a word near either end is fetched like any other.
MINIMIZER_BP = 24
BATCH_BP = 1 << 19


class Stretches(NamedTuple):
    """The runs of A, C, G and T that are long enough to overlap. Most reads are one such run."""

    reads: Ids
    starts: Counts  # In bases, among those of all reads.
    lengths: Ids
    opens_read: Flags
    closes_read: Flags

    def take(self, places: Integers | slice) -> Stretches:
        return Stretches._make(column[places] for column in self)


class PackedBatch(NamedTuple):
    data: Bytes
    lengths: Ids
    stretches: Stretches


@dataclass(frozen=True)
class Bases:
    """The sequences of numbered reads."""

    data: Bytes
    stretches: Stretches
    n_reads: int

    def renumbered(self, numbers: Ids) -> Bases:
        """Give read n the number numbers[n], and sort the stretches by it."""
        stretches = self.stretches._replace(reads=numbers[self.stretches.reads])
        return replace(self, stretches=stretches.take(np.argsort(stretches.reads)))

    def tetranucleotides(self, groups: Integers, n_groups: int, work: Workspace) -> Tallies:
        """Count the words of four bases, on both strands, in the first n_groups groups of reads."""

        def cells(part: slice) -> Counts:
            reads, starts, lengths, *_ = self.stretches.take(part)
            group, first = groups[reads].astype(np.int64), (starts + 3) // 4
            n_bytes = np.maximum((starts + lengths) // 4 - first, 0) * (group < n_groups)
            # Reads start anywhere on a genome, so their bytes are a fair sample of its words.
            return (group * 256).repeat(n_bytes) + self.data.take(ranges(first, n_bytes))

        counts = np.zeros(n_groups * 256, np.int64)
        for batch in work.ahead(cells, slices_by_weight(self.stretches.lengths, BATCH_BP)):
            np.add.at(counts, batch, 1)
        one_strand = counts.reshape(-1, 256).astype(np.float32)
        return one_strand + one_strand[:, REVERSE_COMPLEMENT]


def pack(sequences: Sequence[str], overlap_bp: int) -> PackedBatch:
    """Pack some reads. Each starts at a whole byte, and is followed by an unknown base."""
    lengths = np.fromiter(map(len, sequences), np.int32, len(sequences))
    widths = _widths(lengths)
    text = "".join(map(str.ljust, sequences, widths.tolist(), repeat("N")))
    codes = np.frombuffer(text.encode("ascii", "replace").translate(CODES), np.uint8)
    # The multiplication gathers the low two bits of four bytes in the highest one.
    data = ((codes.view("<u4") & 0x03030303) * 0x01041040 >> 24).astype(np.uint8)
    starts = widths.cumsum(dtype=np.int64) - widths
    stretches = _stretches(codes, starts, lengths, overlap_bp)
    return PackedBatch(data, lengths, stretches)


def _widths(lengths: Ids) -> Ids:
    return (lengths | 3) + 1


def _stretches(codes: Bytes, read_starts: Counts, read_lengths: Ids, overlap_bp: int) -> Stretches:
    unknown = np.flatnonzero(codes == UNKNOWN)
    lengths = np.diff(unknown, prepend=-1) - 1
    stops, lengths = unknown[lengths >= overlap_bp], lengths[lengths >= overlap_bp]
    reads = read_starts.searchsorted(stops) - 1
    starts, first = stops - lengths, read_starts[reads]
    opens, closes = starts == first, stops == first + read_lengths[reads]
    return Stretches(reads.astype(np.int32), starts, lengths.astype(np.int32), opens, closes)


def minimizers(data: Bytes, lengths: Ids, pool: Executor) -> Iterator[Hashes]:
    """Start to find the lowest hash of a short word in each read, and yield them batch by batch.

    Reads that overlap often share that hash.
    """
    widths = _widths(lengths)
    bounds = np.insert(widths, 0, 4 * MARGIN_BYTES).cumsum(dtype=np.int64)

    def in_batch(part: slice) -> Hashes:
        start, stop = bounds[part.start], bounds[part.stop]
        return _minimizers(data[start // 4 : stop // 4 + 8], bounds[part] - start, lengths[part])

    return pool.map(in_batch, slices_by_weight(widths, BATCH_BP))


def _minimizers(data: Bytes, starts: Counts, lengths: Ids) -> Hashes:
    words = np.ndarray(len(data) - 7, "<u8", data, strides=1).copy()
    # The zeros at the end of the factor make all but the word's first bases overflow.
    factor = SCRAMBLER << 64 - 2 * MINIMIZER_BP
    hashes = words * factor
    for _ in range(3):
        words >>= 2
        np.minimum(hashes, words * factor, out=hashes)
    n_bytes = np.maximum(lengths - MINIMIZER_BP, 0) // 4
    bounds = np.column_stack([starts // 4, starts // 4 + n_bytes]).ravel()
    lowest: NDArray[np.uint64] = np.minimum.reduceat(hashes, bounds)[::2]
    lowest[n_bytes == 0] = 0
    return lowest


def gather(batches: Iterable[PackedBatch]) -> tuple[Bases, Ids]:
    """Return the bases of all batches, and each read's length."""
    # Byte arrays grow in place, while joining the batches would hold them all twice.
    data, lengths = bytearray(MARGIN_BYTES), bytearray()
    columns = [bytearray() for _ in Stretches._fields]
    for batch in batches:
        reads, starts, *rest = batch.stretches
        moved = reads + len(lengths) // 4, starts + 4 * len(data), *rest
        buffers = data, lengths, *columns
        for buffer, values in zip(buffers, (*batch[:2], *moved), strict=True):
            buffer.extend(np.asarray(values).data)
    data.extend(bytes(MARGIN_BYTES))
    types = np.int32, np.int64, np.int32, bool, bool
    stretches = Stretches(*map(np.frombuffer, columns, types, strict=True))
    bases = Bases(np.frombuffer(data, np.uint8), stretches, len(lengths) // 4)
    return bases, np.frombuffer(lengths, np.int32)
