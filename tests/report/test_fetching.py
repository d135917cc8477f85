"""The queries of a page run in threads of their own."""

from threading import Event

import duckdb
import pytest

from binstore.report.fetching import fetching


class Endless:
    def __init__(self):
        self.started = Event()

    def sql(self, _):
        return "SELECT max(hash(range)) FROM range(1_000_000_000_000_000)"

    def fetch(self, session, view):
        self.started.set()
        return session.rows(self.sql(view))


def test_ctrl_c_ends_the_queries_that_are_running(small):
    query = Endless()
    with pytest.raises(KeyboardInterrupt), small.read() as session, fetching(session) as fetcher:
        rows = fetcher.table(query, None)
        query.started.wait()
        raise KeyboardInterrupt
    assert isinstance(rows.exception(), duckdb.InterruptException)
