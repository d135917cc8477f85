"""A DuckDB connection that keeps to its own files, cores and memory."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from binstore.errors import BinstoreError
from binstore.store.session import Session

_LOGS = ("", ".wal", ".wal.checkpoint", ".wal.recovery")
"""A database file comes with these."""


@contextmanager
def confined_session(
    allow: Sequence[Path] = (), threads: int | None = None, memory: str | None = None
) -> Iterator[Session]:
    """Give a session that will reach only a scratch folder and the allowed files and folders."""
    with TemporaryDirectory(prefix="binstore-") as scratch:
        config = {
            "autoinstall_known_extensions": "false",
            "autoload_known_extensions": "false",
            # In DuckDB 2.0.1 it fails on a sorted sum of small counts over a join.
            "disabled_optimizers": "compressed_materialization",
            "temp_directory": f"{scratch}/spill",
        } | ({"threads": str(threads)} if threads else {})
        with duckdb.connect(config=dict(config)) as connection:
            session = Session(connection, Path(scratch))
            session.run(
                """SET allowed_directories = $folders;
                SET allowed_paths = $files""",
                folders=[scratch, *(str(path.resolve()) for path in allow if path.is_dir())],
                files=[
                    f"{path.resolve()}{log}" for path in allow if not path.is_dir() for log in _LOGS
                ],
            )
            if memory:
                _limit_memory(session, memory)
            try:
                yield session
            except duckdb.OutOfMemoryException as error:
                fix = "Give more with --memory, or use fewer cores with --threads."
                raise BinstoreError("out of memory", fix) from error


def _limit_memory(session: Session, size: str) -> None:
    try:
        n_bytes = session.value("SELECT parse_formatted_bytes($size)", size=size)
    except duckdb.Error as error:
        raise BinstoreError(f"{size!r} is no amount of memory", "Write it as in 4GB.") from error
    # The limit is for the process, and DuckDB counts only a part of what it uses.
    session.run("SET memory_limit = $share", share=f"{n_bytes * 3 // 4} bytes")
