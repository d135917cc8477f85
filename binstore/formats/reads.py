"""Sequencing reads in FASTA or FASTQ, a batch at a time.

A file of reads has millions of short records, so they are cut out as columns and never one by one.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, repeat
from pathlib import Path
from typing import Literal

from binstore.errors import InputError
from binstore.formats.graphs import first_lines
from binstore.formats.text import MAX_SEQUENCE_LINE, Block, blocks

Content = Literal["FASTA", "FASTQ", "empty", "other"]

_FASTA_RECORD = re.compile(r">(.*)\n([^>]*)")
_TWO_LINES = re.compile(r">.*\n.*\n>")
_FASTQ_RECORD = re.compile(r"@(.*)\n(.*)\n\+.*\n(.*)\n")
_PREAMBLE = re.compile(r"(?:[ \t]*\n|[;#].*\n)*")


@dataclass(frozen=True)
class Batch:
    """Reads that follow each other in a file."""

    path: Path
    first_line: int
    text: str
    headers: list[str]
    """The name and any description, without the leading > or @."""
    bases: list[str]
    qualities: list[str] | None
    """None for FASTA."""

    def line_of(self, place: int) -> int:
        """Return the line of a read's header."""
        pattern = _FASTA_RECORD if self.qualities is None else _FASTQ_RECORD
        record = next(islice(pattern.finditer(self.text), place, None))
        return self.first_line + self.text.count("\n", 0, record.start())


def name_of(header: str) -> str:
    """Return a read's name, which ends at the first space or tab of its header."""
    return header.partition(" ")[0].partition("\t")[0]


def format_of(path: Path) -> Content:
    """Tell what a file holds by its first character."""
    formats: dict[str, Content] = {">": "FASTA", "@": "FASTQ", "": "empty"}
    return formats.get("".join(first_lines(path)[:1])[:1], "other")


def read_batches(path: Path) -> Iterator[Batch]:
    """Yield the reads of a file that is FASTA, FASTQ or empty."""
    content = blocks(path, MAX_SEQUENCE_LINE)
    for text, lines in content:
        if rest := _PREAMBLE.sub("", text, count=1):
            reader = _fasta if rest[0] == ">" else _fastq
            first = Block(rest, lines[-rest.count("\n") :])
            for batch in reader(path, first.lines.start, chain([first], content)):
                if "" in batch.headers:
                    line = batch.line_of(batch.headers.index(""))
                    raise InputError(path, line, "the read has no name", "Give it one.")
                yield batch


def _fasta(path: Path, line: int, content: Iterable[Block]) -> Iterator[Batch]:
    # A record may span many blocks, so its text is held until the next one starts.
    held: list[str] = []
    for block in content:
        if (last := block.text.rfind("\n>") + 1) > 0:
            text, held = "".join([*held, block.text[:last]]), []
            yield _fasta_batch(path, line, text)
            line = block.lines.stop - block.text.count("\n", last)
        held.append(block.text[last:])
    yield _fasta_batch(path, line, "".join(held))


def _fasta_batch(path: Path, line: int, text: str) -> Batch:
    if plain := _unwrapped(text):
        return Batch(path, line, text, *plain, None)
    fields = _FASTA_RECORD.split(text)
    sequences = fields[2::3]
    batch = Batch(path, line, text, _stripped(fields[1::3]), _without_blanks(sequences), None)
    if not all(map(str.endswith, filter(None, sequences), repeat("\n"))):
        for place, sequence in enumerate(sequences, 1):
            if sequence and not sequence.endswith("\n"):
                cause = "a header starts in the middle of a line"
                fix = "End each file with a line break before joining them."
                raise InputError(path, batch.line_of(place), cause, fix)
    return batch


def _unwrapped(text: str) -> tuple[list[str], list[str]] | None:
    """Return the headers and bases if they take turns line by line, as they do for most reads."""
    if not _TWO_LINES.match(text):
        return None
    lines = text.split("\n")
    headers, bases = "\n".join(["", *lines[:-1:2]]).split("\n>")[1:], lines[1::2]
    if len(lines) != 2 * len(headers) + 1 or ">" in "".join(bases):
        return None
    return _stripped(headers), _without_blanks(bases)


def _fastq(path: Path, line: int, content: Iterable[Block]) -> Iterator[Batch]:
    rest = ""
    # The added line completes a last record without bases, whose empty line may be missing.
    for block in chain(content, [Block("\n", range(0))]):
        text = rest + block.text
        fields = _FASTQ_RECORD.split(text)
        between, rest = fields[:-1:4], fields[-1].lstrip()
        if between:
            bases, qualities = (_without_blanks(fields[n::4]) for n in (2, 3))
            batch = Batch(path, line, text, _stripped(fields[1::4]), bases, qualities)
            if "".join(between).strip() or [*map(len, bases)] != [*map(len, qualities)]:
                raise _broken_record(path, _first_broken_line(batch, between, qualities))
            yield batch
        line += text.count("\n", 0, len(text) - len(rest))
        if rest.count("\n") > 4:
            break
    if rest:
        raise _broken_record(path, line)


def _first_broken_line(batch: Batch, between: list[str], qualities: list[str]) -> int:
    """Find text before a record, or a record with more or fewer qualities than bases."""
    place = next(
        n
        for n, text in enumerate(between)
        if text.strip() or len(batch.bases[n]) != len(qualities[n])
    )
    return batch.line_of(place) - between[place].lstrip().count("\n")


def _broken_record(path: Path, line: int) -> InputError:
    cause = "this is not a whole FASTQ record of four lines"
    return InputError(path, line, cause, "The file may be cut short; copy it again.")


def _stripped(headers: list[str]) -> list[str]:
    return [*map(str.strip, headers)]


def _without_blanks(texts: list[str]) -> list[str]:
    texts = [*map(str.rstrip, texts)]
    if any(map("".join(texts).__contains__, " \t\n")):
        return [*map("".join, map(str.split, texts))]
    return texts
