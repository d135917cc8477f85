"""Opening the database file for the length of one command."""

import os
import re
import shutil
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp

import duckdb

from binstore.errors import BinstoreError
from binstore.formats.cache import cached
from binstore.formats.full_disk import writing_to
from binstore.log import note, progress
from binstore.store import definition, upgrade
from binstore.store.confinement import confined_session
from binstore.store.session import Session, identifier, literal

PATIENCE_SECONDS = 10.0
"""How long to wait for a program other than a binstore writer to close the file."""

_UNLOGGED = "RECOVERY_MODE no_wal_writes"
"""For files that count only once they are whole."""
# The pinned storage version lets clients as old as DuckDB 1.4 open the file.
_NEW_FILE = f"STORAGE_VERSION 'v1.4.0', {_UNLOGGED}"


class Store(ABC):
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
        with self.unattached(allow) as session:
            version = self._attach(session, "READ_ONLY")
            if not version.is_current:
                note(
                    f"{self.path} is from another release, so every command scores a copy of it "
                    "anew. `binstore compact` upgrades it once and for all."
                )
                self._switch_to_upgraded_copy(session, version)
            yield session

    @contextmanager
    def write(self, *, create: bool = False, allow: Sequence[Path] = ()) -> Iterator[Session]:
        """Open the database for one transaction, after the writers that came earlier."""
        if not create:
            self._require_file()
        with self._turn():
            if self._file.exists():
                with self.unattached(allow) as session:
                    version = self._attach(session, "READ_WRITE")
                    session.run("BEGIN")
                    if not version.is_current:
                        upgrade.upgrade(session, version)
                        self._rescore(session)
                    yield session
                    session.run("COMMIT")
            else:
                if (log := Path(f"{self._file}.wal")).exists():
                    cause = f"{log} is in the way, perhaps left by a database that was deleted"
                    raise BinstoreError(cause, "Delete or rename it, or choose another --db.")
                with self._draft() as draft, self.unattached(allow) as session:
                    name = f"empty-{duckdb.__version__}-{definition.code_digest()}.duckdb"
                    with writing_to(self._file):
                        draft.write_bytes(cached(name, self._empty_database))
                    _use(session, draft, _UNLOGGED)
                    session.run("BEGIN")
                    yield session
                    session.run("COMMIT; CHECKPOINT binstore")

    def compact(self) -> int:
        """Rewrite the file for this release, without unused space. Return the bytes saved."""
        self._require_file()
        with self._turn():
            before = self._file.stat().st_size
            with self._draft() as draft, self.unattached([draft]) as session:
                version = self._attach(session, "READ_WRITE")
                session.run("CHECKPOINT")  # No log may outlive the file that it belongs to.
                if not version.is_current:
                    self._switch_to_upgraded_copy(session, version)
                _copy_to(session, draft)
                shutil.copymode(self._file, draft)
            return before - self._file.stat().st_size

    @abstractmethod
    def _rescore(self, session: Session) -> None:
        """Fill the derived tables after an upgrade. That is the work of a higher layer."""

    def _switch_to_upgraded_copy(self, session: Session, version: upgrade.Version) -> None:
        """Leave the attached file as it is, and go on to read an upgraded scratch copy."""
        copy = session.scratch / "upgraded.duckdb"
        _copy_to(session, copy)
        _use(session, copy, _UNLOGGED)
        worker = session.fork()  # Its temporary tables must not show among the user's.
        with worker.connection:
            worker.run("USE binstore; BEGIN")
            upgrade.upgrade(worker, version)
            self._rescore(worker)
            worker.run("COMMIT")
        session.run("CHECKPOINT binstore; USE memory; DETACH binstore")
        _use(session, copy, "READ_ONLY")

    def _empty_database(self) -> bytes:
        """Define a database. To copy one takes a tenth of the time."""
        with self.unattached() as session:
            file = session.scratch / "empty.duckdb"
            _use(session, file, _NEW_FILE)
            session.run("BEGIN")
            definition.create(session)
            session.run("COMMIT; CHECKPOINT binstore; USE memory; DETACH binstore")
            return file.read_bytes()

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
    def unattached(self, allow: Sequence[Path] = ()) -> Iterator[Session]:
        """Give a session without the database, under its limits of cores and memory."""
        with (
            confined_session(allow, self.threads, self.memory) as session,
            writing_to(self._file, session.scratch),
        ):
            yield session

    def _attach(self, session: Session, mode: str) -> upgrade.Version:
        """Attach the file once it is free, and return its version."""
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
        return upgrade.stored_version(session, "binstore", self.path)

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
    """Attach another database, which must be allowed, as ``other``.

    One from another release comes as an upgraded copy, whose runs wait for their scores.
    """
    _attach_other(session, path)
    version = upgrade.stored_version(session, "other", path)
    if not version.is_current:
        session.run("DETACH other")
        _attach_other(session, _upgraded_copy(path, version, session.scratch))
    yield
    session.run("DETACH other")


def _attach_other(session: Session, path: Path) -> None:
    try:
        session.run(f"ATTACH {literal(path.resolve())} AS other (TYPE duckdb, READ_ONLY)")
    except duckdb.Error as error:
        if holder := _holder(error):
            raise _held_open(path, holder) from error
        raise _unopenable(path, error) from error


def _upgraded_copy(path: Path, version: upgrade.Version, scratch: Path) -> Path:
    copy = Path(mkdtemp(dir=scratch), "upgraded.duckdb")
    with confined_session([path, copy]) as session:
        _use(session, copy, _NEW_FILE)
        _attach_other(session, path)
        session.run("BEGIN")
        definition.create(session)
        tables = definition.table_columns(session, "other")
        upgrade.fill(
            session, {name: f"other._store.{identifier(name)}" for name in tables}, version
        )
        session.run("COMMIT; CHECKPOINT binstore")
    return copy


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
        return upgrade.foreign_file(path)
    return BinstoreError(f"{path} cannot be opened: {error}")


def _use(session: Session, file: Path, options: str) -> None:
    """Attach a file, then shut the door: views in a file from elsewhere may hold any SQL."""
    session.run(
        f"""ATTACH {literal(file)} AS binstore (TYPE duckdb, {options});
        USE binstore;
        SET enable_external_access = false"""
    )
