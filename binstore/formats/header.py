"""Recognising a table from its first lines."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from binstore.errors import InputError, examples
from binstore.formats import fit
from binstore.formats.bare import bare_header
from binstore.formats.catalog import CONTIG_LISTS, FORMATS, TABLE, TITLES, Format
from binstore.formats.chunks import Header, Layout
from binstore.formats.columns import Columns, by_columns
from binstore.formats.delimited import column_name, find_columns, is_row, separators, split

_WORD = re.compile(r"(?:^|[\t,;| ])[^\t,;| \d]+(?:[\t,;| ]|$)")

FOR_TAXA = "For a taxonomic binning add --kind taxon; for labels as truth, --truth-rank species."


def recognise(
    path: Path, lines: Sequence[str], needs: str, forced: Format | None, columns: Columns | None
) -> Header:
    """Find out what a table is. It must give contigs, and the field that the caller needs."""
    if columns:
        header = by_columns(path, lines, columns, forced)
    else:
        choices = [forced.separator] if forced and forced.separator else separators(lines)
        header = _named(lines, choices, forced) or bare_header(
            path, lines, choices[0], needs, forced
        )
    rows = [split(line, header.separator) for line in lines[header.n_lines :] if is_row(line)]
    layout = _for_need(path, header, needs, is_told=bool(columns))
    if header.repeated and not layout.format.rewrite:
        layout = _with_row_names(layout, rows)
        fit.check_width(path, header.n_lines, layout.fields, rows)
    header = header._replace(layout=layout)
    if header.is_assumed:
        fit.check_assumed(path, header, rows)
    if layout.format.rewrite or layout.fields.count("bin") != 1:
        return header
    contig, label = layout.fields.index("contig"), layout.fields.index("bin")
    last = max(contig, label)
    pairs = [(row[contig], row[label]) for row in rows if len(row) > last]
    if needs == "bin" and fit.are_lists([pair[0] for pair in pairs], [pair[1] for pair in pairs]):
        # A length in such a row is that of the bin.
        fields = tuple("" if field == "length" else field for field in layout.fields)
        known = replace(CONTIG_LISTS, kind=layout.format.kind, unbinned=layout.format.unbinned)
        return header._replace(layout=Layout(known, fields))
    return header._replace(layout=layout._replace(first_rows=pairs))


def _for_need(path: Path, header: Header, needs: str, *, is_told: bool) -> Layout:
    """Return the layout with the column that the caller needs, or refuse the table."""
    layout, line = header.layout, header.n_lines or 1
    fields = set(layout.fields)
    has_taxa = bool(fields & {"taxon", "genus"})
    if needs == "taxon" and has_taxa:
        return layout._replace(fields=taxa_as_bins(layout.fields))
    if needs == "length" and fields & {"length", "start", "coverage"}:
        return layout._replace(fields=tuple("" if f == "run" else f for f in layout.fields))
    if "bin" in fields and (needs == "bin" or (needs == "taxon" and is_told)):
        return layout
    if needs == "bin" and has_taxa:
        raise InputError(path, line, "this file gives each contig a taxon, not a bin", FOR_TAXA)
    titles = split(header.repeated, header.separator) if header.repeated else []
    found = (
        f"its columns are {examples(titles, 30)}"
        if titles
        else f"it is a {layout.format.name} table"
    )
    raise fit.lacking(path, line, needs, found)


def _with_row_names(layout: Layout, rows: fit.Rows) -> Layout:
    """R's write.table numbers the rows in a first column, which has no title."""
    is_longer = all(len(row) == len(layout.fields) + 1 and row[0].isdecimal() for row in rows)
    is_numbered = is_longer and [row[0] for row in rows[:3]] == ["1", "2", "3"]
    has_last = any(row[-1] for row in rows)
    return layout._replace(fields=("", *layout.fields)) if is_numbered and has_last else layout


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
    for index, line in enumerate(lines):
        if not _WORD.search(line):  # Spares the work below for nearly all rows of data.
            continue
        is_last = not any(map(str.strip, lines[index + 1 :]))
        for separator in choices:
            # Prose may hold the right words, but then the rows below are not split by spaces.
            if separator == " " and separator != choices[0] and not is_last:
                continue
            names = [*map(column_name, split(line, separator))]
            if "name" in names:  # Then an ID may well be just the number of the row.
                names = ["" if name == "id" else name for name in names]
            if len(TITLES.intersection(names)) < 2:
                continue
            if known := _format_of(line, (*names,), forced and forced.name):
                names = _with_one_contig(names, known, lines[index + 1 :], separator)
                layout = Layout(forced or known, fields_of(names, known) or ())
                return Header(layout, separator, index + 1, line)
    return None


@lru_cache(100)  # Thousands of files may have the same header.
def _format_of(line: str, names: tuple[str, ...], forced: str | None) -> Format | None:
    candidates = FORMATS
    if forced:  # Whatever the tool, a table may have plain titles, and name samples and runs.
        own = [known for known in FORMATS if known.name == forced]
        candidates = [*own, *(known for known in FORMATS if known.name == "long-table"), TABLE]
    fitting = (f for f in candidates if fields_of(names, f) and re.search(f.spelling, line))
    return next(fitting, None)


def _with_one_contig(
    names: list[str], known: Format, lines: Sequence[str], separator: str
) -> list[str]:
    """Of titles such as readID and seqID, keep those whose column tells the most rows apart."""
    accepted = known.columns.get("contig", "").split()
    rivals = [place for place, name in enumerate(names) if name in accepted and name != "id"]
    if len(rivals) < 2 or "contig" in names:
        return names
    rows = [split(line, separator) for line in lines if is_row(line)]
    n_values = {place: len({row[place] for row in rows if len(row) > place}) for place in rivals}
    best = max(rivals, key=n_values.__getitem__)
    return ["" if place in rivals and place != best else name for place, name in enumerate(names)]
