"""Copying the tables that hang on datasets, samples, contigs and binnings.

A table names its owners by its columns, so a new one needs no code here. Its rows come over,
under our keys, for each owner that has none yet.
"""

from collections.abc import Sequence
from pathlib import Path

from binstore.errors import InputError
from binstore.store import Session
from binstore.store.definition import DECLARED_TABLES, table_columns
from binstore.store.removal import BINNING_KEYS

_MATCHED = ("dataset", "scoring", "sample", "contig", "binning", "genome_info", "ranking")
"""Tables that the .sql files match by name, or that are made anew."""
_MAPS = {"sample_id": "sample_map", "contig_id": "contig_map"}
_MAPS |= dict.fromkeys(BINNING_KEYS, "binning_map")
_OWNERS = ("dataset", "sample_id", "contig_id", "scoring", "program")
_ROW_NAMES = {"side_file": ["source_path"], "taxon": ["label"], "contig_value": ["variable"]}
"""For tables in which each side may have some of an owner's rows: what tells those apart."""


def copy_owned_tables(session: Session, path: Path) -> None:
    theirs = table_columns(session, "other")
    for table, columns in table_columns(session).items():
        if table in theirs and table not in (*_MATCHED, *DECLARED_TABLES):
            if any(column in BINNING_KEYS for column in columns):
                _copy_by_binning(session, table, columns)
            else:
                _copy_unless_disputed(session, path, table, columns)


def _renumbered(table: str, columns: Sequence[str]) -> str:
    ids = [column for column in columns if column in _MAPS]
    new_ids = ", ".join(f"by_{column}.new_id AS {column}" for column in ids)
    joins = (f"JOIN {_MAPS[c]} AS by_{c} ON by_{c}.old_id = theirs.{c}" for c in ids)
    replacing = f"REPLACE ({new_ids})" if ids else ""
    return f"SELECT theirs.* {replacing} FROM other._store.{table} AS theirs {' '.join(joins)}"


def _copy_by_binning(session: Session, table: str, columns: Sequence[str]) -> None:
    binnings = [column for column in columns if column in BINNING_KEYS]
    key = ", ".join(binnings + [name for name in ("scoring", "program") if name in columns])
    stale = "SELECT new_id FROM outdated WHERE NOT is_ours"
    if len(binnings) > 1:
        stale += " AND lacks = 'length'"
    is_current = [f"{name} NOT IN ({stale})" for name in binnings if "scoring" in columns]
    session.run(
        f"""INSERT INTO _store.{table} BY NAME
        FROM ({_renumbered(table, columns)}) ANTI JOIN (
            SELECT DISTINCT {key} FROM _store.{table}
            WHERE {binnings[0]} IN (SELECT new_id FROM binning_map WHERE NOT is_new)
        ) USING ({key})
        WHERE {" AND ".join(is_current) or "true"}"""
    )


def _copy_unless_disputed(session: Session, path: Path, table: str, columns: Sequence[str]) -> None:
    key = ", ".join([name for name in _OWNERS if name in columns] + _ROW_NAMES.get(table, []))
    disputed = session.rows(
        f"""CREATE OR REPLACE TEMP TABLE differing AS
        {_renumbered(table, columns)} EXCEPT FROM _store.{table};
        SELECT {key} FROM differing SEMI JOIN _store.{table} USING ({key}) ORDER BY ALL LIMIT 1"""
    )
    # Contig values only wait for the next refinement, so ours may simply stay.
    if disputed and table != "contig_value":
        cause = f"the databases disagree on the {table} row {disputed[0]}"
        raise InputError(path, None, cause, "Load the same files into both.")
    session.run(
        f"INSERT INTO _store.{table} BY NAME FROM differing ANTI JOIN _store.{table} USING ({key})"
    )
