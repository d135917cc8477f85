"""Delimited text as people save it, reduced to plain tab-separated text."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from binstore.errors import InputError, examples
from binstore.formats.text import MAX_TABLE_LINE, Block, small_file

HEAD_LINES = 200
"""How many lines decide the separator, the header and the order of the columns."""

_SEPARATORS = "\t,;| "
_STRAY_SPACES = re.compile(r"(?<! ) ++(?=[\t\n])|(?<![^\t\n]) +")
_NOT_NAME = re.compile(r"[^a-z0-9%]")

csv.field_size_limit(max(csv.field_size_limit(), MAX_TABLE_LINE))


def head(text: str) -> list[str]:
    return text.split("\n", HEAD_LINES)[:-1]


def separators(lines: Sequence[str]) -> list[str]:
    """List the separators that the lines may use, the most regular first."""
    rows = [line for line in lines if line.strip(_SEPARATORS) and line[0] not in "#@"]
    rows = rows[len(rows) // 2 :][-20:]  # Titles come first.

    def regularity(separator: str) -> float:
        counts = Counter(
            len(row.split()) - 1 if separator == " " else row.count(separator) for row in rows
        )
        del counts[0]
        # Many contig names hold a bar, so it comes last unless nothing else is there.
        return max(counts.values(), default=0) / (100 if separator == "|" else 1)

    # Where both are regular, as in c1;bin,1 and c1,d__A;p__B, the earlier one ends the name.
    earlier = re.search("[,;]", rows[0]) if rows else None
    by_habit = "\t;,| " if earlier and earlier[0] == ";" else _SEPARATORS
    return sorted(by_habit, key=regularity, reverse=True)


def split(line: str, separator: str) -> list[str]:
    """Cut one line into its fields, forgiving bad quotes."""
    if '"' in line:
        line = line.replace("\t", " ").strip() if separator == " " else line
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=separator != "\t"))
    else:
        cells = line.split(None if separator == " " else separator)
    return [cell.strip() for cell in cells]


def column_name(cell: str) -> str:
    """Reduce a header cell to what identifies it.

    >>> column_name("@@SEQUENCEID"), column_name("Bin Id"), column_name("_LENGTH")
    ('sequenceid', 'binid', 'length')
    """
    return _NOT_NAME.sub("", cell.lower())


def find_columns(names: Sequence[str], wanted: Mapping[str, str]) -> dict[str, int]:
    """Place each field at the first of its space-separated column names that is present."""
    found: dict[str, int] = {}
    for field, accepted in wanted.items():
        places = [names.index(name) for name in accepted.split() if name in names]
        if free := [place for place in places if place not in found.values()]:
            found[field] = free[0]
    return found


def as_tabs(path: Path, block: Block, separator: str) -> str:
    """Rewrite lines with tabs between bare fields. Every line keeps its place."""
    text = block.text
    if not text.isascii():
        text = text.replace("\xa0", " ").replace("\ufeff", "")
    if '"' in text:
        text = "".join(_unquoted(path, Block(text, block.lines), separator))
    elif separator == " ":
        text = re.sub(r"[ \t]+", "\t", _STRAY_SPACES.sub("", text.replace("\t", " ")))
    elif separator != "\t":
        text = text.replace("\t", " ").replace(separator, "\t")
    if " " in text and (text[0] == " " or any(s in text for s in (" \t", "\t ", " \n", "\n "))):
        text = _STRAY_SPACES.sub("", text)
    return text


def _unquoted(path: Path, block: Block, separator: str) -> Iterator[str]:
    for number, line in zip(block.lines, block.text.split("\n"), strict=False):
        if line.count('"') % 2 and re.search(f'(^|[{separator}]) *"', line):
            fix = "Close the quote, and keep each row on one line."
            raise InputError(path, number, "a quoted field does not end on its line", fix)
        yield "\t".join(cell.replace("\t", " ") for cell in split(line, separator)) + "\n"


def read_records(
    path: Path, required: Mapping[str, str], optional: Mapping[str, str] | None = None
) -> list[tuple[int, dict[str, str]]]:
    """Read a small table with a header, as (line, record).

    Both mappings go from a field to its accepted column names. Other columns keep their titles.
    """
    lines = small_file(path)
    for index, line in enumerate(lines[:HEAD_LINES]):
        for separator in _SEPARATORS:
            titles = split(line, separator)
            found = find_columns([*map(column_name, titles)], {**required, **(optional or {})})
            # A title may well hold the right words, but not among spaces of rows without any.
            is_prose = separator == " " and separators(lines[index:][:HEAD_LINES])[0] != " "
            if found.keys() >= required.keys() and not is_prose:
                for field, place in found.items():
                    titles[place] = field
                return list(_records(path, titles, lines, index + 1, separator))
    wanted = [accepted.split()[0] for accepted in required.values()]
    cause = f"no header line has the columns {examples(wanted, 9)}"
    raise InputError(path, 1, cause, "Check that this is the file you meant, or add the header.")


def _records(
    path: Path, titles: list[str], lines: list[str], header_line: int, separator: str
) -> Iterator[tuple[int, dict[str, str]]]:
    if repeated := [title for title, n in Counter(titles).items() if title and n > 1]:
        cause = f"two columns are named {repeated[0]!r}"
        raise InputError(path, header_line, cause, "Rename or delete one of them.")
    body = (
        (" ".join(line.split()) if separator == " " else line) + "\n"
        for line in lines[header_line:]
    )
    reader = csv.reader(body, delimiter=separator, skipinitialspace=separator != "\t", strict=True)
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells[len(titles) :]):
                raise csv.Error("the row has more fields than the header")
            if any(cells) and not cells[0].startswith("#"):
                fields = zip(titles, [*cells, *[""] * len(titles)], strict=False)
                yield header_line + reader.line_num, {key: cell for key, cell in fields if key}
    except csv.Error as error:
        fix = "Put a field that holds the separator in quotes, and close every quote."
        raise InputError(path, header_line + reader.line_num, str(error), fix) from error
