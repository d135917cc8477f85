"""Carrying the rows of many files into DuckDB with one scan per layout.

The rows go to scratch files, and a line number is worked out only if its row is at fault. DuckDB
takes a while to open a file, so small binnings share one, with each row tagged.
"""

import glob
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, count, islice
from pathlib import Path
from typing import NamedTuple

from binstore.formats.chunks import Chunk
from binstore.formats.delimited import POINTED, ROUNDED
from binstore.store import Record, Session
from binstore.store.session import literal

DETAILS = {"length": "BIGINT", "taxon": "VARCHAR", "coverage": "DOUBLE", "gc": "DOUBLE"}
_UNGROUPED = r"""if(
    contains(raw_length, ',') AND regexp_full_match(raw_length, '\d{1,3}(,\d{3})+'),
    replace(raw_length, ',', ''), raw_length)"""
MAX_LENGTH = 10**15
_MAX_ROWS = 10_000_000  # Bounds the working tables, however many runs there are.
_MAX_QUERIES = 100
_FILE_NUMBERS = count()
_NO_ROWS = "SELECT '' AS contig, '' AS bin, 0 AS length LIMIT 0"
_SMALL_BYTES = 1 << 17


class Located(NamedTuple):
    path: Path
    line: int | None
    row: Record


@dataclass
class _Pile:
    """A scratch file of rows with the same fields, and where each stretch of them came from."""

    file: Path
    fields: tuple[str, ...]
    binning_id: int | None
    """None if several binnings share the file."""
    starts: list[int] = field(default_factory=lambda: [0])
    stretches: list[tuple[Path, Sequence[int]]] = field(default_factory=list)
    buffer: bytearray = field(default_factory=bytearray)

    def add(self, binning_id: int, chunk: Chunk) -> None:
        rows = chunk.text.encode()
        if self.binning_id is None:
            tag = b"%d\t" % binning_id
            rows = (tag + rows.replace(b"\n", b"\n" + tag))[: -len(tag)]
        self.buffer += rows
        if len(self.buffer) > _SMALL_BYTES:
            self.flush()
        self.starts.append(self.starts[-1] + len(chunk.lines))
        self.stretches.append((chunk.path, chunk.lines))

    def flush(self) -> None:
        with self.file.open("ab") as out:
            out.write(self.buffer)
        self.buffer.clear()

    def origin(self, ordinality: int) -> tuple[Path, int]:
        """Return the file and line of a row, by DuckDB's count."""
        index = ordinality - 1
        if self.binning_id is not None:  # Without a tag, a blank line is not counted.
            with self.file.open("rb") as rows:
                index = next(islice((n for n, row in enumerate(rows) if row != b"\n"), index, None))
        stretch = bisect_right(self.starts, index) - 1
        path, lines = self.stretches[stretch]
        return path, lines[index - self.starts[stretch]]


