"""Opening the database file for the length of one command."""

import os
import shutil
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from copy import copy
from pathlib import Path
from tempfile import mkdtemp
from typing import Self

import duckdb
lazy from filelock import FileLock

from binstore.errors import BinstoreError
from binstore.formats.full_disk import writing_to
from binstore.log import note, progress
from binstore.store import definition, upgrade
from binstore.store.attaching import (
    UNLOGGED,
    attach_other,
    copy_to,
    held_open,
    holder_of,
    unopenable,
    use,
    use_new,
)
from binstore.store.confinement import confined_session
from binstore.store.session import Session, identifier

PATIENCE_SECONDS = 10.0
"""How long to wait for a program other than a binstore writer to close the file."""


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
        self._shared: Session | None = None

    def __repr__(self) -> str:
        return f"binstore.connect({str(self.path)!r})"

    @contextmanager
    def read(self, *, allow: Sequence[Path] = ()) -> Iterator[Session]:
        """Open the database read-only. Its SQL reaches only the allowed files and folders."""
        if self._shared:
            yield self._shared
            return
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
        if self._shared:
            yield self._shared
            return
        if not create:
            self._require_file()
        with self._transaction(allow) as (session, save):
            yield session
            session.run("COMMIT")
            save()

    def write_then_read[Written, Read](
        self, writing: Callable[[Self], Written], reading: Callable[[Self], Read]
    ) -> tuple[Written, Future[Read]]:
        """Do some commands in one transaction, and others while a new file is being saved.

        What was written is kept, even if the reading fails or is interrupted. Neither can be
        allowed further files.
        """
        read: Future[Read] = Future()
        with self._transaction() as (session, save):
            written = writing(self._sharing(session))
            session.run("COMMIT")
            reader = self._sharing(session.fork())
            with ThreadPoolExecutor(1) as background:
                saved = background.submit(save)
                try:
                    read.set_result(reading(reader))
                except BaseException as error:
                    read.set_exception(error)
            saved.result()
        return written, read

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
                copy_to(session, draft)
                shutil.copymode(self._file, draft)
            return before - self._file.stat().st_size

    @contextmanager
    def _transaction(
        self, allow: Sequence[Path] = ()
    ) -> Iterator[tuple[Session, Callable[[], object]]]:
        """Begin a transaction. After its commit, the function that comes with it must be called."""
        with self._turn():
            if self._file.exists():
                with self.unattached(allow) as session:
                    version = self._attach(session, "READ_WRITE")
                    session.run("BEGIN")
                    if not version.is_current:
                        upgrade.upgrade(session, version)
                        self._rescore(session)
                    yield session, lambda: None
            else:
                if (log := Path(f"{self._file}.wal")).exists():
                    cause = f"{log} is in the way, perhaps left by a database that was deleted"
                    raise BinstoreError(cause, "Delete or rename it, or choose another --db.")
                with self._draft() as draft, self.unattached(allow) as session:
                    with writing_to(self._file):
                        use_new(session, draft)
                    session.run("BEGIN")
                    yield session, lambda: session.run("CHECKPOINT binstore")

    @contextmanager
    def attached(self, session: Session, path: Path) -> Iterator[None]:
        """Attach another database, which must be allowed, as ``other``.

        One from another release comes as an upgraded copy, whose runs wait for their scores.
        """
        attach_other(session, path)
        version = upgrade.stored_version(session, "other", path)
        if not version.is_current:
            session.run("DETACH other")
            upgraded = Path(mkdtemp(dir=session.scratch), "upgraded.duckdb")
            self._write_upgraded(path, version, upgraded)
            attach_other(session, upgraded)
        yield
        session.run("DETACH other")

    def _write_upgraded(self, path: Path, version: upgrade.Version, target: Path) -> None:
        with self.unattached([path, target]) as session:
            use_new(session, target)
            attach_other(session, path)
            session.run("BEGIN")
            names = definition.table_columns(session, "other")
            upgrade.fill(session, {n: f"other._store.{identifier(n)}" for n in names}, version)
            session.run("COMMIT; CHECKPOINT binstore")

    def _sharing(self, session: Session) -> Self:
        sharing = copy(self)
        sharing._shared = session
        return sharing

    @abstractmethod
    def _rescore(self, session: Session) -> None:
        """Fill the derived tables after an upgrade. That is the work of a higher layer."""

    def _switch_to_upgraded_copy(self, session: Session, version: upgrade.Version) -> None:
        """Leave the attached file as it is, and go on to read an upgraded scratch copy."""
        upgraded = session.scratch / "upgraded.duckdb"
        copy_to(session, upgraded)
        use(session, upgraded, UNLOGGED)
        worker = session.fork()  # Its temporary tables must not show among the user's.
        with worker.connection:
            worker.run("USE binstore; BEGIN")
            upgrade.upgrade(worker, version)
            self._rescore(worker)
            worker.run("COMMIT")
        session.run("CHECKPOINT binstore; USE memory; DETACH binstore")
        use(session, upgraded, "READ_ONLY")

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
                raise held_open(self.path, holder)
            time.sleep(0.1)
        return upgrade.stored_version(session, "binstore", self.path)

    def _try_attach(self, session: Session, mode: str) -> str | None:
        """Attach the file, or say who holds it."""
        try:
            use(session, self._file, mode)
        except duckdb.Error as error:
            if holder := holder_of(error):
                return holder
            raise unopenable(self.path, error) from error
        return None

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """Queue behind other writers; DuckDB's own lock would fail at once."""
        if not self._file.parent.is_dir():
            raise BinstoreError(f"there is no folder {str(self.path.parent)!r}", "Create it first.")
        progress(f"opening {self.path}")
        with FileLock(self._queue):
            yield

    def _waited_for_writer(self) -> bool:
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
