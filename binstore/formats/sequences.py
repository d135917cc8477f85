"""The one reader of FASTA and FASTQ, and the segments of GFA.

It shares the text layer with the tables, and so knows the line of each record.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

lazy import numpy as np

from binstore.errors import InputError
from binstore.formats.text import MAX_SEQUENCE_LINE, Block, blocks, numbered_lines

_IS_STRONG = bytes(byte in b"GCgc" for byte in range(256))
_NOT_ACGT = bytes(byte for byte in range(256) if byte not in b"ACGTacgt")


class Record(NamedTuple):
    line: int
    header: str
    """The name and any description, without the leading > or @."""
    text: str
    """The sequence as it stands in the file, with its line breaks."""
    length: int

    @property
    def name(self) -> str:
        return self.header.partition(" ")[0]

    @property
    def bases(self) -> str:
        return "".join(self.text.split())


def read_sequences(path: Path) -> Iterator[Record]:
    """Yield the records of a FASTA or FASTQ file. An empty file has none."""
    content = blocks(path, MAX_SEQUENCE_LINE)
    for block in content:
        if start := re.search(r"^[^\s;#]", block.text, re.MULTILINE):
            n_skipped = block.text.count("\n", 0, start.start())
            first = Block(block.text[start.start() :], block.lines[n_skipped:])
            if start[0] not in ">@":
                cause = f"{first.text[:40].partition(chr(10))[0]!r} is not a FASTA or FASTQ header"
                raise InputError(path, first.lines[0], cause, "Check that this is a sequence file.")
            reader = _fasta if start[0] == ">" else _fastq
            yield from reader(path, chain([first], content))


def _fasta(path: Path, content: Iterable[Block]) -> Iterator[Record]:
    # A record may span many blocks, so its text is held until the next one starts.
    line, header, held = 0, None, [""]
    for text, lines in chain(content, [Block(">\n", range(0))]):
        line, position = line or lines.start, 0
        while (start := text.find(">", position)) >= 0:
            sequence = "".join([*held, text[position:start]])
            n_breaks = sequence.count("\n")
            if sequence and not sequence.endswith("\n"):
                cause = "a header starts in the middle of a line"
                fix = "End each file with a line break before joining them."
                raise InputError(path, line + n_breaks + 1, cause, fix)
            if header is not None:
                n_blanks = sum(sequence.count(blank) for blank in " \t" if blank in sequence)
                yield Record(line, header, sequence, len(sequence) - n_breaks - n_blanks)
                line += n_breaks + 1
            position = text.index("\n", start) + 1
            header, held = _tidy(text[start + 1 : position]), []
        held.append(text[position:])


def _fastq(path: Path, content: Iterable[Block]) -> Iterator[Record]:
    rows = chain.from_iterable(
        zip(lines, text.split("\n"), strict=False) for text, lines in content
    )
    for line, header in rows:
        if not header.strip():
            continue
        bases, plus, qualities = (next(rows, (0, ""))[1].strip() for _ in range(3))
        if header[0] != "@" or plus[:1] != "+" or len(bases) != len(qualities):
            cause = "this is not a whole FASTQ record of four lines"
            raise InputError(path, line, cause, "The file may be cut short; copy it again.")
        yield Record(line, _tidy(header[1:]), bases, len(bases))


def _tidy(header: str) -> str:
    return header.replace("\t", " ").strip()


def read_segments(path: Path) -> Iterator[tuple[Record, str]]:
    """Yield the segments of a GFA 1 graph, each with its depth if the graph gives one."""
    for line, text in numbered_lines(path, MAX_SEQUENCE_LINE):
        if text.startswith("S\t"):
            _, name, bases, *tags = [*text.rstrip().split("\t"), "", ""]
            values = {tag[:2].upper(): tag[5:] for tag in tags}
            if bases == "*" and values.get("LN", "").isdecimal():
                yield _with_depth(Record(line, name, "", int(values["LN"])), values)
            elif bases == "*" or bases.isdecimal():
                cause = f"segment {name!r} has neither a sequence nor an LN tag"
                raise InputError(path, line, cause, "Give a GFA 1 graph, or the FASTA assembly.")
            elif bases:  # Assemblers leave empty segments at junctions, which are no contigs.
                yield _with_depth(Record(line, name, bases, len(bases)), values)


def _with_depth(segment: Record, tags: dict[str, str]) -> tuple[Record, str]:
    """SKESA gives no depth, but the summed counts of a segment's k-mers."""
    if "DP" not in tags and segment.length and re.fullmatch(r"[0-9]{1,18}", tags.get("KC", "")):
        return segment, repr(int(tags["KC"]) / segment.length)
    return segment, tags.get("DP", "")


def gc_share(sequence: str) -> float | None:
    """Return the share of G and C among the unambiguous bases.

    >>> gc_share("GgcANN")
    0.75
    """
    # str.count takes several times as long on so common a letter.
    kinds = sequence.encode().translate(_IS_STRONG, _NOT_ACGT)
    return int(np.count_nonzero(np.frombuffer(kinds, np.uint8))) / len(kinds) if kinds else None