class Spool:
    """The rows of as many binnings as are stored in one go."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.swapped: Collection[int] = ()
        """Binnings whose contig and bin columns are the other way round."""
        self.renames: Mapping[tuple[str, ...], Collection[int]] = {}
        """The binnings of each --rename."""
        self.has_prefixes = False
        """Some names lose the prefix that the table ``pending`` gives."""
        self.has_spaces = False
        """Some name may come with a description."""
        self._piles: dict[tuple[str, ...], dict[int | None, _Pile]] = defaultdict(dict)
        self._queries: dict[int, tuple[str, Path]] = {}
        self._n_rows = 0

    @property
    def is_full(self) -> bool:
        return self._n_rows > _MAX_ROWS or len(self._queries) >= _MAX_QUERIES

    @property
    def details(self) -> list[str]:
        """The columns besides contig and bin that any row has."""
        given = {"length" if f == "start" else f for fields in self._piles for f in fields}
        return [name for name in DETAILS if name in given or (self._queries and name == "length")]

    def add(self, binning_id: int, chunk: Chunk) -> None:
        if not chunk.lines:
            return
        piles = self._piles[chunk.layout.fields]
        is_large = binning_id in piles or len(chunk.text) > _SMALL_BYTES
        if (owner := binning_id if is_large else None) not in piles:
            file = self.session.scratch / f"rows-{next(_FILE_NUMBERS)}.tsv"
            piles[owner] = _Pile(file, chunk.layout.fields, owner)
        piles[owner].add(binning_id, chunk)
        self.has_spaces |= " " in chunk.text
        self._n_rows += len(chunk.lines)

    def add_query(self, binning_id: int, query: str, origin: Path) -> None:
        self._queries[binning_id] = query, origin

    def contig_name(self, written: str) -> str:
        """Return SQL for a contig's name: the first word, renamed and without its prefix."""
        name = written
        if self.has_spaces:
            name = f"if(contains({name}, ' '), split_part({name}, ' ', 1), {name})"
        if self.renames:
            cases = (
                f"""WHEN binning_id IN ({", ".join(map(str, ids))})
                THEN regexp_replace({name}, {", ".join(map(literal, rename))})"""
                for rename, ids in self.renames.items()
            )
            name = f"CASE {' '.join(cases)} ELSE {name} END"
        if self.has_prefixes:
            name = f"if(starts_with({name}, prefix), substr({name}, length(prefix) + 1), {name})"
        return name

    def rows(self) -> str:
        """Return SQL for the rows of the binnings in the table ``pending``."""
        scans = [*map(self._scan, self._alike())]
        scans += [
            _scan_query(binning_id, query) for binning_id, (query, _) in self._queries.items()
        ]
        return self._named(" UNION ALL ".join(scans) or _scan_query(0, _NO_ROWS))

    def spans(self) -> str:
        """Return SQL for the rows that have columns of coordinates, or "" if none has."""
        scans = []
        for piles in self._alike():
            fields = piles[0].fields
            for one, other in [("start", "end"), ("span_start", "span_end")]:
                if one in fields and other in fields:
                    source = "nullif(raw_source, '')" if "source" in fields else "NULL::VARCHAR"
                    more = f""", {source} AS source, {one == "start"} AS gives_length,
                        {_position(one)} AS one_end, {_position(other)} AS other_end"""
                    scans.append(self._scan(piles, more))
        return self._named(" UNION ALL ".join(scans)) if scans else ""

    def locate(self, condition: str) -> dict[int, Located]:
        """Find each binning's first row that meets a condition on its fields."""

        def first_rows(scan: str) -> list[Record]:
            return self.session.records(
                f"""SELECT DISTINCT ON (binning_id) * FROM ({self._named(scan)})
                WHERE {condition} ORDER BY binning_id, ordinality"""
            )

        found: dict[int, Located] = {}
        for pile in chain.from_iterable(self._alike()):
            for row in first_rows(self._scan([pile], numbered=True)):
                found.setdefault(row["binning_id"], Located(*pile.origin(row["ordinality"]), row))
        for binning_id, (query, path) in self._queries.items():
            scan = f"SELECT *, written AS ordinality FROM ({_scan_query(binning_id, query)})"
            for row in first_rows(scan):
                found[binning_id] = Located(path, None, row)
        return found

    def _named(self, scan: str) -> str:
        return f"""SELECT *, {self.contig_name("written")} AS contig
            FROM ({scan})
            JOIN (SELECT binning_id, sample_id, prefix FROM pending) USING (binning_id)"""

    def _alike(self) -> Iterator[list[_Pile]]:
        """Yield the piles that one scan can read. A binning's first rows may be in a shared one."""
        for piles in self._piles.values():
            for is_shared in (True, False):
                if alike := [p for p in piles.values() if (p.binning_id is None) == is_shared]:
                    yield alike

    def _scan(self, piles: Sequence[_Pile], more: str = "", *, numbered: bool = False) -> str:
        fields = piles[0].fields
        contig, label = "raw_contig", "raw_bin" if "bin" in fields else "'contigs'"
        if self.swapped and "bin" in fields:
            swap = f"binning_id IN ({', '.join(map(str, self.swapped))})"
            contig, label = f"if({swap}, {label}, {contig})", f"if({swap}, {contig}, {label})"
        numbers, values, faults = _parse_details(fields)
        is_filled = " OR ".join(f"raw_{name} != ''" for name in fields if name)
        return f"""
            SELECT binning_id, {contig} AS written, {label} AS bin, {values},
                CASE
                    WHEN overflow != '' THEN 'the row has more than {len(fields)} fields'
                    WHEN written IS NULL OR bin IS NULL THEN 'the row has too few fields'
                    WHEN written = '' THEN 'the contig has no name'
                    {faults}
                END AS fault {more}
                {", ordinality" if numbered else ""}
            FROM (SELECT *, {numbers} FROM ({_read(piles, numbered)}) WHERE {is_filled})"""


