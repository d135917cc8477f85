"""Write the reads of each bin to files, by reading the input once more."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import accumulate, chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

import numpy as np

from binstore.errors import BinstoreError, InputError
from binstore.formats.reads import Batch, format_of, name_of, read_batches
from binstore.metrics.arrays import Integers
from binstore.metrics.mad import split_by_label
from binstore.operations.clame.binning import ReadBinning
from binstore.operations.clame.joining import UNBINNED

FILE_BUFFER = 1 << 16  # Characters, so that each file need be opened only now and then.
MAX_BUFFER = 1 << 25
FASTQ_ENDINGS = (".fastq", "_R1.fastq", "_R2.fastq")


def check_folder(folder: Path, option: str, paths: Sequence[Path]) -> None:
    """Refuse, before the long work, to write what cannot or should not be written."""
    for path in paths:
        if (found := format_of(path)) == "other":
            fix = f"Leave out {option}, or give the reads themselves."
            raise InputError(path, None, "a graph has no sequences to write", fix)
        if option == "--fastq" and found == "FASTA":
            fix = "Ask for --fasta instead, or give the reads as FASTQ."
            raise InputError(path, None, "FASTA has no qualities to write as FASTQ", fix)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        fix = f"Give {option} a new or empty folder, so that no file is lost or taken for a bin."
        raise BinstoreError(f"{folder} is not an empty folder", fix)


@contextmanager
def all_or_nothing(folder: Path) -> Iterator[Path]:
    """Yield a place for files, which move into the folder only if everything succeeds."""
    created = [path for path in (folder, *folder.parents) if not path.exists()]
    try:
        with _writing_to(folder):
            folder.mkdir(parents=True, exist_ok=True)
            unfinished = TemporaryDirectory(prefix="unfinished-", dir=folder)
        with unfinished as draft:
            yield Path(draft)
            for file in [*Path(draft).iterdir()]:
                file.rename(folder / file.name)
    except BaseException:
        for path in created:
            with suppress(OSError):
                path.rmdir()
        raise


@contextmanager
def _writing_to(folder: Path) -> Iterator[None]:
    """Blame this folder, and not the database's or the temporary one, if a write fails."""
    try:
        yield
    except OSError as error:
        cause = f"the folder {folder} cannot be written: {error.strerror}"
        raise BinstoreError(cause, "Name another folder for the bins.") from error


def write_all(
    folders: Mapping[str, Path], drafts: Mapping[str, Path], binning: ReadBinning
) -> Iterator[None]:
    """Fill the draft of each option's folder, in short steps between which the work can stop."""
    writers = {"--fasta": _write_fasta, "--fastq": _write_fastq}
    for option, draft in drafts.items():
        with _writing_to(folders[option]):
            yield from writers[option](draft, binning)


def _write_fasta(folder: Path, binning: ReadBinning) -> Iterator[None]:
    """Write a file for each bin, with the reads under the names that the database has."""
    reads, bins, labels, *_ = binning

    def records(batch: Batch, start: int) -> Iterable[str]:
        suffixes = reads.suffixes[start : start + len(batch.headers)]
        headers = (
            map(_suffixed, batch.headers, suffixes.tolist(), strict=True)
            if suffixes.any()
            else batch.headers
        )
        return [f">{header}\n{bases}\n" for header, bases in zip(headers, batch.bases, strict=True)]

    files = [folder / f"{label}.fasta" for label in labels]
    yield from _distribute(reads.paths, records, bins, files)


def _suffixed(header: str, suffix: int) -> str:
    name = name_of(header)
    return f"{name}/{suffix}{header[len(name) :]}" if suffix else header


def _write_fastq(folder: Path, binning: ReadBinning) -> Iterator[None]:
    """Write each bin's pairs to an R1 and an R2 file in step, and its other reads to a third."""
    reads, bins, labels, *_ = binning

    def records(batch: Batch, _: int) -> Iterable[str]:
        fields = batch.headers, batch.bases, batch.qualities or ()
        return map("@{}\n{}\n+\n{}\n".format, *fields, strict=True)

    first, second = bins[reads.pairs].T
    pairs = reads.pairs[(first == second) & (first != UNBINNED)]
    targets = np.where(bins == UNBINNED, UNBINNED, len(FASTQ_ENDINGS) * bins)
    targets[pairs] += [1, 2]  # The places of R1 and R2 among the endings.
    files = [folder / f"{label}{ending}" for label in labels for ending in FASTQ_ENDINGS]
    yield from _distribute(reads.paths, records, targets, files)
    # Each file now has the order of the input, so an R2 file may have to follow its R1 file.
    seconds = pairs[pairs[:, 0].argsort(), 1]
    for own in split_by_label(seconds, targets[seconds]):
        if (np.diff(own) < 0).any():
            _reorder(files[targets[own[0]]], own.argsort().argsort())
            yield


def _distribute(
    paths: Sequence[Path],
    records: Callable[[Batch, int], Iterable[str]],
    targets: Integers,
    files: Sequence[Path],
) -> Iterator[None]:
    """Append each read's record to the file at its target, unless that is UNBINNED."""
    start = 0
    for texts in _buffered(paths, records, min(FILE_BUFFER * len(files), MAX_BUFFER)):
        own = targets[start : start + len(texts)]
        start += len(texts)
        for places in split_by_label(np.flatnonzero(own != UNBINNED), own[own != UNBINNED]):
            with files[own[places[0]]].open("a", encoding="utf-8", newline="\n") as out:
                out.write("".join(map(texts.__getitem__, places.tolist())))
        yield


def _buffered(
    paths: Sequence[Path], records: Callable[[Batch, int], Iterable[str]], limit: int
) -> Iterator[list[str]]:
    """Yield the records of all reads, in lists of just over a limit of characters."""
    texts: list[str] = []
    n_reads = size = 0
    for batch in chain.from_iterable(map(read_batches, paths)):
        texts += records(batch, n_reads)
        n_reads, size = n_reads + len(batch.headers), size + len(batch.text)
        if size > limit:
            yield texts
            texts, size = [], 0
    yield texts


def _reorder(file: Path, order: Integers) -> None:
    """Put the records of a FASTQ file in another order, for input whose mates were not in step."""
    with file.open("r+b") as out, TemporaryFile(dir=file.parent) as copy:
        sizes = map(copy.write, out)
        starts = np.fromiter(islice(accumulate(sizes, initial=0), 0, None, 4), np.int64)
        out.seek(0)
        for place in order:
            copy.seek(starts[place])
            out.write(copy.read(starts[place + 1] - starts[place]))
