"""The whole database as Parquet, and back."""

import glob
import shutil
from os import PathLike
from pathlib import Path

from binstore.errors import BinstoreError
from binstore.log import progress
from binstore.ranking.refresh import refresh
from binstore.sql.query import save
from binstore.store import Store, definition, upgrade
from binstore.store.session import identifier, literal


def dump(store: Store, folder: str | PathLike[str]) -> list[Path]:
    """Write each table to a new folder as Parquet. Of source paths only the last part is kept."""
    target = Path(folder)
    if target.exists():
        raise BinstoreError(f"{target} exists already", "Give the name of a new folder.")
    with store.read() as session:
        parts = session.scratch / "dump"
        parts.mkdir()
        for table, columns in definition.table_columns(session).items():
            progress(f"writing {table}")
            private = "REPLACE (parse_filename(source_path) AS source_path)"
            query = (
                f"SELECT * {private * ('source_path' in columns)} FROM _store.{identifier(table)}"
            )
            save(session, session.connection.sql(query), "parquet").rename(
                parts / Path(f"{table}.parquet").name
            )
        shutil.move(parts, target)
    return sorted(target.iterdir())


def restore(store: Store, folder: str | PathLike[str]) -> None:
    """Create the database from a folder that ``dump`` wrote."""
    source = Path(folder).resolve()
    files = {path.stem: Path(glob.escape(str(path))) for path in source.glob("*.parquet")}
    tables = {
        name: f"read_parquet({literal(file)}, hive_partitioning = false)"
        for name, file in files.items()
    }
    if "meta" not in tables:
        raise BinstoreError(f"{folder} is not a binstore dump", "Give a folder that `dump` wrote.")
    with store.write(create=True, allow=[source, *files.values()]) as session:
        if store.path.exists():
            fix = "Restore to a new file with --db, and then `merge` it."
            raise BinstoreError(f"{store.path} exists already", fix)
        version = upgrade.readable_version(session, tables["meta"], Path(folder))
        lacking = sorted(definition.table_columns(session).keys() - tables.keys())
        if lacking and version.is_current:
            raise BinstoreError(f"{folder} lacks {lacking[0]}.parquet", "Copy the whole folder.")
        upgrade.fill(session, tables, version)
        refresh(session)
