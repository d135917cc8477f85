"""Attaching DuckDB files to a session, and telling why one cannot be."""

import os
import re
from pathlib import Path

import duckdb

from binstore.errors import BinstoreError
from binstore.formats.cache import cached
from binstore.store import definition, upgrade
from binstore.store.confinement import confined_session
from binstore.store.session import Session, literal

UNLOGGED = "RECOVERY_MODE no_wal_writes"
"""For files that count only once they are whole."""
# The pinned storage version lets clients as old as DuckDB 1.4 open the file.
_NEW_FILE = f"STORAGE_VERSION 'v1.4.0', {UNLOGGED}"


def use(session: Session, file: Path, options: str) -> None:
    """Attach a file, then shut the door: views in a file from elsewhere may hold any SQL."""
    session.run(
        f"""ATTACH {literal(file)} AS binstore (TYPE duckdb, {options});
        USE binstore;
        SET enable_external_access = false"""
    )


def use_new(session: Session, file: Path) -> None:
    """Create an empty database, and use it. To copy one takes a tenth of the time to define it."""
    name = f"empty-{duckdb.__version__}-{definition.code_digest()}.duckdb"
    file.write_bytes(cached(name, _empty_database))
    use(session, file, UNLOGGED)
    session.run("SET max_vacuum_tasks = 0")  # Merging the row groups just written gains nothing.


def _empty_database() -> bytes:
    with confined_session() as session:
        file = session.scratch / "empty.duckdb"
        use(session, file, _NEW_FILE)
        session.run("BEGIN")
        definition.create(session)
        session.run("COMMIT; CHECKPOINT binstore; USE memory; DETACH binstore")
        return file.read_bytes()


def attach_other(session: Session, path: Path) -> None:
    try:
        session.run(f"ATTACH {literal(path.resolve())} AS other (TYPE duckdb, READ_ONLY)")
    except duckdb.Error as error:
        if holder := holder_of(error):
            raise held_open(path, holder) from error
        raise unopenable(path, error) from error


def copy_to(session: Session, file: Path) -> None:
    """Copy the database, with whatever its users added to it, and close both."""
    session.run(
        f"""ATTACH {literal(file)} AS copy (TYPE duckdb, {_NEW_FILE});
        COPY FROM DATABASE binstore TO copy; CHECKPOINT copy; DETACH copy;
        USE memory; DETACH binstore"""
    )


def holder_of(error: duckdb.Error) -> str | None:
    if held := re.search(r"(?:held in|already open in)\s+(.+?\(PID \d+\))", str(error)):
        return held[1]
    if "already attached" in str(error):
        return f"another connection of this process (PID {os.getpid()})"
    return "another process" if "Could not set lock" in str(error) else None


def held_open(path: Path, holder: str) -> BinstoreError:
    fix = "Close the database there and try again. Even an idle SQL client holds it."
    return BinstoreError(f"{path} is held open by {holder}", fix)


def unopenable(path: Path, error: duckdb.Error) -> BinstoreError:
    if "not a valid DuckDB" in str(error) or not path.is_file():
        return upgrade.foreign_file(path)
    return BinstoreError(f"{path} cannot be opened: {error}")
