"""A results database for binning benchmarks."""

from pathlib import Path

from binstore.errors import BinstoreError, InputError
lazy from binstore.api import Database

__all__ = ["BinstoreError", "Database", "InputError", "connect"]
__version__ = "0.2.0"


def connect(
    path: Path | str | None = None, *, threads: int | None = None, memory: str | None = None
) -> Database:
    """Return the database at ``path``, else at ``$BINSTORE_DB``, else ``binstore.duckdb``.

    The first ingest creates the file. ``memory`` is a limit such as ``"4GB"``.
    """
    return Database(path, threads=threads, memory=memory)
