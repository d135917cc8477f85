"""What CheckM and CheckM2 estimate about bins."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from binstore.errors import InputError
from binstore.formats import delimited
from binstore.formats.delimited import read_records
from binstore.formats.folder import bin_name
from binstore.formats.text import small_file

_ESTIMATES = {
    "bin": "binid name bin binname",
    "completeness": "completeness completenessspecific completenessgeneral",
    "contamination": "contamination",
}


class Estimate(NamedTuple):
    bin: str
    completeness: float
    contamination: float


def read_estimates(path: Path) -> list[Estimate]:
    """Read the quality of bins according to CheckM or CheckM2, as fractions."""
    lines = [*enumerate(small_file(path), 1)]
    is_aligned = any(text.startswith("-----") for _, text in lines)
    estimates = []
    for line, row in _aligned(path, lines) if is_aligned else read_records(path, _ESTIMATES):
        values = [row[name].rstrip("%") for name in ("completeness", "contamination")]
        if not all(re.fullmatch(r"\d{1,9}(\.\d+)?", value) for value in values):
            cause = f"{values[0]!r} and {values[1]!r} are not both percentages"
            raise InputError(path, line, cause, "Give the report as the program wrote it.")
        estimates.append(Estimate(bin_name(row["bin"]), *(float(value) / 100 for value in values)))
    return estimates


def _aligned(path: Path, lines: list[tuple[int, str]]) -> Iterator[tuple[int, dict[str, str]]]:
    """Read CheckM's default table, whose cells hold single spaces and lie between longer gaps."""
    rows = [(n, re.split(r"\s{2,}", text.strip())) for n, text in lines if text.startswith("  ")]
    titles = [delimited.column_name(title) for title in rows[0][1]] if rows else []
    places = delimited.find_columns(titles, _ESTIMATES)
    for line, cells in rows or [(1, [])]:
        if len(cells) != len(titles) or places.keys() != _ESTIMATES.keys():
            fix = "Run checkm qa with --tab_table."
            raise InputError(path, line, "this is not a row of CheckM's table", fix)
        if line != rows[0][0]:
            yield line, {name: cells[place] for name, place in places.items()}
