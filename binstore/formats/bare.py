"""Recognising a table without a known header by the shape of its rows."""

import re
from collections.abc import Sequence
from pathlib import Path
from statistics import mode

from binstore.errors import InputError, examples
from binstore.formats import catalog
from binstore.formats.binners import BINNER
from binstore.formats.catalog import FORMATS, TABLE, Format
from binstore.formats.chunks import Header, Layout
from binstore.formats.delimited import column_name, find_columns, split
from binstore.formats.fit import lacking
from binstore.formats.orientation import orient, swapped


def bare_header(
    path: Path, lines: Sequence[str], separator: str, needs: str, forced: Format | None
) -> Header:
    """Work out the columns of a table whose header, if it has one, is not in the catalogue."""
    body = [(n, line) for n, line in enumerate(lines) if line.strip("\t,; ") and line[0] != "#"]
    if not body:
        if sum(separator in line.strip() for line in lines if separator != " ") > 1:
            fix = "If the rows are bins such as #1 and their contigs, add --columns bin=1,contig=2."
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
    n_titles = is_title.index(False) if False in is_title else 0
    rows = rows[n_titles:]
    start, first = rows[0]
    typical = next((cells for _, cells in rows if sum(map(bool, cells)) == width), first)
    used = [place for place, cell in enumerate(typical) if cell]
    order = forced.order if forced and forced.order else _default_order(needs)
    if not 2 <= width <= max(3, len(order)):
        raise lacking(path, start + 1, needs, f"its columns are {examples(first, 12)}")

    by_place = dict(zip(used, [*order, "length"][: max(3, len(order))], strict=False))
    fields = tuple(by_place.get(place, "") for place in range(used[-1] + 1))
    if half := _half_named(fields, [cells for _, cells in rows]):
        layout = Layout(forced or TABLE, _holding(needs, half))
        return Header(layout, separator, start + 1, lines[start])
    if needs == "bin" and not forced and (long := _with_binners([cells for _, cells in rows])):
        return Header(Layout(catalog.BY_NAME["long-table"], long), separator, start)
    known = forced or _plain_format(path, needs, [cells for _, cells in rows])
    guessed = needs != "length" and not (forced and forced.order)
    layout = Layout(known, _holding(needs, fields), guessed=guessed)
    return Header(layout, separator, start, is_assumed=not (forced and forced.order))


def _with_binners(rows: Sequence[list[str]]) -> tuple[str, ...] | None:
    """Read contigs and bins whose third column names binners, as in MAGScoT's input."""
    if not all(len(row) > 2 and not any(row[3:]) and re.match(BINNER, row[2]) for row in rows):
        return None
    found = orient([(row[0], row[1]) for row in rows if row[2] == rows[0][2]], ())
    if not found:
        return None
    return ("bin", "contig", "run") if found.is_swapped else ("contig", "bin", "run")


def _plain_format(path: Path, needs: str, rows: Sequence[list[str]]) -> Format:
    if needs != "bin":
        return catalog.LENGTHS if needs == "length" else catalog.TAXA
    # Anyone may choose the name that Vamb 3 did, but few put the bin first.
    if path.name.startswith("clusters.tsv"):
        found = orient([(row[0], row[1]) for row in rows if len(row) > 1], ())
        return catalog.BY_NAME["vamb"] if found and found.is_swapped else TABLE
    return TABLE


def _by_shape(
    body: Sequence[tuple[int, str]], separator: str, needs: str, known: Format
) -> Header | None:
    """Recognise a format without a header by the pattern of its rows."""
    separator = known.separator or separator
    texts = [line if known.separator else "\t".join(split(line, separator)) for _, line in body]
    rows = [text.strip() for text in texts]
    fits = [bool(re.match(known.first_row, row)) for row in rows]
    # Three of Kraken2's columns look like the contigs and lengths of a bin named C.
    may_be_bins = "taxon" in known.order and needs != "taxon" and rows[-1].count("\t") < 3
    if may_be_bins or not any(fits[-2:]) or 2 * sum(fits) < len(fits) - 2:
        return None
    # A row with several fields is no title: if it does not fit, it is reported later.
    start = next(n for n, row in enumerate(rows) if fits[n] or row.count("\t") > 1)
    return Header(Layout(known, known.order), separator, body[start][0])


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
