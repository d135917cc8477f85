"""Creating a database from the files in schema/, and recognising one."""

from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path

from binstore import __version__
from binstore.errors import BinstoreError
from binstore.metrics.catalog import METRICS, metrics_of
from binstore.store.session import Session, identifier, literal

FORMAT_VERSION = 1
"""Raise it with any change in schema/ or in the metric catalogue, so that older files migrate."""

DECLARED_TABLES = ("meta", "metric")
"""Tables that the release fills, whatever the data."""


def create(session: Session) -> None:
    """Define the tables and views in an empty database."""
    for folder in ("tables", "views"):
        for name in sorted(entry.name for entry in (files("binstore.schema") / folder).iterdir()):
            session.script("binstore.schema", f"{folder}/{name}")
    session.insert(
        "_store.meta", [{"format_version": FORMAT_VERSION, "binstore_version": __version__}]
    )
    session.insert(
        "_store.metric",
        [{"position": n, **metric._asdict()} for n, metric in enumerate(METRICS.values())],
    )
    _spread_comments(session)


def _spread_comments(session: Session) -> None:
    """Give a column without a comment that of its metric, or of its namesake in the tables."""
    columns = session.rows(
        """SELECT schema_name, table_name, column_name, comment FROM duckdb_columns()
        WHERE database_name = current_database() AND NOT internal
        ORDER BY table_oid, column_index"""
    )
    stored = {name: text for schema, _, name, text in columns[::-1] if text and schema == "_store"}
    of_genomes, of_taxa = (
        {name: metric.definition for name, metric in metrics_of(kind).items()}
        for kind in ("genome", "taxon")
    )
    # Single bins and genomes have a purity and a completeness of their own.
    glossaries = dict.fromkeys(["bins", "genomes"], of_genomes | stored)
    glossaries |= dict.fromkeys(["taxon_score", "taxon_scores"], stored | of_taxa)
    usual = stored | of_genomes
    statements = []
    for schema, table, name, comment in columns:
        glossary = glossaries.get(table, usual)
        if not comment and name in glossary:
            statements.append(
                f'COMMENT ON COLUMN {schema}.{table}."{name}" IS {literal(glossary[name])};'
            )
    session.run("".join(statements))


def table_columns(session: Session, database: str = "binstore") -> dict[str, list[str]]:
    """Return the columns of each stored table, by table name."""
    return dict(
        session.rows(
            """SELECT table_name, list(column_name ORDER BY column_index)
            FROM duckdb_columns() SEMI JOIN duckdb_tables() USING (database_name, table_oid)
            WHERE database_name = $database AND schema_name = '_store'
            GROUP BY table_name ORDER BY table_name""",
            database=database,
        )
    )


def copy_tables(session: Session, tables: Mapping[str, str]) -> None:
    """Fill a new database from tables of this or an older format, given as SQL by name.

    Columns go by name, so a format that only adds tables, columns or views needs no more than a
    new version. A table or column that has no place is an error, never a loss.
    """
    for name, source in tables.items():
        if name not in DECLARED_TABLES:
            target = f"_store.{identifier(name)}"
            session.run(f"DELETE FROM {target}; INSERT INTO {target} BY NAME FROM {source}")


def migrate(session: Session) -> None:
    """Bring an older database to the current format: set its rows aside, and define it anew."""
    aside = {name: identifier(f"older_{name}") for name in table_columns(session)}
    for name, copy in aside.items():
        session.run(f"CREATE TEMP TABLE {copy} AS FROM _store.{identifier(name)}")
    session.run("DROP SCHEMA _store CASCADE")
    create(session)
    copy_tables(session, aside)
    session.run("".join(f"DROP TABLE {copy};" for copy in aside.values()))


def stored_version(session: Session, database: str, path: Path) -> int:
    """Return the format version of an attached binstore database that this release can read."""
    is_binstore = session.value(
        """SELECT true FROM duckdb_tables()
        WHERE database_name = $database AND schema_name = '_store' AND table_name = 'meta'""",
        database=database,
    )
    if not is_binstore:
        raise foreign_file(path)
    return readable_version(session, f"{database}._store.meta", path)


def readable_version(session: Session, meta: str, path: Path) -> int:
    version, release = session.rows(f"SELECT format_version, binstore_version FROM {meta}")[0]
    if version > FORMAT_VERSION:
        raise BinstoreError(
            f"{path} has format version {version}, from binstore {release}, "
            f"and binstore {__version__} reads up to version {FORMAT_VERSION}",
            "Upgrade binstore to open it.",
        )
    return int(version)


def foreign_file(path: Path) -> BinstoreError:
    return BinstoreError(
        f"{path} is not a binstore database", "It was left as it is. Give another file with --db."
    )
