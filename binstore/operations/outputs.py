"""Opening files for results without harming the database or its inputs."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from xopen import xopen

from binstore.errors import BinstoreError
from binstore.formats.drafts import replacing
from binstore.formats.full_disk import writing_to
from binstore.formats.text import COMPRESSIONS
from binstore.store import Session


class Outputs:
    """Opens files for writing, but never an input or a database, and others only by force."""

    def __init__(self, session: Session, force: bool) -> None:
        self.written: list[Path] = []
        self._force = force
        sources = session.column(
            "SELECT source_path FROM _store.binning UNION SELECT source_path FROM _store.side_file"
        )
        databases = session.column("SELECT path FROM duckdb_databases()")
        self._protected = {Path(path).resolve() for path in sources + databases if path}

    def check(self, path: Path) -> None:
        is_ours = self._protected & {path.resolve(), path.resolve().parent}
        if path.is_file() and (is_ours or _is_database(path)):
            raise BinstoreError(f"{path} is a database or one of its inputs", "Write elsewhere.")
        if path.exists() and not self._force:
            raise BinstoreError(f"{path} exists already", "Add --force to replace it.")

    @contextmanager
    def open(self, path: Path | None) -> Iterator[BinaryIO]:
        if path is None:
            with writing_to("standard output"):
                yield sys.stdout.buffer
                sys.stdout.buffer.flush()
            return
        self.check(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        packing = next((name for name in COMPRESSIONS if path.suffix == f".{name}"), None)
        with replacing(path) as draft, xopen(draft, "wb", format=packing, threads=0) as file:
            yield file
        self.written.append(path)


def _is_database(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(12).endswith(b"DUCK")
