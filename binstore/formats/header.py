"""Recognising a table from its first lines."""

import re
from collections.abc import Sequence
from pathlib import Path
from statistics import mode
from typing import NamedTuple

from binstore.errors import InputError, examples
from binstore.formats import catalog
from binstore.formats.catalog import FORMATS, TABLE, Format
from binstore.formats.chunks import Layout
from binstore.formats.delimited import column_name, find_columns, separators, split

_HEADER_WORDS = {
    name for known in FORMATS for names in known.columns.values() for name in names.split()
}
_WORD = re.compile(r"(?:^|[\t,;| ])[^\t,;| \d]+(?:[\t,;| ]|$)")

FOR_TAXA = "For a taxonomic binning add --kind taxon; for labels as truth, --truth-rank species."


class Header(NamedTuple):
    layout: Layout
    separator: str
    n_lines: int
    """Lines before the first row."""
    repeated: str = ""
    """The header line, which recurs in tables that were joined with cat."""


def recognise(path: Path, lines: Sequence[str], needs: str, forced: Format | None) -> Header:
    """Find out what a table is. It must give contigs, and the field that the caller needs."""
    choices = [forced.separator] if forced and forced.separator else separators(lines)
    header = _named(lines, choices, forced) or _bare(path, lines, choices[0], needs, forced)
    layout = header.layout
    if needs == "taxon":
        layout = layout._replace(fields=taxa_as_bins(layout.fields))
        if "bin" not in layout.fields and "species" not in layout.fields:
            raise _lacking(path, header.n_lines or 1, needs, _looks_like(layout))
        needs = "bin"
    elif needs == "bin" and needs not in layout.fields and {"taxon", "species"} & {*layout.fields}:
        cause = "this file gives each contig a taxon, not a bin"
        raise InputError(path, header.n_lines or 1, cause, FOR_TAXA)
    header = header._replace(layout=layout)
    if layout.format.rewrite and (needs == "bin" or needs in layout.fields):
        return header
    if needs not in layout.fields and not (needs == "length" and "start" in layout.fields):
        raise _lacking(path, header.n_lines or 1, needs, _looks_like(layout))
    if "bin" not in layout.fields:
        return header
    contig, label = layout.fields.index("contig"), layout.fields.index("bin")
    rows = (split(line, header.separator) for line in lines[header.n_lines :] if line[:1] != "#")
    pairs = [(row[contig], row[label]) for row in rows if len(row) > max(contig, label)]
    return header._replace(layout=layout._replace(first_rows=[p for p in pairs if any(p)]))


def taxa_as_bins(fields: tuple[str, ...]) -> tuple[str, ...]:
    """At each rank a taxon is just a bin, so it takes the place of any other."""
    return tuple({"taxon": "bin", "bin": ""}.get(field, field) for field in fields)


def fields_of(names: Sequence[str], known: Format) -> tuple[str, ...] | None:
    """Return what each column means, if the header is that of the format."""
    found = find_columns(names, {**known.columns, **known.optional})
    if not known.columns or not found.keys() >= known.columns.keys():
        return None
    by_place = {place: field for field, place in found.items()}
    return tuple(by_place.get(place, "") for place in range(len(names)))


def _named(lines: Sequence[str], choices: Sequence[str], forced: Format | None) -> Header | None:
    """Find a header that names the columns, below any titles."""
    candidates = [forced, TABLE] if forced else FORMATS
    for index, line in enumerate(lines):
        if not _WORD.search(line):  # Spares the work below for nearly all rows of data.
            continue
        is_last = not any(map(str.strip, lines[index + 1 :]))
        for separator in choices:
            # Prose may hold the right words, but then the rows below are not split by spaces.
            if separator == " " and separator != choices[0] and not is_last:
                continue
            names = [*map(column_name, split(line, separator))]
            if len(_HEADER_WORDS.intersection(names)) < 2:
                continue
            for known in candidates:
                if (fields := fields_of(names, known)) and re.search(known.spelling, line):
                    return Header(Layout(forced or known, fields), separator, index + 1, line)
    return None


