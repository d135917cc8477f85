"""Tables that hold several binnings: a column names the sample or run, or each run has a column."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter

from binstore.errors import InputError, counted
from binstore.formats.chunks import Chunk
from binstore.formats.fit import FEW

MAX_COPIES = 1000
_OWNERS = ("sample", "assembly", "run")
_SORTING = {*_OWNERS, "copies"}


def are_interleaved(fields: Sequence[str], rows: Iterable[Sequence[str]]) -> bool:
    """Say whether the first rows of a table belong to many binnings."""
    places = [place for place, field in enumerate(fields) if field in _OWNERS]
    owners = (tuple(row[place] for place in places if place < len(row)) for row in rows)
    return bool(places) and len({*owners}) > FEW


def by_binning(chunk: Chunk, runs: Sequence[str]) -> Iterator[Chunk]:
    """Sort a table's rows into their binnings. ``runs`` names the bin columns, if it has many."""
    fields = chunk.layout.fields
    if not (runs or _SORTING.intersection(fields)):
        yield chunk
        return
    bin_columns = [[place] for place, field in enumerate(fields) if field == "bin"] or [[]]
    shared = [place for place, field in enumerate(fields) if field not in {"", "bin", *_SORTING}]
    for owner, (lines, rows) in _by_owner(chunk).items():
        for run, bin_column in zip(runs or [""], bin_columns, strict=True):
            places = shared + bin_column
            names = {"run": run or None} | dict(owner)
            layout = chunk.layout._replace(
                fields=tuple(fields[place] for place in places),
                first_rows=(),
                sample=names.get("sample"),
                assembly=names.get("assembly"),
                run=names["run"],
            )
            text = "\n".join([*map("\t".join, map(itemgetter(*places), rows)), ""])
            yield Chunk(layout, chunk.path, text, lines)


_Owner = tuple[tuple[str, str | None], ...]


def _by_owner(chunk: Chunk) -> dict[_Owner, tuple[list[int], list[list[str]]]]:
    """Return the lines and cells of the rows of each sample, assembly and run."""
    fields = chunk.layout.fields
    owners = [field for field in _OWNERS if field in fields]
    places = [*map(fields.index, owners)]
    n_needed = 1 + max(place for place, field in enumerate(fields) if field)
    copies_at = fields.index("copies") if "copies" in fields else None
    groups: dict[tuple[str, ...], tuple[list[int], list[list[str]]]] = defaultdict(lambda: ([], []))
    for line, text in zip(chunk.lines, chunk.text.split("\n"), strict=False):
        if not text.strip():
            continue
        cells = text.split("\t")
        if len(cells) < n_needed or any(cells[len(fields) :]):
            cause = f"the row has {counted(len(cells), 'field')}, and the table {len(fields)}"
            fix = "Give every row all the fields, and quote those that hold the separator."
            raise InputError(chunk.path, line, cause, fix)
        copies = 1 if copies_at is None else _copies(chunk, line, cells[copies_at])
        lines, rows = groups[tuple(map(cells.__getitem__, places))]
        lines += [line] * copies
        rows += [cells] * copies
    named = {
        tuple(zip(owners, (name or None for name in key), strict=True)): group
        for key, group in groups.items()
    }
    return named or {(): ([], [])}


def _copies(chunk: Chunk, line: int, text: str) -> int:
    if text and not (text.isdecimal() and len(text) < 9 and 1 <= int(text) <= MAX_COPIES):
        cause = f"the copies, {text[:80]!r}, are not a whole number from 1 to {MAX_COPIES:,}"
        raise InputError(chunk.path, line, cause, "Correct the row.")
    return int(text or 1)
