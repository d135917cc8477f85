"""The user's own word on what the columns of a table mean: the option --columns."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import mode

from binstore.errors import BinstoreError, InputError, counted, examples, require_known
from binstore.formats import catalog
from binstore.formats.catalog import Format
from binstore.formats.chunks import Header, Layout
from binstore.formats.delimited import column_name, is_number, separators, split, top_lines
from binstore.formats.sniffing import sniff
from binstore.log import note

FIELDS = ("contig", "bin", "genome", "taxon", "length", "coverage", "sample", "assembly", "run")
_LABELS = {"bin", "genome", "taxon"}
_EXAMPLE = "Write it as in contig=ID,bin=cluster, or with positions as in contig=1,bin=3."

ColumnSpec = str | Mapping[str, str | int | Sequence[str | int]]


@dataclass(frozen=True)
class Columns:
    """Fields, each with the title of its column or its position, from 1."""

    pairs: tuple[tuple[str, str], ...]

    @classmethod
    def parse(cls, spec: ColumnSpec) -> Columns:
        """Read the text of --columns, or a mapping from fields to columns.

        >>> print(Columns.parse("bin=A, B,contig=1"), Columns.parse({"contig": 1, "bin": ["A"]}))
        contig=1,bin=A,bin=B contig=1,bin=A
        """
        pairs = [*(_from_text(spec) if isinstance(spec, str) else _from_mapping(spec))]
        for field, column in pairs:
            require_known("field of --columns", field, FIELDS)
            if not column or (column.isdecimal() and not column.strip("0")):
                raise BinstoreError(f"--columns gives {field} no title or position", _EXAMPLE)
        counts = Counter(field for field, _ in pairs)
        if "contig" not in counts or not counts.keys() & {*_LABELS, "length", "coverage"}:
            cause = "--columns needs the contig, and a bin, genome, taxon, length or coverage"
            raise BinstoreError(cause, _EXAMPLE)
        if repeated := [field for field, n in counts.items() if n > 1 and field != "bin"]:
            fix = "Only bin may have several columns. Leave the commas out of a title."
            raise BinstoreError(f"--columns gives {repeated[0]} several columns", fix)
        if counts["bin"] > 1 and "run" in counts:
            cause = "--columns names the runs twice: by run, and by several bin columns"
            raise BinstoreError(cause, "Leave out run, or give one bin column.")
        return cls(tuple(sorted(pairs, key=lambda pair: FIELDS.index(pair[0]))))

    def __str__(self) -> str:
        return ",".join(f"{field}={column}" for field, column in self.pairs)

    @property
    def fields(self) -> list[str]:
        return [field for field, _ in self.pairs]

    @property
    def titles(self) -> list[str]:
        return [column for _, column in self.pairs if not column.isdecimal()]

    def for_file(self, path: Path, role: str, *, has_runs: bool) -> Columns | None:
        """Return the columns of one of a command's files, or None if they are not about it.

        Titles are about every table that has them. Positions are about one role: the runs if
        they place a bin, the truth if a genome or there is no run, and else the contigs.
        """
        own = self._for_role(role)
        if own is None or not path.is_file() or sniff(path):
            return None
        is_meant = role in self._meant_roles(has_runs)
        if len(own.titles) < len(own.pairs):
            return own if is_meant else None
        n_found = _best_header(top_lines(path), own.titles)[0]
        if is_meant and not n_found:
            note(f"{path} has none of the titles in --columns, and is read without them")
        return own if n_found == len(own.pairs) or (is_meant and n_found) else None

    def _meant_roles(self, has_runs: bool) -> set[str]:
        labels = _LABELS.intersection(self.fields)
        if "genome" in labels:
            return {"truth", "run"}
        return {"run" if has_runs else "truth"} if labels else {"contigs"}

    def _for_role(self, role: str) -> Columns | None:
        """Keep the fields that a role has use for. A truth's genomes are its bins."""
        has_genome = "genome" in self.fields
        unused, needed = {
            "contigs": ({*_LABELS, "run"}, {"length", "coverage"}),
            "truth": ({"bin", "run"} if has_genome else {"run"}, _LABELS),
            "run": ({"genome", "taxon"} if has_genome else set(), _LABELS),
        }[role]
        pairs = [(field, column) for field, column in self.pairs if field not in unused]
        if not any(field in needed for field, _ in pairs):
            return None
        return Columns(tuple((field.replace("genome", "bin"), column) for field, column in pairs))


def _from_text(text: str) -> Iterable[tuple[str, str]]:
    field = None
    for item in text.split(","):
        name, equals, column = item.partition("=")
        if not (equals or field):
            raise BinstoreError(f"--columns does not say what {item!r} holds", _EXAMPLE)
        field = name.strip().lower() if equals else field
        yield str(field), (column if equals else item).strip()


def _from_mapping(spec: Mapping[str, str | int | Sequence[str | int]]) -> Iterable[tuple[str, str]]:
    for field, given in spec.items():
        for column in [given] if isinstance(given, str | int) else given:
            yield field, str(column).replace(",", " ").strip()


def _letters(title: str) -> str:
    return re.sub(r"[\W_]", "", title).casefold()


def _places(title: str, cells: Sequence[str]) -> list[int]:
    """Find a title as it is written, or else whatever its case and punctuation."""
    exact = [place for place, cell in enumerate(cells) if cell == title]
    letters = _letters(title)
    return exact or [place for place, cell in enumerate(cells) if _letters(cell) == letters != ""]


