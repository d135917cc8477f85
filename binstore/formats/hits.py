"""Alignments of contigs to longer sequences: BLAST's tabular formats (6, 7 and 10) and PAF."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from binstore.errors import InputError
from binstore.formats import delimited
from binstore.formats.text import MAX_SEQUENCE_LINE, blocks

# Each field's names in BLAST's -outfmt, and in the "# Fields:" line of format 7.
_NAMES = {
    "contig": "qseqid qaccver qacc queryid queryaccver queryacc query",
    "reference": "sseqid saccver sacc subjectid subjectaccver subjectacc subject",
    "identity": "pident %identity identity",
    "start": "qstart",
    "end": "qend",
    "contig_bp": "qlen querylength",
    "reference_bp": "slen subjectlength",
}
_STANDARD = {"contig": 0, "reference": 1, "identity": 2, "aligned_bp": 3, "start": 6, "end": 7}
_N_STANDARD = 12
_NUMBER = re.compile(r"\d[\d.,e+-]*")


class Hit(NamedTuple):
    line: int
    contig: str
    reference: str
    identity: float
    """In percent."""
    start: int
    end: int
    """The stretch of the contig, from 0 and without its end."""
    contig_bp: int | None
    reference_bp: int | None
    is_secondary: bool = False


def read_hits(path: Path) -> Iterator[Hit]:
    """Yield the hits of a file in which the contigs are the queries."""
    columns: Mapping[str, int] = _STANDARD
    header, title, has_started = None, None, False
    for line, cells in _rows(path):
        is_comment = cells[0].startswith("#")
        if is_comment or (not has_started and sum(map(bool, map(_NUMBER.fullmatch, cells))) < 3):
            if named := _named_columns(cells):
                columns, header = named, cells
            elif not is_comment:
                title = title or (line, cells)
        elif cells != header:
            has_started = True
            try:
                is_paf = columns is _STANDARD and cells[4] in ("+", "-", "*")
                yield from _paf(path, line, cells) if is_paf else [_blast(line, cells, columns)]
            except (ValueError, IndexError) as error:
                raise _not_a_hit(path, line, cells) from error
    if title and not (has_started or header):
        raise _not_a_hit(path, *title)


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    content = blocks(path, MAX_SEQUENCE_LINE)  # An alignment's CIGAR string can be very long.
    if first := next(content, None):
        separator = delimited.separators(delimited.head(first.text))[0]
        for block in chain([first], content):
            rows = delimited.as_tabs(path, block, separator).split("\n")
            for line, row in zip(block.lines, rows, strict=False):
                if row.strip():
                    yield line, row.split("\t")


def _named_columns(cells: Sequence[str]) -> dict[str, int] | None:
    if cells[0].startswith("# Fields:"):
        cells = ",".join(cells).removeprefix("# Fields:").split(",")
    found = delimited.find_columns([*map(delimited.column_name, cells)], _NAMES)
    return found if found.keys() >= _NAMES.keys() & _STANDARD.keys() else None


def _blast(line: int, cells: Sequence[str], columns: Mapping[str, int]) -> Hit:
    first, last = sorted((int(cells[columns["start"]]), int(cells[columns["end"]])))
    identity = float(cells[columns["identity"]].replace(",", "."))
    # Without a header, only the numbers themselves show that these are the standard columns.
    is_odd = columns is _STANDARD and (
        len(cells) < _N_STANDARD or last - first >= int(cells[columns["aligned_bp"]])
    )
    if is_odd or first < 1 or not 1 < identity <= 100:
        raise ValueError
    contig_bp = int(cells[columns["contig_bp"]]) if "contig_bp" in columns else None
    reference_bp = int(cells[columns["reference_bp"]]) if "reference_bp" in columns else None
    contig, reference = cells[columns["contig"]], cells[columns["reference"]]
    return Hit(line, contig, reference, identity, first - 1, last, contig_bp, reference_bp)


def _paf(path: Path, line: int, cells: Sequence[str]) -> Iterator[Hit]:
    if cells[5] == "*":  # A contig without a hit.
        return
    contig_bp, start, end, reference_bp, matches, aligned_bp, _ = (
        int(cells[place]) for place in (1, 2, 3, 6, 9, 10, 11)
    )
    if not (0 <= start < end and 0 < matches <= aligned_bp):
        raise ValueError
    tags = {tag[:2] for tag in cells[12:]}
    if "s1" in tags and "NM" not in tags:
        cause = "minimap2 did not align the bases, so the file understates the identity"
        raise InputError(path, line, cause, "Run minimap2 again with -c -P.")
    identity = 100 * matches / aligned_bp
    yield Hit(
        line, cells[0], cells[5], identity, start, end, contig_bp, reference_bp, "tp:A:S" in cells
    )


def _not_a_hit(path: Path, line: int, cells: Sequence[str]) -> InputError:
    return InputError(
        path,
        line,
        f"{' '.join(cells)[:80]!r} is neither a whole line of PAF nor one of BLAST's 12 columns",
        "Use blastn -outfmt 6 or minimap2 -c -P. For other BLAST columns, use -outfmt 7.",
    )
