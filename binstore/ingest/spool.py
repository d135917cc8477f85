"""Carrying the rows of many files into DuckDB with one scan per layout.

A scan per file would cost a millisecond each. Here every row is tagged with its binning and
appended to a scratch file, and its line number is worked out only if it turns out to be at fault.
"""

import glob
from bisect import bisect_right
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from binstore.formats.chunks import Chunk
from binstore.store import Record, Session
from binstore.store.session import literal

_DETAILS = {"length": "BIGINT", "taxon": "VARCHAR", "coverage": "DOUBLE", "gc": "DOUBLE"}
_UNGROUPED = r"""if(
    contains(raw_length, ',') AND regexp_full_match(raw_length, '\d{1,3}(,\d{3})+'),
    replace(raw_length, ',', ''), raw_length)"""
MAX_LENGTH = 10**15
_BATCH = 1 << 17  # Bytes. The rows of small files share one opening of the scratch file.


class Place(NamedTuple):
    path: Path
    line: int
    row: Record


@dataclass
class _Pile:
    """The rows of one layout, and where each stretch of them came from."""

    file: Path
    starts: list[int] = field(default_factory=lambda: [0])
    origins: list[tuple[Path, Sequence[int]]] = field(default_factory=list)
    pending: bytearray = field(default_factory=bytearray)

    def flush(self) -> None:
        with self.file.open("ab") as out:
            out.write(self.pending)
        self.pending.clear()


class Spool:
    def __init__(self, session: Session, role: str, rename: tuple[str, str] | None) -> None:
        self.session = session
        self.role = role
        self.swapped: Collection[int] = ()
        """Binnings whose contig and bin columns are the other way round."""
        self.has_spaces = False
        """Some name may come with a description."""
        self._rename = rename
        self._piles: dict[tuple[str, ...], _Pile] = {}

    def add(self, binning_id: int, chunk: Chunk) -> None:
        if not chunk.lines:
            return
        if (pile := self._piles.get(chunk.layout.fields)) is None:
            file = self.session.scratch / f"{self.role}-{len(self._piles)}.tsv"
            pile = self._piles[chunk.layout.fields] = _Pile(file)
        self.has_spaces |= " " in chunk.text
        tag = b"%d\t" % binning_id
        pile.pending += tag
        pile.pending += memoryview(chunk.text.encode().replace(b"\n", b"\n" + tag))[: -len(tag)]
        if len(pile.pending) > _BATCH:
            pile.flush()
        pile.starts.append(pile.starts[-1] + len(chunk.lines))
        pile.origins.append((chunk.path, chunk.lines))

    def contig_name(self, written: str) -> str:
        """Return SQL for the name of a contig as written: its first word, renamed if asked."""
        word = written
        if self.has_spaces:
            word = f"if(contains({written}, ' '), split_part({written}, ' ', 1), {written})"
        if self._rename:
            return f"regexp_replace({word}, {', '.join(map(literal, self._rename))})"
        return word

    def stage(self) -> None:
        """Create the view ``entry`` of all rows. Those at fault have no contig."""
        given = {name.replace("start", "length") for fields in self._piles for name in fields}
        details = [name for name in _DETAILS if name in given]
        scans = [self._scan(fields, pile) for fields, pile in self._piles.items()]
        empty = "SELECT 0 AS binning_id, '' AS written, '' AS bin, '' AS fault LIMIT 0"
        # Columns that no file has stay out of the table, where they would double its size.
        absent = [
            f"NULL::{kind} AS {name}" for name, kind in _DETAILS.items() if name not in details
        ]
        self.session.run(
            f"""CREATE OR REPLACE TEMP TABLE staged AS
            SELECT binning_id, if(fault IS NULL, written, NULL) AS written, bin,
                {", ".join(details)}
            FROM ({" UNION ALL ".join(scans) or empty});

            CREATE OR REPLACE TEMP VIEW entry AS
            SELECT rowid AS position, *, {self.contig_name("written")} AS contig,
                {", ".join(absent)}
            FROM staged"""
        )

    def locate(self, condition: str) -> dict[int, Place]:
        """Find each binning's first row that meets a condition on its fields."""
        found: dict[int, Place] = {}
        for fields, pile in self._piles.items():
            for row in self.session.records(
                f"""SELECT DISTINCT ON (binning_id) *
                FROM (
                    SELECT *, {self.contig_name("written")} AS contig
                    FROM ({self._scan(fields, pile, numbered=True)})
                )
                WHERE {condition} ORDER BY binning_id, ordinality"""
            ):
                index = row["ordinality"] - 1
                stretch = bisect_right(pile.starts, index) - 1
                path, lines = pile.origins[stretch]
                found.setdefault(
                    row["binning_id"], Place(path, lines[index - pile.starts[stretch]], row)
                )
        return found

    def _scan(self, fields: tuple[str, ...], pile: _Pile, *, numbered: bool = False) -> str:
        pile.flush()
        names = [f"raw_{name}" if name else f"unused_{n}" for n, name in enumerate(fields)]
        types = ", ".join(f"{name}: 'VARCHAR'" for name in [*names, "overflow"])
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
                END AS fault
                {", ordinality" if numbered else ""}
            FROM (
                SELECT *, {numbers}
                FROM read_csv(
                    {literal(glob.escape(str(pile.file)))},
                    columns = {{binning_id: 'INTEGER', {types}}},
                    auto_detect = false, hive_partitioning = false, header = false, delim = '\t',
                    new_line = '\\n', quote = '', escape = '', nullstr = chr(1),
                    null_padding = true, strict_mode = false
                ) {"WITH ORDINALITY" if numbered else ""}
                WHERE {is_filled}
            )"""


def _parse_details(fields: Collection[str]) -> tuple[str, str, str]:
    """Return SQL for what is cast only once, the columns besides contig and bin, and faults."""
    values = dict.fromkeys(_DETAILS, "NULL")
    numbers, faults = "", []
    if "length" in fields or "start" in fields:
        text, number = "raw_length", f"try_cast({_UNGROUPED} AS DOUBLE)"
        if "length" not in fields:
            text = "raw_start || ' to ' || raw_end"
            number = "abs(try_cast(raw_end AS DOUBLE) - try_cast(raw_start AS DOUBLE)) + 1"
        # Programs print 1234567 as 1.23457e+06, which is no longer the length.
        is_unknown = f"{text} = '' OR (contains({text}, '.') AND {text} ILIKE '%e+%')"
        numbers = f"{number} AS bp, {is_unknown} AS is_unknown"
        values["length"] = "if(is_unknown, NULL, try_cast(bp AS BIGINT))"
        faults.append(
            f"""WHEN NOT is_unknown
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
    columns = [f"({values[name]})::{kind} AS {name}" for name, kind in _DETAILS.items()]
    return numbers, ", ".join(columns), "\n".join(faults)
