"""Bringing what another release wrote up to this one. Opening, merging and restoring share it."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from binstore import __version__
from binstore.errors import BinstoreError
from binstore.log import note, progress
from binstore.store import definition
from binstore.store.session import Session, identifier


class Version(NamedTuple):
    """What wrote a database or a dump."""

    format: int
    code_digest: str | None

    @property
    def is_current(self) -> bool:
        return self == (definition.FORMAT_VERSION, definition.code_digest())


def stored_version(session: Session, database: str, path: Path) -> Version:
    """Return the version of an attached binstore database, if this release can read it."""
    is_binstore = session.value(
        """SELECT true FROM duckdb_tables()
        WHERE database_name = $database AND schema_name = '_store' AND table_name = 'meta'""",
        database=database,
    )
    if not is_binstore:
        raise foreign_file(path)
    return readable_version(session, f"{database}._store.meta", path)


def readable_version(session: Session, meta_table: str, path: Path) -> Version:
    meta = session.records(f"FROM {meta_table}")[0]
    if meta["format_version"] > definition.FORMAT_VERSION:
        raise BinstoreError(
            f"{path} has format version {meta['format_version']}, "
            f"from binstore {meta['binstore_version']}, "
            f"and binstore {__version__} reads up to version {definition.FORMAT_VERSION}",
            "Upgrade binstore to open it.",
        )
    return Version(meta["format_version"], meta.get("code_digest"))


def foreign_file(path: Path) -> BinstoreError:
    return BinstoreError(
        f"{path} is not a binstore database", "It was left as it is. Give another file with --db."
    )


def upgrade(session: Session, version: Version) -> None:
    """Define the open database anew, with the rows that it had. Its runs then wait for scores."""
    progress("upgrading the database")
    tables = {name: f"_store.{identifier(name)}" for name in definition.table_columns(session)}
    _set_aside(session, tables, version)
    session.run("DROP SCHEMA _store CASCADE")
    _make_way_for_views(session)
    definition.create(session)
    _put_back(session)


def fill(session: Session, tables: Mapping[str, str], version: Version) -> None:
    """Fill a new database from the tables of any version, given as SQL by their names."""
    _set_aside(session, tables, version)
    _put_back(session)


def _set_aside(session: Session, tables: Mapping[str, str], version: Version) -> None:
    """Copy the rows that still hold to temporary tables old_*, and migrate those."""
    for name, source in tables.items():
        is_derived = definition.is_derived(name, session.column_names(source))
        if name not in definition.DECLARED_TABLES and (version.is_current or not is_derived):
            session.run(f"CREATE TEMP TABLE {identifier(f'old_{name}')} AS FROM {source}")
    for name, script in definition.scripts("migrations").items():
        if int(name.partition("_")[0]) > version.format:
            session.run(script)
    if "comparison" in tables and not version.is_current:
        session.run(
            """CREATE OR REPLACE TEMP TABLE old_comparison AS
            SELECT COLUMNS(lambda name: name != 'is_outdated'), true AS is_outdated
            FROM old_comparison"""
        )


def _put_back(session: Session) -> None:
    """Columns go by name. A table or column that has no place is an error, never a loss."""
    for old in session.column(
        "SELECT table_name FROM duckdb_tables() WHERE temporary AND starts_with(table_name, 'old_')"
    ):
        target = f"_store.{identifier(old.removeprefix('old_'))}"
        session.run(
            f"""DELETE FROM {target}; INSERT INTO {target} BY NAME FROM temp.{identifier(old)};
            DROP TABLE temp.{identifier(old)}"""
        )


def _make_way_for_views(session: Session) -> None:
    """Rename a user's table or view that has the name of a new view. Ours all have a comment."""
    for kind, name in session.rows(
        """SELECT kind, name FROM (
            SELECT 'TABLE' AS kind, table_name AS name, database_name, schema_name
            FROM duckdb_tables()
            UNION ALL SELECT 'VIEW', view_name, database_name, schema_name FROM duckdb_views()
            WHERE NOT coalesce(starts_with(comment, 'One row per'), false))
        WHERE database_name = current_database() AND schema_name = 'main'
            AND lower(name) IN (SELECT unnest($ours))""",
        ours=definition.public_names(),
    ):
        session.run(f"ALTER {kind} {identifier(name)} RENAME TO {identifier(f'my_{name}')}")
        note(f"your {kind.lower()} {name} is now my_{name}, as binstore has a view of that name")