def _bare(
    path: Path, lines: Sequence[str], separator: str, needs: str, forced: Format | None
) -> Header:
    """Work out the columns of a table whose header, if it has one, is not in the catalogue."""
    body = [(n, line) for n, line in enumerate(lines) if line.strip("\t,; ") and line[0] != "#"]
    if not body:
        if sum(separator in line.strip() for line in lines if separator != " ") > 1:
            fix = "Put the contig column first, or rename the bins."
            raise InputError(path, 1, "every row starts with #, which marks a comment", fix)
        return Header(Layout(forced or TABLE, ("contig", needs)), separator, len(lines))
    for known in [forced] if forced else FORMATS:
        if known.first_row and (header := _by_shape(body[:20], separator, needs, known)):
            return header

    rows = [(n, split(line, separator)) for n, line in body]
    filled = [sum(map(bool, cells)) for _, cells in rows]
    width = mode([n for n in reversed(filled) if n > 1] or [1])
    # A title has one field, or as many as it has words.
    is_title = [n != width and (n < 2 or separator == " ") for n in filled]
    rows = rows[is_title.index(False) if False in is_title else 0 :]
    start, first = rows[0]
    typical = next((cells for _, cells in rows if sum(map(bool, cells)) == width), first)
    used = [place for place, cell in enumerate(typical) if cell]
    order = forced.order if forced and forced.order else _default_order(needs)
    if not 2 <= width <= max(3, len(order)):
        raise _lacking(path, start + 1, needs, f"its columns are {examples(first, 5)}")

    by_place = dict(zip(used, [*order, "length"][: max(3, len(order))], strict=False))
    fields = tuple(by_place.get(place, "") for place in range(used[-1] + 1))
    if half := _half_named(fields, [cells for _, cells in rows]):
        return Header(Layout(forced or TABLE, _holding(needs, half)), separator, start + 1)
    plain = {"length": catalog.LENGTHS, "taxon": catalog.TAXA}
    known = forced or plain.get(needs) or TABLE
    guessed = needs != "length" and not (forced and forced.order)
    return Header(Layout(known, _holding(needs, fields), guessed=guessed), separator, start)


def _by_shape(
    body: Sequence[tuple[int, str]], separator: str, needs: str, known: Format
) -> Header | None:
    """Recognise a format without a header by the pattern of its rows."""
    texts = [line if known.separator else "\t".join(split(line, separator)) for _, line in body]
    rows = [text.strip() for text in texts]
    fits = [bool(re.match(known.first_row, row)) for row in rows]
    # Three of Kraken2's columns look like the contigs and lengths of a bin named C.
    may_be_bins = "taxon" in known.order and needs != "taxon" and rows[-1].count("\t") < 3
    if may_be_bins or not any(fits[-2:]) or 2 * sum(fits) < len(fits) - 2:
        return None
    # A row with several fields is no title: if it does not fit, it is reported later.
    start = next(n for n, row in enumerate(rows) if fits[n] or row.count("\t") > 1)
    return Header(Layout(known, known.order), known.separator or separator, body[start][0])


def _holding(needs: str, fields: tuple[str, ...]) -> tuple[str, ...]:
    """A column without a known title holds whatever the caller needs."""
    return tuple(needs if field == "bin" else field for field in fields)


def _default_order(needs: str) -> tuple[str, ...]:
    return ("contig", "length", "") if needs == "length" else ("contig", "bin", "length")


def _half_named(fields: tuple[str, ...], rows: Sequence[list[str]]) -> tuple[str, ...] | None:
    """Read a header such as "scaffold, organism", where one known title settles the other."""
    titles = rows[0]
    if re.search(r"\d", "".join(titles)) or any(set(titles) & set(row) - {""} for row in rows[1:]):
        return None
    names = [column_name(title).removesuffix("s") for title in titles]
    places = [place for place, field in enumerate(fields) if field][:2]
    found = find_columns(names, TABLE.columns)
    if "bin" not in fields or not set(found.values()) & set(places):
        return None
    if found.get("contig") == places[1] or found.get("bin") == places[0]:
        return swapped(fields)
    return fields


def swapped(fields: tuple[str, ...]) -> tuple[str, ...]:
    return tuple({"contig": "bin", "bin": "contig"}.get(field, field) for field in fields)


def _looks_like(layout: Layout) -> str:
    return f"it has the columns of the format {layout.format.name!r}"


def _lacking(path: Path, line: int, needs: str, found: str) -> InputError:
    if needs == "length":
        fix = "Give the assembly as FASTA, FASTQ, GFA or .fai, or a table of contig and length."
    elif needs == "taxon":
        fix = (
            "Give CAMI, Kraken2 or TAXAassign output with a row per contig, not a report. "
            "In a table of your own, name the columns 'contig' and 'taxid' or 'lineage'."
        )
    else:
        fix = (
            "Give the tool's table of contigs and bins, or its folder of bins, not a summary. "
            "In a table of your own, name the columns 'contig' and 'bin'."
        )
    return InputError(path, line, f"this file does not give each contig a {needs}: {found}", fix)