def _best_header(lines: Sequence[str], titles: Sequence[str]) -> tuple[int, int, str]:
    """Return how many of the titles the best line has, its index and its separator."""
    best, choices = (0, 0, "\t"), separators(lines)
    for index, line in enumerate(lines):
        letters = _letters(line)
        if any(_letters(title) in letters for title in titles):
            # Prose may hold the titles, but then the rows below are not split by spaces.
            for separator in (s for s in choices if s != " " or s == choices[0]):
                cells = split(line, separator)
                n_found = sum(bool(_places(title, cells)) for title in titles)
                best = max(best, (n_found, index, separator), key=lambda found: found[0])
    return best


def by_columns(path: Path, lines: Sequence[str], columns: Columns, forced: Format | None) -> Header:
    """Lay out a table as the user says."""
    n_found, index, separator = _best_header(lines, columns.titles)
    if not n_found:
        separator = separators(lines)[0]
        index, has_header = _first_row(lines, separator, columns)
    else:
        has_header = True
    known = _format(columns, forced)
    if index == len(lines):
        return Header(Layout(known, tuple(dict.fromkeys(columns.fields))), separator, index)
    cells = split(lines[index], separator)
    by_place: dict[int, str] = {}
    for field, column in columns.pairs:
        place = _place(path, index + 1, cells, column)
        if place in by_place:
            cause = f"--columns takes column {place + 1} for both {by_place[place]} and {field}"
            raise InputError(path, index + 1, cause, "Give each field its own column.")
        by_place[place] = field
    fields = tuple(by_place.get(place, "") for place in range(len(cells)))
    titles = cells if has_header else [""] * len(cells)
    runs = [titles[n] or f"column{n + 1}" for n, field in enumerate(fields) if field == "bin"]
    if len({*runs}) < len(runs):
        cause = f"the bin columns {examples(runs)} do not all have their own titles"
        raise InputError(path, index + 1, cause, "Rename them, since they name the runs.")
    return Header(
        Layout(known, fields),
        separator,
        index + has_header,
        repeated=lines[index] if has_header else "",
        runs=runs if len(runs) > 1 else (),
    )


def _format(columns: Columns, forced: Format | None) -> Format:
    if forced:  # It still tells the kind, and which labels are no bin.
        return replace(forced, rewrite=None, ballast="") if forced.rewrite else forced
    if "bin" in columns.fields:
        is_long = columns.fields.count("bin") > 1 or {"sample", "run"} & {*columns.fields}
        return catalog.BY_NAME["long-table"] if is_long else catalog.TABLE
    if "taxon" in columns.fields:
        return catalog.TAXA
    return catalog.LENGTHS if "length" in columns.fields else catalog.COVERAGE


def _place(path: Path, line: int, cells: Sequence[str], column: str) -> int:
    if column.isdecimal():
        places = [place for place in range(len(cells)) if str(place + 1) == column.lstrip("0")]
    else:
        places = _places(column, cells)
    if len(places) != 1:
        cause = f"{'several columns are' if places else 'no column is'} called {column!r}"
        if column.isdecimal():
            cause = f"there is no column {column}"
        fix = (
            f"The table has {counted(len(cells), 'column')}: {examples(cells, 12)}. "
            "In --columns, bin is about the runs and genome about the truth."
        )
        raise InputError(path, line, cause, fix)
    return places[0]


def _first_row(lines: Sequence[str], separator: str, columns: Columns) -> tuple[int, bool]:
    """Return the index of the first line of a table, and whether that line is a header."""
    width = max((int(c[:9]) for _, c in columns.pairs if c.isdecimal()), default=2)
    cut = [(n, split(line, separator)) for n, line in enumerate(lines) if line.strip("\t,; ")]
    body = [(n, cells) for n, cells in cut if not re.match(r'"?#(?!\d)', lines[n])]
    if not body:
        return len(lines), False
    # A title has one field, or as many as it has words.
    if separator == " ":
        usual = mode(len(cells) for _, cells in reversed(body))
        rows = [(n, cells) for n, cells in body if len(cells) == usual]
    else:
        rows = [(n, cells) for n, cells in body if len(cells) >= width and any(cells[1:])] or body
    index, first = rows[0]
    above = [(n, cells) for n, cells in cut if n < index and len(cells) == len(first)]
    if above and re.match(r"#\S", lines[above[-1][0]]):
        return above[-1][0], True
    return index, _is_header(first, [cells for _, cells in rows[1:]])


def _is_header(first: Sequence[str], rows: Sequence[Sequence[str]]) -> bool:
    """A header differs from the rows: by a known title, or by a word above numbered cells."""
    below = [[row[place] for row in rows if place < len(row)] for place in range(len(first))]
    pairs = [(cell, column) for cell, column in zip(first, below, strict=True) if cell]
    if any(cell in column for cell, column in pairs):
        return False
    return any(
        column_name(cell) in catalog.TITLES
        or cell == "V1"  # R's title for a column without one
        or (bool(column) and not is_number(cell) and all(map(is_number, column)))
        or (len(column) > 1 and not _has_digit(cell) and all(map(_has_digit, column)))
        for cell, column in pairs
    )


def _has_digit(text: str) -> bool:
    return any(map(str.isdecimal, text))
