"""Telling files of sequences from tables."""

import re
from contextlib import closing
from pathlib import Path

from binstore.formats.catalog import FASTA, GFA, Format
from binstore.formats.text import MAX_SEQUENCE_LINE, blocks

_STARTS = {
    FASTA: re.compile(r"\s*(?:>.*\n\s*(?:[A-Za-z*.-]+ *\n|>|$)|@.*\n.*\n\+)"),
    GFA: re.compile(r"(?:#.*\n)*(?:H\t[A-Za-z]{2}:|S\t\S+\t[A-Za-z*]+\s)"),
}


def sniff(path: Path) -> Format | None:
    """Return FASTA, which stands for FASTQ too, or GFA; None for any other file."""
    with closing(blocks(path, MAX_SEQUENCE_LINE)) as content:
        text = next((block.text for block in content), "")
    return next((known for known, start in _STARTS.items() if start.match(text)), None)
