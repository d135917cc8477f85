"""Running SQL on an open database."""

import glob
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

import duckdb
import duckdb.func

from binstore.errors import require_known

Record = dict[str, Any]
TABLE_OF_NAMES = {
    "dataset": "_store.dataset",
    "sample": "_store.sample",
    "assembly": "_store.sample",
    "run": "runs",
    "scoring": "_store.scoring",
}
"""Where to look up the names that users give."""


class Session:
    """A connection, and the one folder that its SQL may read and write.

    Values reach SQL as ``$name`` parameters, never by formatting.
    """

    def __init__(self, connection: duckdb.DuckDBPyConnection, scratch: Path) -> None:
        self.connection = connection
        self.scratch = scratch
        # Each connection has these settings of its own, so a fork would not inherit them.
        self.run("SET python_enable_replacements = false; SET enable_progress_bar = false")

    def run(self, sql: str, /, **values: object) -> duckdb.DuckDBPyConnection:
        """Run one statement or several, and return the last one's result."""
        if not values:  # A schema's thousand statements take half the time in one call.
            return self.connection.execute(sql)
        for statement in self.connection.extract_statements(sql):
            used = {name: values[name] for name in statement.named_parameters}
            self.connection.execute(statement, used)
        return self.connection

    def fork(self) -> Session:
        """Open a session for another thread. It finds the same tables, but no temporary ones."""
        path = self.value("SELECT current_setting('search_path')")
        other = Session(self.connection.cursor(), self.scratch)
        other.run(f"SET search_path = {literal(path)}")
        return other

    @contextmanager
    def joining_as_written(self) -> Iterator[None]:
        """Keep the order of joins, and hash their right sides. For where DuckDB guesses wrong."""
        disabled = self.value("SELECT current_setting('disabled_optimizers')")
        self.run(f"SET disabled_optimizers = '{disabled},join_order,build_side_probe_side'")
        yield
        self.run(f"SET disabled_optimizers = '{disabled}'")

    def script(self, package: str, name: str, /, **values: object) -> duckdb.DuckDBPyConnection:
        """Run a .sql file of a package."""
        return self.run(files(package).joinpath(name).read_text("utf-8"), **values)

    def script_records(self, package: str, name: str, /, **values: object) -> list[Record]:
        return [*as_records(self.script(package, name, **values))]

    def rows(self, sql: str, /, **values: object) -> list[tuple[Any, ...]]:
        return self.run(sql, **values).fetchall()

    def column(self, sql: str, /, **values: object) -> list[Any]:
        return [row[0] for row in self.rows(sql, **values)]

    def value(self, sql: str, /, **values: object) -> Any:
        """Return the first field of the first row, or None without rows."""
        return next(iter(self.column(sql, **values)), None)

    def records(self, sql: str, /, **values: object) -> list[Record]:
        return [*self.stream(sql, **values)]

    def stream(self, sql: str, /, **values: object) -> Iterator[Record]:
        """Yield records one by one. No other SQL may run until the last."""
        return as_records(self.run(sql, **values))

    def arrays(self, sql: str, /, **values: object) -> dict[str, Any]:
        """Return each column as a numpy array."""
        return self.run(sql, **values).fetchnumpy()

    def insert(self, table: str, records: Sequence[Mapping[str, object]]) -> None:
        """Add records that all have the same keys. Other columns take their defaults."""
        if not records:
            return
        columns = self.run(f"FROM {table} LIMIT 0").description
        types = {name: str(kind) for name, kind, *_ in columns}
        # A JSON file is a hundred times faster than binding row by row, and needs no pandas.
        file = self.scratch / "records.jsonl"
        encode = json.JSONEncoder(default=str).encode
        with file.open("w") as out:
            out.writelines(f"{encode(record)}\n" for record in records)
        self.run(
            f"""INSERT INTO {table} BY NAME FROM read_json(
                $file, columns = $columns, format = 'newline_delimited',
                hive_partitioning = false)""",
            file=glob.escape(str(file)),
            columns={name: types[name] for name in records[0]},
        )

    def insert_arrays(
        self, table: str, columns: Mapping[str, Any], joined: str = "", /, **constants: object
    ) -> None:
        """Add rows from numpy arrays and constants, and from what a JOIN clause adds to them.

        A masked value or NaN becomes NULL.
        """
        arrays = {
            name: column.astype("int64") if column.dtype == object else column
            for name, column in columns.items()
        }
        selected = ", ".join(["*", *(f"${name} AS {name}" for name in constants)])
        query = f"INSERT INTO {table} BY NAME SELECT {selected} FROM arrays {joined}"
        with self.viewing(arrays=arrays):
            self.run(query, **constants)

    @contextmanager
    def viewing(self, **tables: Mapping[str, Any]) -> Iterator[None]:
        """Let SQL read columns of numpy arrays in place, as tables of the given names."""
        for name, columns in tables.items():
            self.connection.register(name, columns)
        yield
        for name in tables:
            self.connection.unregister(name)

    def column_names(self, table: str) -> list[str]:
        return [column[0] for column in self.run(f"FROM {table} LIMIT 0").description]

    def update(
        self, table: str, key: Sequence[str], records: Sequence[Mapping[str, object]]
    ) -> None:
        """Set the columns that the records have, in the rows with the same key."""
        if not records:
            return
        columns = [name for name in records[0] if name not in key]
        self.run(f"CREATE OR REPLACE TEMP TABLE change AS FROM {table} LIMIT 0")
        self.insert("change", records)
        self.run(
            f"""UPDATE {table} AS old SET {", ".join(f"{name} = new.{name}" for name in columns)}
            FROM change AS new WHERE {" AND ".join(f"old.{name} = new.{name}" for name in key)}
                AND ({" OR ".join(f"old.{c} IS DISTINCT FROM new.{c}" for c in columns)})"""
        )

    def stage(self, name: str, columns: str, records: Sequence[Mapping[str, object]]) -> None:
        """Make records a temporary table with the given column definitions."""
        self.run(f"CREATE OR REPLACE TEMP TABLE {name} ({columns})")
        self.insert(name, records)

    def define_function(
        self, name: str, function: Callable[..., object], takes: Sequence[str], gives: str
    ) -> None:
        """Make a Python function callable from SQL. It is given NULL as None, and may return it."""
        self.connection.create_function(
            name,
            function,
            [duckdb.sqltype(kind) for kind in takes],
            duckdb.sqltype(gives),
            null_handling=duckdb.func.FunctionNullHandling.SPECIAL,
        )

    def require(self, **names: str | None) -> None:
        """Refuse each of the given names that the database does not hold."""
        for what, name in names.items():
            if name is not None:
                table = TABLE_OF_NAMES[what]
                known = self.column(
                    f"""SELECT DISTINCT {what} FROM {table}
                    WHERE {what} IS NOT NULL AND coalesce(dataset = $dataset, true) ORDER BY ALL""",
                    dataset=None if what == "dataset" else names.get("dataset"),
                )
                require_known(what, name, known)


def as_records(result: duckdb.DuckDBPyConnection) -> Iterator[Record]:
    names = [column[0] for column in result.description]
    return (dict(zip(names, row, strict=True)) for row in iter(result.fetchone, None))


def literal(text: str | Path) -> str:
    """Quote text for the few statements that take no parameters."""
    return "'" + str(text).replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