def _read(piles: Sequence[_Pile], numbered: bool) -> str:
    """Return SQL for the rows of piles as text, with their binning_id."""
    for pile in piles:
        pile.flush()
    names = [f"raw_{name}" if name else f"unused_{n}" for n, name in enumerate(piles[0].fields)]
    columns = dict.fromkeys([*names, "overflow"], "VARCHAR")
    owners = f", {[pile.binning_id for pile in piles]}[file_index::INTEGER + 1] AS binning_id"
    if piles[0].binning_id is None:
        columns, owners = {"binning_id": "INTEGER"} | columns, ""
    return f"""SELECT * {owners} FROM read_csv(
        [{", ".join(literal(glob.escape(str(pile.file))) for pile in piles)}], columns = {columns},
        auto_detect = false, hive_partitioning = false, header = false, delim = '\t',
        new_line = '\\n', quote = '', escape = '', nullstr = chr(1),
        null_padding = true, strict_mode = false
    ) {"WITH ORDINALITY" if numbered else ""}"""


def _position(field: str) -> str:
    """Return SQL for a coordinate, which is written as a length is, or NULL if it is not whole."""
    number = f"try_cast({_UNGROUPED.replace('raw_length', f'raw_{field}')} AS DOUBLE)"
    return f"if({number} % 1 = 0, try_cast({number} AS BIGINT), NULL)"


def _scan_query(binning_id: int, query: str) -> str:
    values = dict.fromkeys(DETAILS, "NULL") | {"length": "length"}
    details = ", ".join(f"{values[name]}::{kind} AS {name}" for name, kind in DETAILS.items())
    return f"""SELECT {binning_id} AS binning_id, contig AS written, coalesce(bin, '') AS bin,
        {details}, NULL::VARCHAR AS fault FROM ({query})"""


def _parse_details(fields: Collection[str]) -> tuple[str, str, str]:
    """Return SQL for what is cast only once, the columns besides contig and bin, and faults."""
    values = dict.fromkeys(DETAILS, "NULL")
    numbers, faults = "", []
    if "length" in fields or "start" in fields:
        text, number = "raw_length", f"try_cast({_UNGROUPED} AS DOUBLE)"
        if "length" not in fields:
            text = "raw_start || ' to ' || raw_end"
            number = "abs(try_cast(raw_end AS DOUBLE) - try_cast(raw_start AS DOUBLE)) + 1"
        is_rounded = f"contains({text}, '.') AND regexp_full_match({text}, '{ROUNDED}')"
        is_unknown = f"{text} = '' OR ({is_rounded})"
        numbers = f"{number} AS bp, {is_unknown} AS is_unknown"
        values["length"] = "if(is_unknown, NULL, try_cast(bp AS BIGINT))"
        faults.append(
            f"""WHEN contains({text}, '.') AND regexp_full_match({text}, '{POINTED}')
            THEN 'the point in the length ''' || {text} || ''' may mark thousands'
            WHEN NOT is_unknown
                AND NOT coalesce(bp BETWEEN 0 AND {MAX_LENGTH} AND bp = floor(bp), false)
            THEN 'the length ''' || {text} || ''' is not a whole number from 0 to 1e15'"""
        )
    for name in {"coverage", "gc"} & {*fields}:
        values[name] = f"try_cast(raw_{name} AS DOUBLE)"
        faults.append(
            f"""WHEN raw_{name} != '' AND NOT coalesce(isfinite({values[name]}), false)
            THEN 'the {name} ''' || raw_{name} || ''' is not a number'"""
        )
    if "taxon" in fields:
        values["taxon"] = "nullif(raw_taxon, '')"
    columns = [f"({values[name]})::{kind} AS {name}" for name, kind in DETAILS.items()]
    return numbers, ", ".join(columns), "\n".join(faults)
