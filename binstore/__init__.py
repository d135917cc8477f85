"""A results database for binning benchmarks."""

from pathlib import Path
from typing import TYPE_CHECKING

from binstore.errors import BinstoreError, InputError

if TYPE_CHECKING:
    from binstore.api import Database

__all__ = ["BinstoreError", "Database", "InputError", "connect"]
__version__ = "0.2.0"


def connect(
    path: Path | str | None = None, *, threads: int | None = None, memory: str | None = None
) -> "Database":
    """Return the database at ``path``, else at ``$BINSTORE_DB``, else ``binstore.duckdb``.

    The first ingest creates the file. ``memory`` is a limit such as ``"4GB"``.
    """
    return __getattr__("Database")(path, threads=threads, memory=memory)


def __getattr__(name: str) -> "type[Database]":
    """Import the Python interface only when it is used, as the command line does without pandas."""
    if name != "Database":
        raise AttributeError(f"module 'binstore' has no attribute {name!r}")
    from binstore.api import Database

    return Database
