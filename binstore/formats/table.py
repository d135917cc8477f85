"""The one reader of tables of memberships or lengths. Rows stay in blocks of text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from binstore.errors import InputError
from binstore.formats import delimited
from binstore.formats.catalog import CAMI, Format
from binstore.formats.chunks import Chunk, Layout
from binstore.formats.header import FOR_TAXA, fields_of, recognise, taxa_as_bins
from binstore.formats.text import MAX_SEQUENCE_LINE, MAX_TABLE_LINE, Block, blocks

PLASMID_TAG = "@_binstore_Kind:plasmid"
"""Keeps plasmids that were exported as CAMI from coming back as genomes."""

_COMMENT = re.compile(r'^"?#.*', re.MULTILINE)
_CAMI_TAG = re.compile(r'^[ \t"]*(@.*)\n', re.MULTILINE)
_CAMI_START = re.compile(r'^[ \t"]*@(@|sample_?id *:|version *:)', re.MULTILINE | re.IGNORECASE)
_SAYS_UNBINNED = re.compile(r"^# *(\S+) \w+ (?:unclustered|unbinned)\b", re.MULTILINE)


def read_table(path: Path, needs: str, forced: Format | None = None) -> Iterator[Chunk]:
    """Yield a table's rows, in at least one chunk. ``needs`` is bin, length, or taxon as bin."""
    # Kraken2 lists every k-mer of a contig on its line.
    rest = blocks(path, MAX_SEQUENCE_LINE if needs == "taxon" else MAX_TABLE_LINE)
    first = next(rest, Block("", range(1, 1)))
    lines = delimited.head(first.text)
    if forced is CAMI or _CAMI_START.search("\n".join(lines)):
        yield from _cami(
            path, chain([first], rest), needs, _SAYS_UNBINNED.findall("\n".join(lines))
        )
        return
    layout, separator, n_skipped, repeated = recognise(path, lines, needs, forced)
    body = Block(first.text.split("\n", n_skipped)[-1], first.lines[n_skipped:])
    for text, numbers in chain([body], rest):
        if repeated and repeated in text:
            text = f"\n{text}".replace(f"\n{repeated}\n", "\n\n")[1:]
        text = _rows(path, Block(text, numbers), separator)
        text = re.sub(layout.format.ballast, "", text) if layout.format.ballast else text
        chunk = Chunk(layout, path, text, numbers)
        yield from _rewritten(chunk) if layout.format.rewrite else [chunk]


def _rows(path: Path, block: Block, separator: str) -> str:
    if "#" in block.text:
        block = block._replace(text=_COMMENT.sub("", block.text))
    return delimited.as_tabs(path, block, separator)


def _rewritten(chunk: Chunk) -> Iterator[Chunk]:
    """Pass rows through their format's own rule, and sort them by the run that they name."""
    known = chunk.layout.format
    assert known.rewrite
    fields = ("contig", "bin", "length") if "length" in chunk.layout.fields else ("contig", "bin")
    parts = defaultdict(list)
    for line, text in zip(chunk.lines, chunk.text.split("\n"), strict=False):
        if not text.strip():
            continue
        row = dict(zip(chunk.layout.fields, text.split("\t"), strict=False))
        try:
            for made in known.rewrite({**row, "last": text.rstrip().rpartition("\t")[2]}):
                owner = made.get("sample"), made.get("run")
                parts[owner].append((line, "\t".join(made[field] for field in fields)))
        except (KeyError, ValueError) as error:
            cause = f"{text[:80]!r} is not a whole row of a {known.name} table"
            raise InputError(
                chunk.path, line, cause, "Give the file as the tool wrote it."
            ) from error
    for (sample, run), rows in (parts or {(None, None): []}).items():
        yield Chunk.of(Layout(known, fields, sample, run), chunk.path, rows)


def _cami(path: Path, content: Iterable[Block], needs: str, unbinned: list[str]) -> Iterator[Chunk]:
    """Follow the sections of a CAMI file, each with its own sample and columns."""
    sample = layout = separator = None
    known = CAMI
    for is_tag, block in chain.from_iterable(map(_cut_at_tags, content)):
        line = block.lines.start
        if is_tag and block.text.startswith("@@"):
            layout = Layout(known, _cami_fields(path, block, needs), sample, unbinned=(*unbinned,))
            separator = None
            yield Chunk(layout, path, "", ())
        elif is_tag and layout and re.match(r"[^:]*\t", block.text):
            cause = "a row starts with @, which marks a header line"
            raise InputError(path, line, cause, "Take the @ off the names of reads.")
        elif is_tag:
            tag, _, value = block.text.strip('\t,;" ').partition(":")
            if delimited.column_name(tag) == "sampleid":
                sample, layout = value.strip() or None, None
            elif f"{tag}:{value}" == PLASMID_TAG:
                known = replace(CAMI, kind="plasmid")
        elif layout and block.text.strip():
            separator = separator or delimited.separators(delimited.head(block.text))[0]
            yield Chunk(layout, path, _rows(path, block, separator), block.lines)
        elif sample and (stray := re.search(r'^[^#"\s,;]', block.text, re.MULTILINE)):
            raise _no_columns(path, line + block.text.count("\n", 0, stray.start()))
    if layout is None:
        raise _no_columns(path, None)


def _cut_at_tags(block: Block) -> Iterator[tuple[bool, Block]]:
    if "@" not in block.text:
        yield False, block
        return
    end = block.text.index("\n", block.text.rindex("@")) + 1  # The pattern is slow on the rest.
    pieces = _CAMI_TAG.split(block.text[:end])
    pieces[-1] += block.text[end:]
    line = block.lines.start
    for index, text in enumerate(pieces):
        n_lines = 1 if index % 2 else text.count("\n")
        yield bool(index % 2), Block(text, range(line, line + n_lines))
        line += n_lines


def _cami_fields(path: Path, tag: Block, needs: str) -> tuple[str, ...]:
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
