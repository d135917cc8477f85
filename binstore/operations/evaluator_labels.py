"""Reading labels in memory as ingest reads a table, but in arrays and without a database."""

import re
from pathlib import Path

import numpy as np
lazy import pandas as pd

from binstore.errors import BinstoreError, counted, examples
from binstore.formats.catalog import NO_BIN, TABLE
from binstore.formats.chunks import Layout
from binstore.formats.header import recognise
from binstore.formats.orientation import first_word, orient
from binstore.ingest.check.mismatch import advice
from binstore.ingest.discover.frames import Labels, as_frame
from binstore.log import note
from binstore.metrics.arrays import NONE, Array, take

_TOP_ROWS = 50


class LabelReader:
    """Turns labels into numbers, for the contigs of one sample."""

    def __init__(self, names: Array, lengths: Array, *, allows_unknown: bool) -> None:
        self.names = pd.Index(names, dtype=object)
        self._lengths = lengths
        self._allows_unknown = allows_unknown
        self._has_noted = False

    def read(self, labels: Labels) -> tuple[Array, Array]:
        """Return the row of each binned contig, and its bin, numbered by the bins' names."""
        frame = as_frame(labels)
        layout = self._layout(frame)
        column = {field: frame.iloc[:, n] for n, field in enumerate(layout.fields) if field}
        for what in {"sample", "assembly", "run"} & column.keys():
            if column[what].nunique() > 1:
                raise BinstoreError(
                    f"the labels are of more than one {what}", "Give one at a time."
                )
        codes, distinct = column["bin"].factorize()
        texts = [str(label).strip() for label in distinct]
        numbers = {
            text: n
            for n, text in enumerate(sorted(set(texts)))
            if not (text in layout.format.unbinned or re.search(NO_BIN, text))
        }
        bin_id = take(np.array([numbers.get(text, NONE) for text in texts], dtype=int), codes, NONE)
        is_binned = bin_id != NONE
        contig = self._rows(column["contig"].to_numpy(dtype=object)[is_binned])
        if "length" in column:
            self._check_lengths(
                contig, column["length"].to_numpy(float, na_value=np.nan)[is_binned]
            )
        return contig, bin_id[is_binned]

    def _layout(self, frame: pd.DataFrame) -> Layout:
        if [*frame.columns] == ["contig", "bin"]:
            return Layout(TABLE, ("contig", "bin"))
        has_titles = all(isinstance(title, str) for title in frame.columns)
        top = frame.head(_TOP_ROWS).to_csv(sep="\t", index=False, header=has_titles)
        layout = recognise(Path("the labels"), top.splitlines(), "bin", None, None).layout
        words = {first_word(cell) for row in layout.first_rows for cell in row}
        found = orient(layout.first_rows, [word for word in words if word in self.names])
        if layout.format.rewrite or (layout.guessed and (has_titles or not found)):
            cause = f"the frame has the columns {examples([*map(str, frame.columns)])}"
            raise BinstoreError(cause, "Name two of them contig and bin, or give a Series or dict.")
        swap = (
            {"contig": "bin", "bin": "contig"}
            if layout.guessed and found and found.is_swapped
            else {}
        )
        return layout._replace(fields=tuple(swap.get(field, field) for field in layout.fields))

    def _rows(self, names: Array) -> Array:
        """Number the contigs. Those that no file of the sample names come after the known ones."""
        rows = self.names.get_indexer(pd.Index(names, dtype=object))
        missed = np.flatnonzero(rows == NONE)
        words = pd.Index([first_word(str(name)) for name in names[missed]], dtype=object)
        found = self.names.get_indexer(words)
        rows[missed] = np.where(found == NONE, len(self.names) + words.factorize()[0], found)
        unknown = words[found == NONE].tolist()
        if unknown and (len(unknown) == len(rows) or not self._allows_unknown):
            cause = f"the sample has no contig {examples(unknown)}"
            raise BinstoreError(cause, advice(unknown, set(self.names), can_rename=False))
        if unknown and not self._has_noted:  # Once is enough in a loop.
            self._has_noted = True
            note(
                f"{len(unknown):,} of {counted(len(rows), 'contig')} are not in the sample, such "
                f"as {examples(unknown, 2)}; they count as unlabelled"
            )
        return rows

    def _check_lengths(self, contig: Array, given: Array) -> None:
        stored = take(self._lengths, np.where(contig < len(self.names), contig, NONE), np.nan)
        if len(wrong := np.flatnonzero(np.abs(stored - given) > 0)):
            name, n = self.names[contig[wrong[0]]], wrong[0]
            cause = (
                f"contig {name!r} has {given[n]:,.0f} bp here, and {stored[n]:,.0f} in the sample"
            )
            raise BinstoreError(cause, "Check that the labels are of this assembly.")
