"""Recognising a table from its first lines."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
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
            raise _lacking(path, header.n_lines or 1, needs, f"it is a {layout.format.name} table")
        needs = "bin"
    elif needs == "bin" and needs not in layout.fields and {"taxon", "species"} & {*layout.fields}:
        raise taxa_for_bins(path, header.n_lines or 1)
    header = header._replace(layout=layout)
    if layout.format.rewrite:
        return header
    if needs not in layout.fields and not (needs == "length" and "start" in layout.fields):
        raise _lacking(path, header.n_lines or 1, needs, f"it is a {layout.format.name} table")
    if "bin" not in layout.fields:
        return header
    contig, label = layout.fields.index("contig"), layout.fields.index("bin")
    rows = (split(line, header.separator) for line in lines[header.n_lines :] if line[:1] != "#")
    pairs = [(row[contig], row[label]) for row in rows if len(row) > max(contig, label)]
    return header._replace(layout=layout._replace(first_rows=[p for p in pairs if any(p)]))


def taxa_as_bins(fields: tuple[str, ...]) -> tuple[str, ...]:
    """At each rank a taxon is just a bin, so it takes the place of any other."""
    return tuple({"taxon": "bin", "bin": ""}.get(field, field) for field in fields)


def taxa_for_bins(path: Path, line: int) -> InputError:
    fix = "To score taxonomic binners add --kind taxon; for labels as truth, --truth-rank species."
    return InputError(path, line, "this file gives each contig a taxon, not a bin", fix)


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
                if fields := fields_of(names, known):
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
        for start, line in body[:4] if known.first_row else ():
            row = line if known.separator else "\t".join(split(line, separator))
            if re.match(known.first_row, row.strip()):
                return Header(Layout(known, known.order), known.separator or separator, start)

    rows = [(n, split(line, separator)) for n, line in body]
    filled = [sum(map(bool, cells)) for _, cells in rows]
    width = mode([n for n in reversed(filled) if n > 1] or [1])
    # A title has one field, or as many as it has words.
    is_title = [n != width and (n < 2 or separator == " ") for n in filled]
    rows = rows[is_title.index(False) if False in is_title else 0 :]
    start, first = rows[0]
    used = [place for place, cell in enumerate(first) if cell]
    order = forced.order if forced and forced.order else _default_order(needs)
    if not 2 <= width <= max(3, len(order)):
        raise _lacking(path, start + 1, needs, f"its columns are {examples(first, 5)}")

    by_place = dict(zip(used, (*order, "length"), strict=False))
    fields = tuple(by_place.get(place, "") for place in range(used[-1] + 1))
    if half := _half_named(fields, [cells for _, cells in rows]):
        return Header(Layout(forced or TABLE, _holding(needs, half)), separator, start + 1)
    plain = {"length": catalog.LENGTHS, "taxon": catalog.TAXA}
    known = forced or plain.get(needs) or _by_file_name(path)
    guessed = needs != "length" and not (forced and forced.order)
    return Header(Layout(known, _holding(needs, fields), guessed=guessed), separator, start)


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
    names = [*map(column_name, titles)]
    places = [place for place, field in enumerate(fields) if field][:2]
    found = find_columns(names, TABLE.columns)
    if "bin" not in fields or not set(found.values()) & set(places):
        return None
    if found.get("contig") == places[1] or found.get("bin") == places[0]:
        return swapped(fields)
    return fields


def swapped(fields: tuple[str, ...]) -> tuple[str, ...]:
    return tuple({"contig": "bin", "bin": "contig"}.get(field, field) for field in fields)


def _by_file_name(path: Path) -> Format:
    """Name the tool behind a table of two bare columns, which all look alike."""
    named = (known for known in FORMATS if known.order and known.file_name)
    return next((known for known in named if re.search(known.file_name, path.name)), TABLE)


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


class Orientation(NamedTuple):
    is_swapped: bool
    titles: list[tuple[str, str]]
    """Leading rows, as (contig, bin), that are an unknown header or title."""


def orient(rows: Sequence[tuple[str, str]], known: Collection[str]) -> Orientation | None:
    """Tell which of two bare columns holds the contigs; None if nothing tells.

    It is the one with more distinct known contigs or, failing that, more distinct values.

    >>> orient([("b1", "c1"), ("b2", "c2")], known={"c1", "c2"})
    Orientation(is_swapped=True, titles=[])
    """
    columns = [[first_word(row[side]) for row in rows] for side in (0, 1)]
    left, right = ((len({*column} & {*known}), len({*column})) for column in columns)
    if left == right and columns[0] != columns[1]:
        return None
    is_swapped = right > left
    contigs = columns[is_swapped]
    labels = Counter(row[not is_swapped] for row in rows)
    # Only in a table of otherwise known contigs is a stranger in a bin of its own no contig.
    n_titles = next((n for n, contig in enumerate(contigs) if contig in known), 0)
    leading = [(row[is_swapped], row[not is_swapped]) for row in rows[:n_titles]]
    stand_out = n_titles <= 3 and all(contig in known for contig in contigs[n_titles:])
    are_titles = all(labels[label] == 1 and not _same_shape(name, known) for name, label in leading)
    return Orientation(is_swapped, leading if stand_out and are_titles else [])


def _same_shape(name: str, known: Collection[str]) -> bool:
    """Say whether a name is a known one but for its numbers."""
    return re.sub(r"\d+", "0", first_word(name)) in {re.sub(r"\d+", "0", other) for other in known}


def first_word(name: str) -> str:
    return name.partition(" ")[0]
