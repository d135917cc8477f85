"""Opening the database file for the length of one command."""

import os
import re
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from binstore.errors import BinstoreError
from binstore.log import note, progress
from binstore.store import definition
from binstore.store.session import Session, literal

PATIENCE_SECONDS = 10.0
"""How long to wait for a program other than a binstore writer to close the file."""

_LOGS = ("", ".wal", ".wal.checkpoint", ".wal.recovery")
"""A database file comes with these."""
# The pinned storage version lets clients as old as DuckDB 1.4 open the file.
_NEW_FILE = "STORAGE_VERSION 'v1.4.0', RECOVERY_MODE no_wal_writes"


class Store:
    """A database file. It is open only while a command runs, so it never blocks others idly."""

    def __init__(
        self,
        path: Path | str | None = None,
        *,
        threads: int | None = None,
        memory: str | None = None,
    ) -> None:
        self.path = Path(path or os.environ.get("BINSTORE_DB") or "binstore.duckdb").expanduser()
        self.threads = threads
        self.memory = memory
        self._file = self.path.resolve()
        self._queue = self._file.with_name(f".{self._file.name}.lock")

    def __repr__(self) -> str:
        return f"binstore.connect({str(self.path)!r})"

    @contextmanager
    def read(self, *, allow: Sequence[Path] = ()) -> Iterator[Session]:
        """Open the database read-only. Its SQL reaches only the allowed files and folders."""
        self._require_file()
        with self._session(allow) as session:
            if self._attach(session, "READ_ONLY") < definition.FORMAT_VERSION:
                # Reading changes nothing, so an older format is migrated in a scratch copy.
                copy = session.scratch / "migrated.duckdb"
                _copy_to(session, copy)
                _use(session, copy, "READ_WRITE")
                definition.migrate(session)
                session.run("USE memory; DETACH binstore")
                _use(session, copy, "READ_ONLY")
            yield session

    @contextmanager
    def write(self, *, create: bool = False, allow: Sequence[Path] = ()) -> Iterator[Session]:
        """Open the database for one transaction, after the writers that came earlier."""
        if not create:
            self._require_file()
        with self._turn():
            if self._file.exists():
                with self._session(allow) as session:
                    version = self._attach(session, "READ_WRITE")
                    session.run("BEGIN")
                    if version < definition.FORMAT_VERSION:
                        definition.migrate(session)
                    yield session
                    session.run("COMMIT")
            else:
                if (log := Path(f"{self._file}.wal")).exists():
                    cause = f"{log} is in the way, perhaps left by a database that was deleted"
                    raise BinstoreError(cause, "Delete or rename it, or choose another --db.")
                with self._draft() as draft, self._session(allow) as session:
                    _use(session, draft, _NEW_FILE)
                    session.run("BEGIN")
                    definition.create(session)
                    yield session
                    session.run("COMMIT; CHECKPOINT binstore")

    def compact(self) -> int:
        """Rewrite the file without the space that removed rows left. Return the bytes saved."""
        self._require_file()
        with self._turn():
            before = self._file.stat().st_size
            with self._draft() as draft, self._session([draft]) as session:
                self._attach(session, "READ_WRITE")
                session.run("CHECKPOINT")  # No log may outlive the file that it belongs to.
                _copy_to(session, draft)
                shutil.copymode(self._file, draft)
            return before - self._file.stat().st_size

    @contextmanager
    def _draft(self) -> Iterator[Path]:
        """Give a file to fill, which takes the database's place once it is whole and closed."""
        draft = self._file.with_name(f".{self._file.name}.draft")
        draft.unlink(missing_ok=True)
        try:
            yield draft
            draft.replace(self._file)
        finally:
            draft.unlink(missing_ok=True)

    @contextmanager
    def _session(self, allow: Sequence[Path] = ()) -> Iterator[Session]:
        with TemporaryDirectory(prefix="binstore-") as scratch:
            config = {
                "autoinstall_known_extensions": "false",
                "autoload_known_extensions": "false",
                "temp_directory": f"{scratch}/spill",
            } | ({"threads": str(self.threads)} if self.threads else {})
            with duckdb.connect(config=dict(config)) as connection:
                session = Session(connection, Path(scratch))
                session.run(
                    """SET allowed_directories = $folders;
                    SET allowed_paths = $files""",
                    folders=[scratch, *(str(path.resolve()) for path in allow if path.is_dir())],
                    files=[
                        f"{path.resolve()}{log}"
                        for path in allow
                        if not path.is_dir()
                        for log in _LOGS
                    ],
                )
                if self.memory:
                    _limit_memory(session, self.memory)
                yield session

    def _attach(self, session: Session, mode: str) -> int:
        """Attach the file once it is free, and return its format version."""
        deadline = None
        while holder := self._try_attach(session, mode):
            if mode == "READ_ONLY" and self._waited_for_writer():
                continue
            if deadline is None:
                note(f"waiting for {holder} to close {self.path}")
                deadline = time.monotonic() + PATIENCE_SECONDS
            if time.monotonic() >= deadline:
                raise _held_open(self.path, holder)
            time.sleep(0.1)
        return definition.stored_version(session, "binstore", self.path)

    def _try_attach(self, session: Session, mode: str) -> str | None:
        """Attach the file, or say who holds it."""
        try:
            _use(session, self._file, mode)
        except duckdb.Error as error:
            if holder := _holder(error):
                return holder
            raise _unopenable(self.path, error) from error
        return None

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """Queue behind other writers; DuckDB's own lock would fail at once."""
        from filelock import FileLock

        if not self._file.parent.is_dir():
            raise BinstoreError(f"there is no folder {str(self.path.parent)!r}", "Create it first.")
        progress(f"opening {self.path}")
        with FileLock(self._queue):
            yield

    def _waited_for_writer(self) -> bool:
        from filelock import FileLock

        try:
            with FileLock(self._queue, blocking=False):
                return False
        except TimeoutError:
            with self._turn():
                return True
        except OSError:  # No writer can queue in a read-only folder.
            return False

    def _require_file(self) -> None:
        if not self._file.exists():
            raise BinstoreError(
                f"there is no database at {self.path}",
                "Create one with `binstore ingest` or `binstore demo`, or give another with --db.",
            )


