"""Getting back the memory that DuckDB holds for tables which a transaction no longer needs."""

from contextlib import suppress

import duckdb

from binstore.store.session import Session

_WORTH_IT = 500_000_000
_KEPT = "250MB"


def make_room(session: Session) -> None:
    """Before work on large arrays, move DuckDB's least recently used blocks to the scratch folder.

    It frees a dropped temporary table only at the commit, unless its limit makes it spill.
    """
    used, allowed = session.rows(
        """SELECT sum(memory_usage_bytes), parse_formatted_bytes(current_setting('memory_limit'))
        FROM duckdb_memory()"""
    )[0]
    if used < max(_WORTH_IT, allowed / 4):
        return
    other = session.fork()  # A failure there leaves this transaction whole.
    limit = other.value("SELECT current_setting('memory_limit')")
    with suppress(duckdb.OutOfMemoryException):
        other.run("SET memory_limit = $kept", kept=_KEPT)
    other.run("SET memory_limit = $limit", limit=limit)
    other.connection.close()
