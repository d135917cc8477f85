"""Telling files of sequences from tables."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from binstore.formats.catalog import FASTA, GFA, Format
from binstore.formats.text import MAX_SEQUENCE_LINE, Block, blocks

_STARTS = {
    FASTA: re.compile(r"\s*(?:>.*\n\s*(?:[A-Za-z*.-]+ *\n|>|$)|@.*\n.*\n\+)"),
    GFA: re.compile(r"(?:#.*\n)*(?:H\t[A-Za-z]{2}:|S\t\S+\t[A-Za-z*]+\s)"),
}


def sniff(path: Path) -> Format | None:
    """Return FASTA, which stands for FASTQ too, or GFA; None for any other file."""
    return sniffed(path)[0]


def sniffed(path: Path) -> tuple[Format | None, Iterator[Block]]:
    """Return the same, and the file's text in at least one block, so that it is opened once."""
    rest = blocks(path, MAX_SEQUENCE_LINE)
    first = next(rest, Block("", range(1, 1)))
    known = next((known for known, start in _STARTS.items() if start.match(first.text)), None)
    return known, chain([first], rest)
