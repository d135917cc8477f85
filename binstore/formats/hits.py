"""Alignments of contigs to longer sequences: BLAST's tabular formats (6, 7 and 10) and PAF."""

import re
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from binstore.errors import InputError
from binstore.formats import delimited
from binstore.formats.text import MAX_SEQUENCE_LINE, MAX_TABLE_LINE, Block, blocks

# Each field's names in BLAST's -outfmt, and in the "# Fields:" line of format 7.
_REQUIRED = {
    "contig": "qseqid qaccver qacc queryid queryaccver queryacc query",
    "sequence": "sseqid saccver sacc subjectid subjectaccver subjectacc subject",
    "identity": "pident %identity identity",
    "contig_start": "qstart",
    "contig_stop": "qend",
}
_OPTIONAL = {
    "start": "sstart",
    "stop": "send",
    "contig_bp": "qlen querylength",
    "sequence_bp": "slen subjectlength",
}
_BLAST = "contig sequence identity aligned_bp - - contig_start contig_stop start stop - last"
_PAF = (
    "contig contig_bp contig_start contig_stop - sequence sequence_bp start stop "
    "matches aligned_bp last"
)
FIELDS = {*_BLAST.split(), *_PAF.split()} - {"-"}
_NUMBER = re.compile(r"\d[\d.,e+-]*")
_LONG_TAG = re.compile(r"\t(?:cg|cs|ds|MD):Z:[^\t\n]*")


class HitLayout(NamedTuple):
    """What the top of a file says about its hits."""

    columns: Mapping[str, int]
    """The place of each field, from 0. A whole line has the field ``last``, if there is one."""
    first_line: int
    header: str = ""
    """The header line, which recurs in files that were joined with cat."""

    @property
    def is_paf(self) -> bool:
        return "matches" in self.columns


def hit_layout(path: Path) -> HitLayout | None:
    """Read up to the first hit of a file in which the contigs are the queries, if it has one."""
    columns, header, title = None, "", None
    with closing(hit_blocks(path)) as content:
        for line, text in (row for b in content for row in _lines(b)):
            cells, is_comment = text.split("\t"), text.startswith("#")
            if not is_comment and sum(map(bool, map(_NUMBER.fullmatch, cells))) >= 3:
                is_paf = cells[4:5] in (["+"], ["-"], ["*"])
                standard = {name: n for n, name in enumerate((_PAF if is_paf else _BLAST).split())}
                return HitLayout(columns or standard, line, header)
            if named := _named_columns(cells):
                columns, header = named, text
            elif text.strip() and not is_comment:
                title = title or (line, text)
    if title and not header:
        raise not_a_hit(path, *title)
    return None


def hit_blocks(path: Path) -> Generator[Block]:
    """Yield the lines with tabs between their fields, and without the tags that spell out bases."""
    separator = None
    for block in blocks(path, MAX_SEQUENCE_LINE):
        separator = separator or delimited.separators(delimited.head(block.text))[0]
        text = _LONG_TAG.sub("", delimited.as_tabs(path, block, separator))
        if len(text) > MAX_TABLE_LINE:  # Only a block's last line can be so long.
            raise not_a_hit(path, block.lines[-1], text[text.rfind("\n", 0, -1) + 1 :])
        yield block._replace(text=text)


def _lines(block: Block) -> Iterator[tuple[int, str]]:
    return zip(block.lines, block.text.split("\n"), strict=False)


def _named_columns(cells: Sequence[str]) -> dict[str, int] | None:
    if cells[0].startswith("# Fields:"):
        cells = ",".join(cells).removeprefix("# Fields:").split(",")
    found = delimited.find_columns([*map(delimited.column_name, cells)], _REQUIRED | _OPTIONAL)
    return found if found.keys() >= _REQUIRED.keys() else None


def not_a_hit(path: Path, line: int, text: str) -> InputError:
    shown = text.replace("\t", " ")[:80]
    fixes = {
        ">": "To have an assembly aligned to genomes, give it as --contigs.",
        "{": "Give a BinBencher reference to `binstore ingest --truth`.",
    }
    usual = "Use blastn -outfmt 6 or minimap2 -c -P. For other BLAST columns, use -outfmt 7."
    cause = f"{shown!r} is neither a whole line of PAF nor one of BLAST's 12 columns"
    return InputError(path, line, cause, fixes.get(text[:1], usual))
