"""Running the queries of a page side by side, each distinct one once."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from queue import SimpleQueue
from typing import Any

from binstore.report.packing import deflated, table_json
from binstore.report.sources import Query, Source
from binstore.report.tables import Packed, Table
from binstore.report.views import ReportView
from binstore.store import Session

_MAX_WORKERS = 4
_MAX_PLAIN = 500_000


class Fetcher:
    """Planning takes most of a query's time and only one core, so each core gets a session."""

    def __init__(self, session: Session, pool: ThreadPoolExecutor, n_workers: int) -> None:
        self._pool = pool
        self._forks = [session.fork() for _ in range(n_workers)]
        self._idle: SimpleQueue[Session] = SimpleQueue()
        for fork in self._forks:
            self._idle.put(fork)
        self._started: dict[tuple[str, str], Future[Any]] = {}

    def work_out_once(self, name: str) -> None:
        """Have later queries read a copy of a view that takes as long whatever their filters."""
        sql = f"CREATE OR REPLACE TABLE memory.{name} AS FROM {name}"
        self._once(("copy", sql), lambda own: own.run(sql)).result()
        for fork in self._forks:
            fork.run(f"CREATE TEMP VIEW {name} AS FROM memory.{name}")

    def stop(self) -> None:
        """End all queries. Ctrl-C reaches only the main thread."""
        running = {future for future in self._started.values() if not future.cancel()}
        while running := wait(running, timeout=0.01).not_done:
            for fork in self._forks:
                fork.connection.interrupt()

    def table(self, source: Source, view: ReportView) -> Future[Table]:
        return self._once(("table", source.sql(view)), lambda own: source.fetch(own, view))

    def packed(self, source: Source, view: ReportView) -> Future[Packed | None]:
        """Fetch rows that only the page's script will read, or None if there are none."""
        sql = source.sql(view)

        def pack(own: Session) -> Packed | None:
            if isinstance(source, Query):
                text = source.fetch_json(own, view)
            else:
                text = table_json(table) if (table := source.fetch(own, view)) else None
            if not text:
                return None
            return Packed(text if len(text) < _MAX_PLAIN else "", deflated(text), sql)

        return self._once(("packed", sql), pack)

    def _once[T](self, key: tuple[str, str], job: Callable[[Session], T]) -> Future[T]:
        def run() -> T:
            own = self._idle.get()
            try:
                return job(own)
            finally:
                self._idle.put(own)

        if key not in self._started:
            self._started[key] = self._pool.submit(run)
        return self._started[key]


@contextmanager
def fetching(session: Session) -> Iterator[Fetcher]:
    n_workers = min(_MAX_WORKERS, session.value("SELECT current_setting('threads')"))
    with ThreadPoolExecutor(n_workers) as pool:
        fetcher = Fetcher(session, pool, n_workers)
        try:
            yield fetcher
        finally:
            fetcher.stop()
