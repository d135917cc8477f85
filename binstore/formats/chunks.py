"""What every reader yields: runs of tab-separated rows that know where they came from."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from binstore.formats.catalog import Format


class Layout(NamedTuple):
    format: Format
    fields: tuple[str, ...]
    """What each column means; empty for a column that is not used."""
    sample: str | None = None
    run: str | None = None
    """The sample and the run, where the file itself names them."""
    unbinned: tuple[str, ...] = ()
    """Labels that the file itself declares to be no bin."""
    first_rows: Sequence[tuple[str, str]] = ()
    """(contig, bin) from the top of the file, to check against the sample's known contigs."""
    guessed: bool = False
    """Nothing in the file says which column is which, so they may be the other way round."""
    assembly: str | None = None


class Header(NamedTuple):
    """What the first lines of a table say about the rest."""

    layout: Layout
    separator: str
    n_lines: int
    """Lines before the first row."""
    repeated: str = ""
    """The header line, which recurs in tables that were joined with cat."""
    runs: Sequence[str] = ()
    """The run of each bin column, if there are several."""
    is_assumed: bool = False
    """Neither titles nor the user say what the columns hold."""


class Chunk(NamedTuple):
    layout: Layout
    path: Path
    text: str
    """Rows, each ending in a line feed. Some may be blank."""
    lines: Sequence[int]
    """The line in the file of each row."""

    @classmethod
    def of(cls, layout: Layout, path: Path, rows: Sequence[tuple[int, str]]) -> Chunk:
        """Gather rows given as (line, tab-separated fields)."""
        return cls(layout, path, "".join(f"{row}\n" for _, row in rows), [n for n, _ in rows])
