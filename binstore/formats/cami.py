"""The CAMI binning format: sections of rows, each under its sample and its columns."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from binstore.errors import InputError
from binstore.formats import delimited, fit
from binstore.formats.catalog import CAMI
from binstore.formats.chunks import Chunk, Layout
from binstore.formats.header import FOR_TAXA, fields_of, taxa_as_bins
from binstore.formats.text import Block

_PLASMID_TAG = "@_binstore_Kind:plasmid"
"""Keeps plasmids that were exported as CAMI from coming back as genomes."""
_EMPTY_SAMPLES = "# Samples without a bin:\t"

_TAG = re.compile(r'^[ \t"]*(@.*)\n', re.MULTILINE)
_START = re.compile(r'^[ \t"]*@(@|sample_?id *:|version *:)', re.MULTILINE | re.IGNORECASE)
_SAYS_UNBINNED = re.compile(
    r"#\s*(\S+)\s+(?:represents|means|holds|contains|is)\s+un(?:clustered|binned)\b", re.IGNORECASE
)


def section(sample: str, titles: Sequence[str], *, is_plasmid: bool) -> str:
    """Return the lines above a sample's rows."""
    tags = ["@Version:0.10.0", f"@SampleID:{sample}", *([_PLASMID_TAG] if is_plasmid else [])]
    return "\n".join([*tags, "@@" + "\t".join(titles), ""])


def empty_samples(samples: Sequence[str]) -> str:
    """Return a comment by which samples that have no section are read back."""
    return _EMPTY_SAMPLES + "\t".join(samples) + "\n" if samples else ""


def is_cami(top: Sequence[str]) -> bool:
    return bool(_START.search("\n".join(top)))


def read_cami(
    path: Path, content: Iterable[Block], needs: str, top: Sequence[str]
) -> Iterator[Chunk]:
    """Follow the sections of a CAMI file. ``top`` is its first lines."""
    remarks = re.findall('\n"?(#.*)', "\n".join(["", *top]))
    unbinned = tuple(found[1] for found in map(_SAYS_UNBINNED.match, remarks) if found)
    sample = layout = separator = None
    known, comments = CAMI, delimited.Comments(path)
    for is_tag, block in chain.from_iterable(map(_cut_at_tags, content)):
        line = block.lines.start
        if is_tag and block.text.startswith("@@"):
            layout = Layout(known, _fields(path, block, needs), sample, unbinned=unbinned)
            separator = None
            yield Chunk(layout, path, "", ())
        elif is_tag and layout and re.match(r"[^:]*\t", block.text):
            cause = "a row starts with @, which marks a header line"
            raise InputError(path, line, cause, "Take the @ off the names of reads.")
        elif is_tag:
            tag, _, value = block.text.strip('\t,;" ').partition(":")
            if delimited.column_name(tag) == "sampleid":
                sample, layout = value.strip() or None, None
            elif f"{tag}:{value}" == _PLASMID_TAG:
                known = replace(CAMI, kind="plasmid")
        elif layout and block.text.strip():
            separator = separator or _separator(path, block, layout)
            block = comments.remove(block, separator, layout.fields)
            yield Chunk(layout, path, delimited.as_tabs(path, block, separator), block.lines)
        elif sample and (stray := re.search(r'^[^#"\s,;]', block.text, re.MULTILINE)):
            raise _no_columns(path, line + block.text.count("\n", 0, stray.start()))
    if layout is None:
        raise _no_columns(path, None)
    comments.report()
    for line_text in remarks:
        if line_text.startswith(_EMPTY_SAMPLES):
            for name in filter(None, line_text.split("\t")[1:]):
                yield Chunk(layout._replace(sample=name), path, "", ())


def _separator(path: Path, first: Block, layout: Layout) -> str:
    """Return the separator of a section, by which its first rows must have all their fields."""
    top = delimited.head(first.text)
    separator = delimited.separators(top)[0]
    rows = (delimited.split(line, separator) for line in top if delimited.is_row(line))
    fit.check_width(path, first.lines.start, layout.fields, rows)
    return separator


def _cut_at_tags(block: Block) -> Iterator[tuple[bool, Block]]:
    if "@" not in block.text:
        yield False, block
        return
    end = block.text.index("\n", block.text.rindex("@")) + 1  # The pattern is slow on the rest.
    pieces = _TAG.split(block.text[:end])
    pieces[-1] += block.text[end:]
    line = block.lines.start
    for index, text in enumerate(pieces):
        n_lines = 1 if index % 2 else text.count("\n")
        yield bool(index % 2), Block(text, range(line, line + n_lines))
        line += n_lines


def _fields(path: Path, tag: Block, needs: str) -> tuple[str, ...]:
    names = [delimited.column_name(name) for name in re.findall(r"[^\s,;|]+", tag.text)]
    fields = fields_of(names, CAMI) or ()
    if needs not in fields:
        column = {"bin": "BINID", "taxon": "TAXID", "length": "LENGTH"}[needs]
        lacking = column if fields else "SEQUENCEID"
        fix = FOR_TAXA if needs == "bin" and "taxon" in fields else "Add it."
        raise InputError(path, tag.lines.start, f"the @@ line has no {lacking} column", fix)
    return taxa_as_bins(fields) if needs == "taxon" else fields


def _no_columns(path: Path, line: int | None) -> InputError:
    fix = "Put a line such as '@@SEQUENCEID<tab>BINID' after @SampleID and above the rows."
    return InputError(path, line, "this CAMI section does not name its columns", fix)
