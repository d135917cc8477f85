"""Creating a database from the files in schema/, and what this release expects of one."""

import hashlib
import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from pathlib import Path

from binstore import __version__
from binstore.metrics.catalog import METRICS, RANK_SUM, Metric
from binstore.metrics.kinds import GENOME, PLASMID, TAXON
from binstore.store.session import Session, literal

FORMAT_VERSION = 2
"""Raise it when a table of inputs changes, so that older releases refuse the file."""

DECLARED_TABLES = ("meta", "metric", "ranking", "run_difference", "overall_ranking")
"""Tables that are never copied from elsewhere: the release or ``refresh`` fills them whole."""
COMPARISON_TABLES = ("comparison", "repeat_copy", "largest_part")

_SCHEMA = Path(str(files("binstore.schema")))
_DERIVING_CODE = ("metrics", "ranking", "scoring", "store", "taxonomy")
_METRICS_OF_TABLES: dict[str, Iterable[Metric]] = {
    "score": [m for m in (PLASMID.metrics | GENOME.metrics).values() if m.needs == "truth"],
    "taxon_score": TAXON.metrics.values(),
    "means": [metric._replace(is_count=False) for metric in METRICS.values()],
}


@cache
def code_digest() -> str:
    """Hash the schema and the code that scores. A file with another digest is scored again."""
    folders = [_SCHEMA, *(Path(__file__).parents[1] / name for name in _DERIVING_CODE)]
    digest = hashlib.sha256()
    for folder in folders:
        for pattern in ("*.py", "*.sql", "*/*.sql"):
            for path in sorted(folder.glob(pattern)):
                digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def scripts(folder: str) -> dict[str, str]:
    """Return the SQL files of a folder of schema/ by name, in order."""
    return {path.name: path.read_text("utf-8") for path in sorted(_SCHEMA.glob(f"{folder}/*.sql"))}


def create(session: Session) -> None:
    """Define the tables and views in an empty database."""
    for script in [*scripts("tables").values(), *scripts("views").values()]:
        session.run(re.sub(r"/\* metrics of (\w+) \*/", _metric_columns, script))
    versions = {"format_version": FORMAT_VERSION, "binstore_version": __version__}
    session.insert("_store.meta", [versions | {"code_digest": code_digest()}])
    columns = session.column_names("_store.metric")
    declared = [{"position": n, **metric._asdict()} for n, metric in enumerate(METRICS.values())]
    session.insert("_store.metric", [{name: row[name] for name in columns} for row in declared])
    _spread_comments(session)


def _metric_columns(marker: re.Match[str]) -> str:
    order = [*METRICS]
    metrics = sorted(_METRICS_OF_TABLES[marker[1]], key=lambda metric: order.index(metric.metric))
    return "".join(f"{m.metric} {'BIGINT' if m.is_count else 'DOUBLE'}, " for m in metrics)


def _spread_comments(session: Session) -> None:
    """Give a column without a comment that of its metric, or of its namesake in the tables."""
    columns = session.rows(
        """SELECT schema_name, table_name, column_name, comment FROM duckdb_columns()
        WHERE database_name = current_database() AND NOT internal
        ORDER BY table_oid, column_index"""
    )
    stored = {name: text for schema, _, name, text in columns[::-1] if text and schema == "_store"}
    of_genomes, of_taxa = (
        {metric.metric: metric.definition for metric in metrics}
        for metrics in ([*METRICS.values(), RANK_SUM], TAXON.metrics.values())
    )
    glossaries = dict.fromkeys(["taxon_score", "taxon_scores"], stored | of_taxa)
    usual = stored | of_genomes
    statements = []
    for schema, table, name, comment in columns:
        glossary = glossaries.get(table, usual)
        if not comment and name in glossary and (schema == "_store" or table in public_names()):
            statements.append(
                f'COMMENT ON COLUMN {schema}.{table}."{name}" IS {literal(glossary[name])};'
            )
    session.run("".join(statements))


@cache
def public_names() -> list[str]:
    """List the views that binstore defines for its users."""
    return re.findall(r"CREATE OR REPLACE VIEW (\w+) ", "".join(scripts("views").values()))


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


def is_derived(table: str, columns: Iterable[str]) -> bool:
    """Say whether a table follows from the others, so that ``refresh`` fills it when it is empty.

    Comparisons do not: which pairs have one, and with what budget, was the user's choice.
    """
    return "scoring" in columns and table not in ("scoring", *COMPARISON_TABLES)
