"""The names of reads, and the pairs of mates that they reveal."""

import glob
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from binstore.errors import InputError
from binstore.formats.reads import name_of, read_batches
from binstore.formats.text import MAX_TABLE_LINE
from binstore.metrics.arrays import Counts, Ids
from binstore.store import Session
from binstore.store.session import literal

MATE_RULE = "mates have the same name up to the first space, apart from a last /1 and /2"


class Names(NamedTuple):
    """What the headers say. Reads are numbered in the order of the files."""

    order: Ids
    """The reads in the order of their names."""
    pairs: Ids
    """A row for each pair: its first mate and its second."""
    suffixes: np.ndarray[tuple[int], np.dtype[np.int8]]
    """For each read 1 or 2, if /1 or /2 is added to tell its name from its mate's, and else 0."""


def lines_of(file: Path) -> str:
    """Return SQL for a file that we wrote as a table with the column `line`."""
    return f"""read_csv(
        {literal(glob.escape(str(file)))}, columns = {{line: 'VARCHAR'}}, auto_detect = false,
        hive_partitioning = false, header = false, delim = '\t', quote = '', escape = '',
        new_line = '\\n', max_line_size = {4 * MAX_TABLE_LINE}, buffer_size = {8 * MAX_TABLE_LINE}
    )"""


def find_mates(headers: Path, paths: Sequence[Path], file_ends: Counts, session: Session) -> Names:
    """Pair the reads whose names are the same, or differ only by a last /1 and /2.

    headers has a line for each read, and file_ends the number of reads up to each file's end.
    """
    session.run(f"CREATE VIEW header AS FROM {lines_of(headers)} WITH ORDINALITY")
    found = session.script(__package__, "mates.sql").fetchnumpy()
    order, mark, has_suffix = (np.asarray(found[name]) for name in ("read", "mark", "has_suffix"))
    second = np.flatnonzero(found["repeats_name"])
    first = second - 1
    pairs = np.column_stack([order[first], order[second]])
    files = file_ends.searchsorted(pairs, "right")
    # Mates that do not say which they are must be in two files or follow each other.
    is_placed = (files[:, 0] != files[:, 1]) | (pairs[:, 0] + 1 == pairs[:, 1])
    is_pair = np.where(mark[second] == 0, is_placed, (mark[first] == 1) & (mark[second] == 2))
    is_pair &= ~np.asarray(found["repeats_name"])[first]
    if not is_pair.all():
        raise _same_name(paths, *sorted(pairs[is_pair.argmin()].tolist()))
    suffixes = np.zeros(len(order), np.int8)
    suffixes[pairs[~has_suffix[first], 0]] = 1
    suffixes[pairs[~has_suffix[second], 1]] = 2
    return Names(order, pairs, suffixes)


def _same_name(paths: Sequence[Path], earlier: int, later: int) -> InputError:
    (other_path, other_line, name), (path, line, _) = (_locate(paths, n) for n in (earlier, later))
    where = f"line {other_line}" + ("" if other_path == path else f" of {other_path}")
    cause = f"the read at {where} is also named {name!r}, and the two cannot be mates"
    fix = (
        "A name ends at its first space, and only the two mates of a pair may share it. Give R1 "
        "and R2 as two files or interleaved in one, and give each file once. If the reads only "
        "happen to share names, give those of each file a prefix of their own."
    )
    return InputError(path, line, cause, fix)


def _locate(paths: Sequence[Path], read: int) -> tuple[Path, int, str]:
    """Return a read's file, line and name."""
    for path in paths:
        for batch in read_batches(path):
            if read < len(batch.headers):
                return path, batch.line_of(read), name_of(batch.headers[read])
            read -= len(batch.headers)
    raise InputError(paths[-1], None, "the file changed while it was read", "Try again.")