@contextmanager
def attached(session: Session, path: Path) -> Iterator[None]:
    """Attach another database, which must be allowed, as ``other``."""
    try:
        session.run(f"ATTACH {literal(path.resolve())} AS other (TYPE duckdb, READ_ONLY)")
    except duckdb.Error as error:
        if holder := _holder(error):
            raise _held_open(path, holder) from error
        raise _unopenable(path, error) from error
    definition.stored_version(session, "other", path)
    yield
    session.run("DETACH other")


def _limit_memory(session: Session, size: str) -> None:
    try:
        n_bytes = session.value("SELECT parse_formatted_bytes($size)", size=size)
    except duckdb.Error as error:
        raise BinstoreError(f"{size!r} is no amount of memory", "Write it as in 4GB.") from error
    # The limit is for the process, and DuckDB counts only a part of what it uses.
    session.run("SET memory_limit = $share", share=f"{n_bytes * 3 // 4} bytes")


def _copy_to(session: Session, file: Path) -> None:
    """Copy the database, with whatever its users added to it, and close both."""
    session.run(
        f"""ATTACH {literal(file)} AS copy (TYPE duckdb, {_NEW_FILE});
        COPY FROM DATABASE binstore TO copy; CHECKPOINT copy; DETACH copy;
        USE memory; DETACH binstore"""
    )


def _holder(error: duckdb.Error) -> str | None:
    if held := re.search(r"(?:held in|already open in)\s+(.+?\(PID \d+\))", str(error)):
        return held[1]
    if "already attached" in str(error):
        return f"another connection of this process (PID {os.getpid()})"
    return "another process" if "Could not set lock" in str(error) else None


def _held_open(path: Path, holder: str) -> BinstoreError:
    fix = "Close the database there and try again. Even an idle SQL client holds it."
    return BinstoreError(f"{path} is held open by {holder}", fix)


def _unopenable(path: Path, error: duckdb.Error) -> BinstoreError:
    if "not a valid DuckDB" in str(error) or not path.is_file():
        return definition.foreign_file(path)
    return BinstoreError(f"{path} cannot be opened: {error}")


def _use(session: Session, file: Path, options: str) -> None:
    """Attach a file, then shut the door: views in a file from elsewhere may hold any SQL."""
    session.run(
        f"""ATTACH {literal(file)} AS binstore (TYPE duckdb, {options});
        USE binstore;
        SET enable_external_access = false"""
    )
