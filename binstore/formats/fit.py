"""Whether the first rows of a table fit the way it is about to be read.

A misread table may well parse. These checks need no truth to tell.
"""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import median

from binstore.errors import InputError, counted, examples
from binstore.formats.chunks import Header
from binstore.formats.delimited import is_number
from binstore.formats.estimates import is_report
from binstore.formats.orientation import first_word, shape
from binstore.formats.rewrites import LIST_SEPARATOR

Rows = Sequence[Sequence[str]]

FEW = 10
"""Up to so many rows show no pattern, and are taken at their word."""
_SHORTEST_CONTIG_BP = 100
_FOR_TRUTH = " For a truth, write genome in place of bin."


def check_width(
    path: Path, line: int, fields: Sequence[str], rows: Iterable[Sequence[str]]
) -> None:
    """Refuse rows that all lack a column of their header, since any one may be the lost one."""
    width = 0
    for row in rows:
        if not any(fields[len(row) :]):
            return
        width = max(width, len(row))
    if width:
        cause = f"the rows have {counted(width, 'field')}, but the header has {len(fields)}"
        fix = "Put back the column that is lost, or take its title out of the header."
        raise InputError(path, line, cause, fix)


def check_assumed(path: Path, header: Header, rows: Rows) -> None:
    """Refuse a table without titles whose columns do not hold what they usually do."""
    fields = header.layout.fields
    whole = [row for row in rows if len(row) >= len(fields)]
    columns = {field: [row[n] for row in whole] for n, field in enumerate(fields) if field}
    places = {field: fields.index(field) + 1 for field in columns}
    doubt = _no_names(columns["contig"])
    if header.layout.format.name == "lengths":
        doubt = doubt or _no_lengths(columns["length"], places)
    elif "bin" in columns and header.layout.format.name != "taxa":
        doubt = doubt or _lists(columns, places) or _third_is_text(columns, places)
    if doubt:
        raise InputError(path, header.n_lines + 1, *doubt)


def are_lists(cells: Sequence[str], labels: Sequence[str]) -> bool:
    """Say whether each row is one bin with all its contigs.

    >>> are_lists(["c1,c2", "c3"], ["a", "b"]), are_lists(["c1 len=9", "c2 len=8"], ["a", "b"])
    (True, False)
    """
    if len({*labels}) < len(labels):
        return False
    lists = [[*filter(None, LIST_SEPARATOR.split(cell))] for cell in cells]
    has_list = any(
        len(items) > 1 and (cell.startswith(f"{items[0]},") or len({*map(shape, items)}) == 1)
        for cell, items in zip(cells, lists, strict=True)
    )
    items = [item for items in lists for item in items]
    return has_list and len({*items}) > 0.8 * len(items)  # Plasmids may share a contig.


def _no_names(cells: Sequence[str]) -> tuple[str, str] | None:
    """Sentences that start alike are a program's messages, such as grep's on a binary file."""
    is_prose = all(cell.count(" ") > 1 for cell in cells) and len({*cells}) == len(cells) > 1
    if is_prose and len({*map(first_word, cells)}) == 1:
        cause = f"the first column holds no names of contigs or bins, but {examples(cells, 2)}"
        return cause, "Check the command that made this file, or give the folder of bins itself."
    return None


def _no_lengths(cells: Sequence[str], places: dict[str, int]) -> tuple[str, str] | None:
    numbers = [float(cell) for cell in cells if is_number(cell)]
    start = f"--columns contig={places['contig']},"
    fix = f"For depths add {start}coverage={places['length']}."
    if any(not number.is_integer() for number in numbers):
        return f"this table has depths such as {examples(cells[-2:])}, and no lengths", fix
    fix += f" For lengths add {start}length={places['length']}."
    if numbers and not re.match(r"\d|$", cells[0]):
        return f"the column {examples(cells[:1])} may hold depths or lengths", fix
    if len(numbers) > FEW and median(numbers) < _SHORTEST_CONTIG_BP:
        return f"numbers such as {examples(cells[-2:])} look like depths, not lengths", fix
    return None


def _lists(columns: dict[str, list[str]], places: dict[str, int]) -> tuple[str, str] | None:
    for listing, other in [("bin", "contig"), ("contig", "bin")]:
        if are_lists(columns[listing], columns[other]):
            cause = f"column {places[listing]} holds lists, such as {examples(columns[listing], 1)}"
            option = f"--columns contig={places[listing]},bin={places[other]}"
            return cause, f"If they are the contigs of each bin, add {option}.{_FOR_TRUTH}"
    return None


def _third_is_text(columns: dict[str, list[str]], places: dict[str, int]) -> tuple[str, str] | None:
    third = [cell for cell in columns.get("length", [])[1:] if cell]  # The first may be a title.
    if not third or any(re.fullmatch(r"[\d,.eE+-]+", cell) for cell in third):
        return None
    contig, label = sorted(["contig", "bin"], key=lambda field: -len({*columns[field]}))
    option = f"--columns contig={places[contig]},bin={places[label]}"
    return (
        f"column {places['length']} holds no lengths, but {examples(third)}",
        f"If it names the runs add {option},run={places['length']}, and to ignore it {option}."
        + _FOR_TRUTH,
    )


def lacking(path: Path, line: int, needs: str, found: str) -> InputError:
    """Refuse a file that has no column for what the caller needs."""
    if needs == "bin" and is_report(path):
        fix = "Give it with --quality, and put a pattern for several files in quotes."
        return InputError(path, line, "this is a report on bins, not a binning", fix)
    usual = {
        "length": "the assembly as FASTA, FASTQ, GFA or .fai, or a table of contig and length",
        "taxon": "a classifier's output with a row per contig, not a report",
        "bin": "the tool's table of contigs and bins, or its folder of bins, not a summary",
    }[needs]
    fix = f"Give {usual}. For another table, add --columns contig=TITLE,{needs}=TITLE."
    if needs == "bin":
        fix += _FOR_TRUTH
    elif needs == "length":
        fix += " For depths, write coverage in place of length."
    return InputError(path, line, f"this file does not give each contig a {needs}: {found}", fix)
