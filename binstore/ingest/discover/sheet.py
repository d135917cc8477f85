"""A sample sheet: a table that lists runs, and describes them."""

from pathlib import Path
from typing import NamedTuple

from binstore.errors import BinstoreError, InputError
from binstore.formats.delimited import read_records
from binstore.ingest.discover.patterns import fill

_NAMES = ("run", "sample", "assembly")


class SheetRow(NamedTuple):
    line: int
    pattern: str | None
    """Where the result is; None for a run that failed."""
    values: dict[str, str]
    """The run's names and description. An empty cell clears what an earlier sheet said."""


def read_sheet(sheet: Path, errors: list[BinstoreError]) -> list[SheetRow]:
    """Return the complete rows, and add to the errors for the others."""
    optional = {name: name for name in ("sample", "assembly", "tool", "version", "status")}
    records = read_records(sheet, {"run": "run", "path": "path"}, optional)
    if not records:
        raise InputError(sheet, None, "the sheet lists no run", "Add a row for each.")
    rows = []
    for line, record in records:
        path = record.pop("path")
        values = {key: cell for key, cell in record.items() if cell or key not in _NAMES}
        has_failed = values.get("status", "").lower() == "failed"
        if "run" not in values or not (path or has_failed):
            cause = f"the {'path' if 'run' in values else 'run'} is empty"
            fix = "Fill it in. For a run that gave no result, write 'failed' in a status column."
            errors.append(InputError(sheet, line, cause, fix))
        elif has_failed:
            rows.append(SheetRow(line, None, values | {"status": ""}))
        else:
            written = fill(path, values).replace("\\", "/")
            slash = "/" if written.endswith("/") else ""
            rows.append(SheetRow(line, f"{sheet.parent / written}{slash}", values))
    return rows
