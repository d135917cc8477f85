"""Opening the database file for the length of one command."""

import os
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from binstore.errors import BinstoreError
from binstore.log import note, progress
from binstore.store import definition
from binstore.store.session import Session, literal

PATIENCE_SECONDS = 10.0
"""How long to wait for a program other than a binstore writer to close the file."""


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

    def __repr__(self) -> str:
        return f"binstore.connect({str(self.path)!r})"

    @contextmanager
    def read(self, *, allow: Sequence[Path] = ()) -> Iterator[Session]:
        """Open the database read-only. Its SQL reaches only the allowed files and folders."""
        self._require_file()
        with self._session(allow) as session:
            self._attach(session, "READ_ONLY")
            yield session

    @contextmanager
    def write(self, *, create: bool = False) -> Iterator[Session]:
        """Open the database for one transaction, after the writers that came earlier."""
        if not create:
            self._require_file()
        with self._turn(), ExitStack() as stack:
            if self._file.exists():
                session = stack.enter_context(self._session())
                self._attach(session, "READ_WRITE")
                session.run("BEGIN")
            else:
                session = stack.enter_context(self._draft())
            yield session
            session.run("COMMIT")

    @contextmanager
    def _draft(self) -> Iterator[Session]:
        """Start an empty database, which takes the file's place if all goes well."""
        draft = self._beside(".new")
        leftovers = [draft, self._beside(".new.wal")]
        try:
            for stale in [*leftovers, self._beside(".wal")]:
                stale.unlink(missing_ok=True)
            with self._session() as session:
                # The pinned storage version lets clients as old as DuckDB 1.4 open the file.
                _use(session, draft, "STORAGE_VERSION 'v1.4.0'")
                session.run("BEGIN")
                definition.create(session)
                yield session
                session.run("CHECKPOINT")
            draft.replace(self._file)
        finally:
            for stale in leftovers:
                stale.unlink(missing_ok=True)

    @contextmanager
    def _session(self, allow: Sequence[Path] = ()) -> Iterator[Session]:
        limits = {"threads": self.threads, "memory_limit": self.memory}
        with TemporaryDirectory(prefix="binstore-") as scratch:
            config = {
                "autoinstall_known_extensions": "false",
                "autoload_known_extensions": "false",
                "temp_directory": f"{scratch}/spill",
                **{name: str(limit) for name, limit in limits.items() if limit},
            }
            with duckdb.connect(config=dict(config)) as connection:
                session = Session(connection, Path(scratch))
                session.run(
                    """SET python_enable_replacements = false;
                    SET enable_progress_bar = false;
                    SET allowed_directories = $folders;
                    SET allowed_paths = $files""",
                    folders=[scratch, *(str(path.resolve()) for path in allow if path.is_dir())],
                    files=[str(path.resolve()) for path in allow if not path.is_dir()],
                )
                yield session

    def _attach(self, session: Session, mode: str) -> None:
        deadline = None
        while holder := self._try_attach(session, mode):
            if mode == "READ_ONLY" and self._waited_for_writer():
                continue
            if deadline is None:
                note(f"waiting for {holder} to close {self.path}")
                deadline = time.monotonic() + PATIENCE_SECONDS
            if time.monotonic() >= deadline:
                raise BinstoreError(
                    f"{self.path} is held open by {holder}",
                    "Close the database there and try again. Even an idle SQL client holds it.",
                )
            time.sleep(0.1)
        definition.stored_version(session, self.path)

    def _try_attach(self, session: Session, mode: str) -> str | None:
        """Attach the file, or say who holds it."""
        try:
            _use(session, self._file, mode)
        except duckdb.Error as error:
            if held := re.search(r"(?:held in|already open in)\s+(.+?\(PID \d+\))", str(error)):
                return held[1]
            if "Could not set lock" in str(error):
                return "another process"
            if "already attached" in str(error):
                return f"another connection of this process (PID {os.getpid()})"
            if "not a valid DuckDB" in str(error) or not self._file.is_file():
                raise definition.foreign_file(self.path) from error
            raise
        return None

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """Queue behind other writers; DuckDB's own lock would fail at once."""
        from filelock import FileLock

        if not self._file.parent.is_dir():
            raise BinstoreError(f"there is no folder {str(self.path.parent)!r}", "Create it first.")
        progress(f"opening {self.path}")
        with FileLock(self._beside(".lock")):
            yield

    def _waited_for_writer(self) -> bool:
        from filelock import FileLock

        try:
            with FileLock(self._beside(".lock"), blocking=False):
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

    def _beside(self, suffix: str) -> Path:
        return self._file.with_name(self._file.name + suffix)


def _use(session: Session, file: Path, options: str) -> None:
    """Attach a file, then shut the door: views in a file from elsewhere may hold any SQL."""
    session.run(
        f"""ATTACH {literal(file)} AS binstore (TYPE duckdb, {options});
        USE binstore;
        SET enable_external_access = false"""
    )
