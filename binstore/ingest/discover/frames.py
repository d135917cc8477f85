"""Labels in memory. They are written out as a table, so that they are read just as a file is."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

lazy import pandas as pd

from binstore.errors import BinstoreError

type Labels = pd.DataFrame | pd.Series[Any] | Mapping[Any, Any]
"""A frame with the columns of a table, or a Series or dict from contig to label."""


def is_labels(given: object) -> bool:
    return isinstance(given, Mapping) or hasattr(given, "to_csv")  # Spares the import of pandas.


def as_frame(labels: Labels, title: str = "bin") -> pd.DataFrame:
    """Return labels with the contigs in a column. The title is for labels that have none."""
    if not is_labels(labels):
        cause = f"labels cannot be read from a {type(labels).__name__}"
        raise BinstoreError(cause, "Give a path, a frame, or pd.Series(labels, index=contigs).")
    if not isinstance(labels, pd.DataFrame):
        contigs = labels.index if isinstance(labels, pd.Series) else [*labels]
        values = labels.array if isinstance(labels, pd.Series) else [*labels.values()]
        labels = pd.DataFrame({"contig": contigs, title: values})
    elif any(labels.index.names):
        labels = labels.reset_index(drop=labels.index.name in labels.columns)
    elif not pd.api.types.is_integer_dtype(labels.index):
        labels = labels.reset_index(names="contig", drop="contig" in labels.columns)
    frame = labels.convert_dtypes()  # A missing label turns the others from 1 into 1.0.
    for _, column in frame.items():
        if column.dtype == object and not all(map(pd.api.types.is_scalar, column)):
            fix = "Give each contig one label: {contig: bin}, not {bin: [contig, ...]}."
            raise BinstoreError("the labels hold lists or other collections", fix)
    return frame


def write_table(labels: Labels, title: str, file: Path) -> None:
    frame = as_frame(labels, title)
    has_titles = all(isinstance(column, str) for column in frame.columns)
    frame.to_csv(file, sep="\t", index=False, header=has_titles, lineterminator="\n")
