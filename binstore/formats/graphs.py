"""Ready-made graphs of reads or contigs: CLAME's adjacency list, edge lists, PAF and GFA."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from binstore.errors import InputError, counted
from binstore.formats.catalog import FORMATS
from binstore.formats.delimited import (
    HEAD_LINES,
    as_tabs,
    column_name,
    find_columns,
    separators,
    split,
    top_lines,
)
from binstore.formats.header import fields_of
from binstore.formats.text import MAX_SEQUENCE_LINE, blocks, numbered_lines

Edges = Iterator[tuple[str, str]]
"""Pairs of names. A name paired with itself is a node, and no edge."""

_PAF_ROW = re.compile(r"\S+(\t\d+){3}\t[+*-]\t\S+(\t\d+){5}\b")
_GFA_ROW = re.compile(r"H\t\w\w:\w:|S\t\S+\t[A-Za-z*]*(\t|$)|L(\t\S+\t[+-]){2}")
_EDGE_COLUMNS = {"one": "source from query", "other": "target to subject"}


def first_lines(path: Path) -> list[str]:
    """Return the lines at the top of a file that are neither blank nor comments."""
    if path.exists() and not path.is_file():
        raise InputError(
            path, None, "this is not a regular file", "Give a file, not a pipe or folder."
        )
    return [line for line in top_lines(path) if line.strip(" \t,;") and line[0] not in "#;"]


def read_edges(path: Path, overlap_bp: int) -> Edges:
    """Read a graph, whose format is told by its content. Shorter PAF alignments are no edges."""
    lines = first_lines(path)
    if any(map(_PAF_ROW.match, lines)):
        return _paf(path, overlap_bp)
    if any(map(_GFA_ROW.match, lines)):
        return _gfa(path)
    # A line of CLAME's list starts with its own number, from 0, and ends in a tab.
    is_numbered = all(line.split()[0] == str(n) for n, line in enumerate(lines))
    if lines and is_numbered and (".result" in path.name or lines[0].endswith("\t")):
        return _adjacency_list(path)
    return _edge_list(path, lines)


def _content(path: Path) -> Iterator[tuple[int, str]]:
    lines = numbered_lines(path, MAX_SEQUENCE_LINE)
    return ((line, text) for line, text in lines if text.strip() and text[0] != "#")


def _paf(path: Path, overlap_bp: int) -> Edges:
    for line, text in _content(path):
        if not _PAF_ROW.match(text):
            fix = "A row needs 12 fields between tabs. The file may be cut short."
            raise InputError(path, line, "this is not a row of PAF", fix)
        fields = text.split("\t", 11)
        yield fields[0], fields[5] if int(fields[10]) >= overlap_bp else fields[0]


def _gfa(path: Path) -> Edges:
    for line, text in _content(path):
        if text[0] in "SLE":
            if not _GFA_ROW.match(text):
                fix = "Give a whole GFA 1 file, with tabs between the fields."
                raise InputError(path, line, "this is not a segment or link of GFA 1", fix)
            fields = text.split("\t", 4)
            yield fields[1], fields[3 if text[0] == "L" else 1]


def _adjacency_list(path: Path) -> Edges:
    index = _index_beside(path)
    names = {text.split()[-1]: text.split()[0].lstrip(">@") for _, text in _content(index)}
    n_rows = 0
    for line, text in _content(path):
        try:
            row = [names[number] for number in text.split()]
        except KeyError as error:
            fix = "Check that both files come from the same run of CLAME."
            raise InputError(path, line, f"{index} has no read number {error}", fix) from error
        n_rows += 1
        yield from ((row[0], name) for name in row)
    if n_rows != len(names):
        cause = f"it lists {counted(n_rows, 'read')}, but {index} has {len(names):,}"
        raise InputError(path, None, cause, "Check that both are whole and from the same run.")


def _index_beside(path: Path) -> Path:
    stem = path.name.rsplit(".result", 1)[0]
    for other in sorted(path.parent.iterdir()):
        if re.fullmatch(rf"{re.escape(stem)}\.index(\.\w+)?", other.name):
            return other
    cause = f"CLAME's list numbers the reads, and {stem}.index with their names is not beside it"
    raise InputError(path, None, cause, "Keep both files of `clame -print` in one folder.")


def _edge_list(path: Path, top: list[str]) -> Edges:
    separator = separators(top)[0]
    header_line, one, other = _edge_columns(path, separator)
    width = 0
    for block in blocks(path):
        rows = as_tabs(path, block, separator).split("\n")
        for line, row in zip(block.lines, rows, strict=False):
            if line <= header_line or not row.strip("\t") or row[0] == "#":
                continue
            fields = row.split("\t")
            width = width or max(len(fields), one + 1, other + 1)
            # Longer rows would be an adjacency list, of which only the first edges were read.
            if len(fields) < width or any(fields[width:]) or not (fields[one] and fields[other]):
                cause = f"{row[:60]!r} is not an edge like the rows around it"
                fix = "Give reads, PAF, GFA, CLAME's .result, or two names a row and equal columns."
                raise InputError(path, line, cause, fix)
            yield fields[one].partition(" ")[0], fields[other].partition(" ")[0]


def _edge_columns(path: Path, separator: str) -> tuple[int, int, int]:
    """Return the line of the header, or 0, and the places of an edge's two ends."""
    for line, text in islice(numbered_lines(path), HEAD_LINES):
        names = [*map(column_name, split(text, separator))]
        found = find_columns(names, _EDGE_COLUMNS)
        if len(found) == len(_EDGE_COLUMNS) and text[0] != "#":
            return line, found["one"], found["other"]
        if any(fields_of(names, known) for known in FORMATS):
            fix = "Give reads or their graph. To load a binning or contigs, use `binstore ingest`."
            raise InputError(path, line, "this is the header of a table, not of a graph", fix)
    return 0, 0, 1
