"""Remembering the inputs that are no binning's source, so that no command overwrites them."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from binstore.store.session import Session


def remember(session: Session, dataset: str | None, files: Iterable[object]) -> None:
    """Store the paths among the files. Options that were not given as a file are passed over."""
    paths = {str(Path(file).absolute()) for file in files if isinstance(file, str | PathLike)}
    if paths:
        session.run(
            """INSERT INTO _store.side_file
            SELECT $dataset, unnest($paths) EXCEPT FROM _store.side_file""",
            dataset=dataset,
            paths=sorted(paths),
        )
