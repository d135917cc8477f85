"""Runs in other tools' formats, and views as files."""

import re
import shutil
from os import PathLike
from pathlib import Path

import duckdb

from binstore.errors import BinstoreError, require_known
from binstore.formats.catalog import COMPRESSED
from binstore.operations.export_binnings import RUN_FORMATS, export_binnings
from binstore.operations.outputs import Outputs
from binstore.sql.query import FILE_FORMATS, save
from binstore.store import Record, Session, Store
from binstore.store.session import identifier, literal


def export(
    store: Store,
    output: str | PathLike[str] | None = None,
    *,
    format: str | None = None,
    view: str | None = None,
    dataset: str | None = None,
    sample: str | None = None,
    assembly: str | None = None,
    run: str | None = None,
    truth: bool = False,
    force: bool = False,
) -> list[Path]:
    """Write runs, truths or a view, and return the files. Without a path, use standard output.

    Runs are written as ``cami``, ``plaseval`` or ``das-tool``, and their path may hold ``{run}``,
    ``{sample}`` and ``{assembly}``. With ``truth``, the truths are written in their place. A
    ``view`` is written as ``tsv``, ``csv``, ``json`` or ``parquet``. ``dataset``, ``sample``,
    ``assembly`` and ``run`` narrow the choice. Only with ``force`` is an existing file replaced.
    """
    pattern = str(Path(output).expanduser()) if output else None
    format = _format_for(str(output or ""), format, view)
    choice = {"dataset": dataset, "sample": sample, "assembly": assembly, "run": run}
    with store.read() as session:
        session.require(dataset=dataset, sample=sample, run=run, assembly=assembly)
        outputs = Outputs(session, force)
        if view:
            result = save(session, _select_view(session, view, choice), format)
            with (
                result.open("rb") as source,
                outputs.open(Path(pattern) if pattern else None) as out,
            ):
                shutil.copyfileobj(source, out)
        else:
            role = "truth" if truth else "run"
            export_binnings(session, outputs, pattern, format, role, choice)
    return outputs.written


def _format_for(output: str, asked: str | None, view: str | None) -> str:
    """Settle the format, and refuse a name that promises something else."""
    ending = Path(re.sub(f"{COMPRESSED}$", "", output)).suffix[1:].lower()
    if view:
        format = asked or (ending if ending in FILE_FORMATS else "tsv")
        require_known("format for a view", format, [*FILE_FORMATS])
    else:
        format = asked or "cami"
        require_known("format for a run", format, [*RUN_FORMATS])
    if output.endswith("/"):
        raise BinstoreError(f"{output} is a folder", "Add the name of a file, such as {run}.tsv.")
    if ending in ("parquet", "json", "csv", "xlsx", "xls") and ending != format:
        fix = f"Choose another ending. With --view, there are {', '.join(FILE_FORMATS)}."
        raise BinstoreError(f"{output} would hold {format}, not {ending}", fix)
    if view and re.search(r"\{(dataset|sample|assembly|run)\}", output):
        fix = "Leave out the placeholder, and choose rows with --run or --sample."
        raise BinstoreError("a view goes into one file", fix)
    return format


def _select_view(session: Session, view: str, choice: Record) -> duckdb.DuckDBPyRelation:
    require_known("view", view, session.column("SHOW TABLES"))
    columns = session.column(f"DESCRIBE {identifier(view)}")
    chosen = {name: value for name, value in choice.items() if value is not None}
    for name in chosen:
        require_known(f"column of {view}", name, columns)
    conditions = " AND ".join(f"{name} = {literal(value)}" for name, value in chosen.items())
    return session.connection.sql(f"FROM {identifier(view)} WHERE {conditions or 'true'}")
