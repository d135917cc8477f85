"""The options that decide how a file is read. They are stored with each binning."""

import json
import shlex
from functools import cache, lru_cache
from typing import Any, NamedTuple

from binstore.formats.catalog import BY_NAME, TABLE, named_in
from binstore.formats.columns import Columns
from binstore.ingest.sources import Source

_NO_CHOICE = ("fasta", "gfa", "fai", "depth", "lengths", "coverage", "contig-lists")
RUN_FORMATS = [name for name in BY_NAME if name not in _NO_CHOICE]

MISSING_VALUES = ("na", "nd", "n/a", "#n/a", "<na>", "nan", "none", "null", "unknown", "-")
"""How programs and people write that a value is unknown, in lower case."""


class ReadOptions(NamedTuple):
    """Each field is the option of ``binstore ingest`` of that name."""

    format: str | None = None
    columns: str | None = None
    unbinned: tuple[str, ...] = ()
    unknown: tuple[str, ...] = ()
    rename: tuple[str, ...] = ()
    split: str | None = None
    truth_rank: str | None = None
    tool: str | None = None
    """The format of the tool that the source's names speak of: it tells what bare labels mean."""

    def bearing_on(self, source: Source, *, has_runs: bool) -> ReadOptions:
        """Return those that decide how a source is stored, in a command with runs or without."""
        columns = None
        if self.columns and source.files and not source.is_file_per_bin:
            given = Columns.parse(self.columns)
            own = given.for_file(source.files[0], source.role, has_runs=has_runs)
            columns = str(own) if own else None
        if source.role == "run":
            tool = _tool_format(source.tool, source.origin.name, source.run)
            return ReadOptions(
                self.format, columns, self.unbinned, rename=self.rename, split=self.split, tool=tool
            )
        shared = ReadOptions(columns=columns, split=self.split)
        if source.role == "contigs":
            return shared
        missing = [label for label in self.unbinned if label.lower() in MISSING_VALUES]
        unknown = (*sorted({*self.unknown, *missing}),)
        return shared._replace(unknown=unknown, truth_rank=self.truth_rank)

    def left_out_of(self, other: ReadOptions) -> ReadOptions:
        """Return those that are set here and not in the other."""
        return ReadOptions(**{k: v for k, v in _given(self).items() if not getattr(other, k)})

    def filled_from(self, other: ReadOptions) -> ReadOptions:
        return other._replace(**_given(self))

    def as_typed(self) -> str:
        """Write them as on the command line.

        >>> ReadOptions(unbinned=("0", "no bin"), rename=("^S1C", ""), tool="vamb").as_typed()
        "--unbinned 0 --unbinned 'no bin' --rename '^S1C' ''"
        """
        words: list[str] = []
        for name, value in _given(self._replace(tool=None)).items():
            option = f"--{name.replace('_', '-')}"
            if name == "rename":
                words += [option, *value]
            else:
                for each in [value] if isinstance(value, str) else value:
                    words += [option, each]
        return shlex.join(words)


@cache
def to_json(options: ReadOptions) -> str:
    """Leave out the defaults, so that a new option does not make stored files look changed."""
    return json.dumps(_given(options), sort_keys=True)


@cache
def from_json(text: str | None) -> ReadOptions:
    stored = json.loads(text or "{}")
    return ReadOptions(**stored | {k: (*v,) for k, v in stored.items() if isinstance(v, list)})


def _given(options: ReadOptions) -> dict[str, Any]:
    return {name: value for name, value in options._asdict().items() if value}


@lru_cache(1024)
def _tool_format(tool: str | None, file_name: str, run: str) -> str | None:
    known = named_in(tool, file_name, run)
    return known.name if tool or known is not TABLE else None
