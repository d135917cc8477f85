"""The threads, memory and scratch folder that one graph is built and analysed with."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

from binstore.errors import BinstoreError
from binstore.store import Session, Store

DEFAULT_THREADS = 8  # Or fewer, on fewer cores.
ITEMS_AHEAD = 4
BASE_BYTES = 250_000_000  # Python and its libraries.
THREAD_BYTES = 100_000_000  # The arrays that one thread works on.


@dataclass(frozen=True)
class Workspace:
    store: Store
    folder: Path
    pool: Executor
    """Threads help because numpy releases the GIL."""
    fixed_bytes: int
    """The memory that is needed whatever the input."""
    limit_bytes: int | None
    _file_numbers: Iterator[int] = field(default_factory=count)

    def new_file(self) -> Path:
        """Return an unused path, which is deleted with the workspace."""
        return self.folder / f"part-{next(self._file_numbers)}"

    def ahead[T, R](self, function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        """Map in the pool, but only a few items ahead, so that results never pile up."""
        return self.pool.map(function, items, buffersize=ITEMS_AHEAD)

    @contextmanager
    def meanwhile(self, steps: Iterable[None]) -> Iterator[None]:
        """Take the steps in another thread, and wait for them at the end. An error stops them."""
        is_over = Event()
        future = self.pool.submit(any, (is_over.is_set() for _ in steps))
        try:
            yield
            future.result()
        finally:
            is_over.set()
            wait([future])

    def require_memory(self, n_bytes: int, what: str) -> None:
        """Refuse work that would break the memory limit."""
        needed = self.fixed_bytes + n_bytes
        if self.limit_bytes and needed > self.limit_bytes:
            raise BinstoreError(
                f"{what} need about {needed / 1e9:.2f} GB, which is more than --memory allows",
                "Raise --memory. Allow 0.5 GB, plus at least 0.3 GB for a million short reads.",
            )

    def limit_sql(self, session: Session, held_bytes: int) -> None:
        """Leave DuckDB only the memory that our arrays do not hold."""
        if self.limit_bytes:
            # DuckDB counts only a part of what it uses.
            share = (self.limit_bytes - BASE_BYTES - held_bytes) * 2 // 3
            session.run("SET memory_limit = $share", share=f"{share} bytes")

    @contextmanager
    def session(self, held_bytes: int = 0) -> Iterator[Session]:
        """Run SQL on the scratch files. DuckDB gives its memory back only when this ends."""
        with self.store.unattached(allow=[self.folder]) as session:
            self.limit_sql(session, held_bytes)
            yield session


@contextmanager
def workspace(store: Store) -> Iterator[Workspace]:
    """Set up a workspace within the store's limits on threads and memory."""
    threads, limit = store.threads or min(os.process_cpu_count() or 1, DEFAULT_THREADS), None
    if store.memory:
        with store.unattached() as session:
            limit = session.value("SELECT parse_formatted_bytes($size)", size=store.memory)
        # Many cores must not use up the memory that the reads need.
        threads = max(min(threads, limit // 10 // THREAD_BYTES), 1)
    # Once glibc has freed a block this large, it reuses the memory of smaller arrays. Until then it
    # hands each back to the system, and the page faults double the time that reading takes.
    bytes(1 << 22)
    with TemporaryDirectory(prefix="binstore-") as folder:
        pool = ThreadPoolExecutor(threads)
        try:
            yield Workspace(store, Path(folder), pool, BASE_BYTES + threads * THREAD_BYTES, limit)
        finally:
            pool.shutdown(cancel_futures=True)
