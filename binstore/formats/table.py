"""The one reader of tables of memberships or lengths. Rows stay in blocks of text."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from binstore.errors import InputError
from binstore.formats import delimited
from binstore.formats.binnings import are_interleaved, by_binning
from binstore.formats.cami import is_cami, read_cami
from binstore.formats.catalog import CAMI, Format
from binstore.formats.chunks import Chunk
from binstore.formats.columns import Columns
from binstore.formats.header import recognise
from binstore.formats.text import MAX_TABLE_LINE, Block, checked, enlarged
from binstore.log import note

_BLOCKS_SORTED_AT_ONCE = 64
"""Where binnings are interleaved, one block has too few rows of each."""


def read_table(
    path: Path,
    content: Iterator[Block],
    needs: str,
    forced: Format | None = None,
    columns: Columns | None = None,
) -> Iterator[Chunk]:
    """Yield a table's rows, in at least one chunk. ``needs`` is bin, length, or taxon as bin."""
    # Kraken2 lists every k-mer of a contig on its line.
    rest = content if needs == "taxon" else (checked(path, b, MAX_TABLE_LINE) for b in content)
    first = next(rest)
    top = delimited.head(first.text)
    if forced is CAMI or is_cami(top):
        yield from read_cami(path, chain([first], rest), needs, top)
        return
    header = recognise(path, top, needs, forced, columns)
    layout, comments = header.layout, delimited.Comments(path)
    # Comments above a table without a header may be rows of it.
    above = ["" if header.repeated or line[:1] != "#" else line for line in top[: header.n_lines]]
    body = "\n".join([*above, first.text.split("\n", header.n_lines)[-1]])
    is_plain = needs == "bin" and layout.fields == ("contig", "bin") and not layout.format.rewrite
    is_ragged = is_plain and any(
        row.rstrip().count(header.separator) > 1 for row in top[header.n_lines :]
    )
    if are_interleaved(layout.fields, (delimited.split(line, header.separator) for line in top)):
        rest = enlarged(rest, _BLOCKS_SORTED_AT_ONCE)
    for text, lines in chain([Block(body, first.lines)], rest):
        if header.repeated and header.repeated in text:
            text = f"\n{text}".replace(f"\n{header.repeated}\n", "\n\n")[1:]
        block = comments.remove(Block(text, lines), header.separator, layout.fields)
        text = delimited.as_tabs(path, block, header.separator)
        text = re.sub(layout.format.ballast, "", text) if layout.format.ballast else text
        if columns and not header.repeated:  # No header says how many fields a row may have.
            text = _first_fields(text, len(layout.fields))
        text = _without_total(path, text) if layout.fields[0] == "contig" else text
        rows = Chunk(layout, path, text, lines)
        for chunk in by_binning(_one_bin_per_row(rows) if is_ragged else rows, header.runs):
            yield _rewritten(chunk) if layout.format.rewrite else chunk
    comments.report()


def _first_fields(text: str, n_fields: int) -> str:
    if text.count("\t") == text.count("\n") * (n_fields - 1):
        return text
    return re.sub(rf"(?m)^((?:[^\t\n]*\t){{{n_fields - 1}}}[^\t\n]*)\t.*", r"\1", text)


def _one_bin_per_row(chunk: Chunk) -> Chunk:
    """Read the further fields of a row as further bins, if other rows have each as their bin."""
    rows = [text.rstrip("\t").split("\t") for text in chunk.text.split("\n")]
    bins = {row[1] for row in rows if len(row) == 2}
    memberships = []
    for line, (contig, *labels) in zip(chunk.lines, rows, strict=False):
        rests = labels if labels and bins.issuperset(labels) else ["\t".join(labels)]
        memberships += [(line, f"{contig}\t{rest}") for rest in rests]
    return Chunk.of(chunk.layout, chunk.path, memberships)


def _without_total(path: Path, text: str) -> str:
    """Take out a spreadsheet's last row of sums, which would pass for a contig."""
    start = text.rstrip().rfind("\n") + 1
    if not re.match(r"(?i)(grand )?total:?\t", text[start:]):
        return text
    note(f"{path}: skipped the last row, which holds totals")
    return text[:start] + "\n" * text.count("\n", start)


def _rewritten(chunk: Chunk) -> Chunk:
    """Pass rows through their format's own rule."""
    known = chunk.layout.format
    assert known.rewrite
    fields = ("contig", "bin", "length") if "length" in chunk.layout.fields else ("contig", "bin")
    rows: list[tuple[int, str]] = []
    for line, text in zip(chunk.lines, chunk.text.split("\n"), strict=False):
        if not text.strip():
            continue
        row = dict(zip(chunk.layout.fields, text.split("\t"), strict=False))
        try:
            made = known.rewrite({**row, "last": text.rstrip().rpartition("\t")[2]})
            rows += [(line, "\t".join(map(cells.__getitem__, fields))) for cells in made]
        except (KeyError, ValueError) as error:
            cause = f"{text[:80]!r} is not a whole row of a {known.name} table"
            fix = "Give the file as the tool wrote it."
            raise InputError(chunk.path, line, cause, fix) from error
    return Chunk.of(chunk.layout._replace(fields=fields), chunk.path, rows)
