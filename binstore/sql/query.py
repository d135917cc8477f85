"""Running a user's SQL, and writing results to files."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import duckdb

from binstore.errors import BinstoreError
from binstore.sql.functions import register_used
from binstore.store import Session
from binstore.store.session import identifier, literal

FILE_FORMATS = {
    "tsv": "FORMAT csv, DELIMITER '\t'",
    "csv": "FORMAT csv",
    "json": "FORMAT json, ARRAY true",
    "parquet": "FORMAT parquet, COMPRESSION zstd",
}


def ask(
    session: Session, query: str, values: Sequence[object] | Mapping[str, object] | None = None
) -> duckdb.DuckDBPyRelation | None:
    """Run a user's statements, and return the last one's result if it has one."""
    register_used(session, query)
    return session.connection.sql(query, params=values)


@contextmanager
def explained() -> Iterator[None]:
    """Turn DuckDB's complaints about a user's SQL into refusals that say what to do."""
    try:
        yield
    except duckdb.PermissionException as error:
        cause = str(error).partition(" - ")[0]
        fix = "Queries reach no file unless you say so: add --allow FILE (allow= in Python)."
        raise BinstoreError(cause, fix) from error
    except duckdb.Error as error:
        fix = "Queries only read. Use ingest, score or remove." if "read-only" in str(error) else ""
        raise BinstoreError(str(error).partition("\n\nAt:\n")[0], fix) from error


def save(session: Session, result: duckdb.DuckDBPyRelation, file_format: str) -> Path:
    """Write a result to a scratch file, with all its digits and NULL as an empty field."""
    file = session.scratch / f"result.{file_format}"
    columns = [
        f"{_portable(f'#{place}', str(kind), file_format)} AS {identifier(name)}"
        for place, (name, kind) in enumerate(zip(result.columns, result.types, strict=True), 1)
    ]
    result.query(
        "result",
        f"""COPY (SELECT {", ".join(columns)} FROM result)
        TO {literal(file)} ({FILE_FORMATS[file_format]})""",
    )
    return file


def _portable(column: str, kind: str, file_format: str) -> str:
    if kind == "HUGEINT" and file_format == "parquet":  # Or it would become a DOUBLE.
        return f"{column}::DECIMAL(38, 0)"
    if kind == "VARCHAR" and file_format == "csv":
        # CSV is what spreadsheets open, and they run text that starts like a formula.
        is_formula = (
            rf"regexp_matches({column}, '^[=+@\t\r-]') AND try_cast({column} AS DOUBLE) IS NULL"
        )
        return f"if({is_formula}, '''' || {column}, {column})"
    return column
