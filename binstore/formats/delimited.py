"""Delimited text as people save it, reduced to plain tab-separated text."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path

from binstore.errors import InputError, counted, examples
from binstore.formats.text import MAX_SEQUENCE_LINE, MAX_TABLE_LINE, Block, blocks, small_file
from binstore.log import note

HEAD_LINES = 200
"""How many lines decide the separator, the header and the order of the columns."""

ROUNDED = "|".join(
    [r"\d\.\d\dE\+0?([3-9]|1\d)", *(rf"\d\.\d{{3,{n - 1}}}[eE]\+?0*{n}" for n in range(6, 16))]
)
"""Lengths that have lost digits: 1234567 is 1.23457e+06 in C, and 1.23E+06 in a spreadsheet.

Others with an exponent, such as R's 1.5e+07, are exact. Both Python and DuckDB apply this.
"""

POINTED = r"[1-9]\d{0,2}(\.\d{3})+"
"""Lengths such as 500.000, in which the point may mark thousands or a fraction."""

_SEPARATORS = "\t,;| "
_STRAY_SPACES = re.compile(r"(?<! ) ++(?=[\t\n])|(?<![^\t\n]) +")
_NOT_NAME = re.compile(r"[^a-z0-9%]")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?")
_COMMENT = re.compile(r'^"?#.*', re.MULTILINE)

csv.field_size_limit(max(csv.field_size_limit(), MAX_TABLE_LINE))


def head(text: str) -> list[str]:
    return text.split("\n", HEAD_LINES)[:-1]


def top_lines(path: Path) -> list[str]:
    with closing(blocks(path, MAX_SEQUENCE_LINE)) as content:
        return head(next((block.text for block in content), ""))


def is_row(line: str) -> bool:
    """Say whether a line is neither blank nor a comment."""
    return bool(line.strip(_SEPARATORS).strip()) and not line.startswith(("#", '"#'))


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def is_length(cell: str) -> bool:
    """Say whether a cell is exactly a number of bases.

    >>> is_length("1.5e+07"), is_length("4000.0"), is_length("1.23457e+06"), is_length("0.5")
    (True, True, False, False)
    """
    is_exact = is_number(cell) and not re.fullmatch(f"{ROUNDED}|{POINTED}", cell)
    return is_exact and float(cell).is_integer() and 0 <= float(cell) <= 10**15


class Comments:
    """Takes the lines that start with # out of a table, and tells of those that may be rows."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._n_doubtful = 0
        self._example = ""

    def is_comment(self, cells: Sequence[str], fields: Sequence[str]) -> bool:
        """Judge a line that starts with #. A bin or a run may well be called #1."""
        is_whole = len(cells) >= len(fields) > 1 and bool(re.match(r"#\S", cells[0]))
        if is_whole and cells[0][1].isdecimal() and fields[0] != "contig":
            return False
        if is_whole and any(map(str.isdecimal, "".join(cells))):  # Titles seldom have digits.
            self._n_doubtful += 1
            self._example = self._example or " ".join(cells)
        return True

    def remove(self, block: Block, separator: str, fields: Sequence[str]) -> Block:
        def kept(line: re.Match[str]) -> str:
            return "" if self.is_comment(split(line[0], separator) or ["#"], fields) else line[0]

        return block._replace(text=_COMMENT.sub(kept, block.text)) if "#" in block.text else block

    def report(self) -> None:
        if self._n_doubtful:
            note(
                f"{self._path}: skipped as comments {counted(self._n_doubtful, 'row')} such as "
                f"{examples([self._example])}. To keep them, put another column first."
            )


def separators(lines: Sequence[str]) -> list[str]:
    """List the separators that the lines may use, the most regular first."""
    filled = (line for line in reversed(lines) if line.strip(_SEPARATORS) and line[0] not in "#@")
    rows = [*islice(filled, 40)][::-1]
    rows = rows[len(rows) // 2 :]  # Titles come first.
    text = "".join(rows)

    def regularity(separator: str) -> float:
        if separator != " " and separator not in text:
            return 0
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
    return [*map(str.strip, cells)]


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
    if '"' in text and _are_quotes_needless(text, separator):
        text = text.replace('"', "")
    if '"' in text:
        text = "".join(_unquoted(path, Block(text, block.lines), separator))
    elif separator == " ":
        text = re.sub(r"[ \t]+", "\t", _STRAY_SPACES.sub("", text.replace("\t", " ")))
    elif separator != "\t":
        text = text.replace("\t", " ").replace(separator, "\t")
    if " " in text and (text[0] == " " or any(s in text for s in (" \t", "\t ", " \n", "\n "))):
        text = _STRAY_SPACES.sub("", text)
    return text


def _are_quotes_needless(text: str, separator: str) -> bool:
    """R puts quotes round all text. Taking them off line by line is far slower."""
    bare = rf'[^"\t\n{separator}]*+'
    fields = rf'(?:(?:"{bare}"|{bare})[\n{separator}])*+'
    return separator != " " and bool(re.fullmatch(fields, text))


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
                titles = _field_titles(titles, found, {*required, *(optional or {})})
                return list(_records(path, titles, lines, index + 1, separator))
    wanted = [accepted.split()[0] for accepted in required.values()]
    cause = f"no header line has the columns {examples(wanted, 9)}"
    raise InputError(path, 1, cause, "Check that this is the file you meant, or add the header.")


def _field_titles(titles: list[str], found: Mapping[str, int], fields: set[str]) -> list[str]:
    """Title the columns after their fields. No other column may pass for a field by its name."""
    by_place = {place: field for field, place in found.items()}
    return [
        by_place.get(place) or (f"{title} (column {place + 1})" if title in fields else title)
        for place, title in enumerate(titles)
    ]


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
    comments = Comments(path)
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if not any(cells) or (cells[0].startswith("#") and comments.is_comment(cells, titles)):
                continue
            if any(cells[len(titles) :]):
                raise csv.Error("the row has more fields than the header")
            fields = zip(titles, [*cells, *[""] * len(titles)], strict=False)
            yield header_line + reader.line_num, {key: cell for key, cell in fields if key}
    except csv.Error as error:
        fix = "Put a field that holds the separator in quotes, and close every quote."
        raise InputError(path, header_line + reader.line_num, str(error), fix) from error
    comments.report()
