"""Looking up ids in a dump of the NCBI taxonomy."""

import glob
import shutil
import tarfile
import zipfile
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

import duckdb

from binstore.errors import InputError
from binstore.formats.text import numbered_lines, unreadable
from binstore.store import Session
from binstore.taxonomy.lineage import NEW_DEPTHS, OLD_DEPTHS, Lineage, Taxon

MAX_FILE_BYTES = 4 << 30
"""Over ten times the size of NCBI's largest, names.dmp."""

_FILES = ("nodes.dmp", "names.dmp", "merged.dmp")
_GET_ONE = "Give NCBI's taxdump.tar.gz or taxdmp.zip, or the folder that it unpacks to."


class _Node(NamedTuple):
    parent: int
    rank: str
    name: str


def look_up(session: Session, dump: Path, taxids: Collection[int]) -> dict[int, Lineage]:
    """Return the lineage of each id that the dump knows, be it under a newer id."""
    copies = {name.removesuffix(".dmp"): session.scratch / name for name in _FILES}
    _unpack(dump, session.scratch)
    try:
        files = {name: glob.escape(str(path)) for name, path in copies.items()}
        session.script(__package__, "ncbi.sql", taxids=[*taxids], **files)
    except duckdb.InvalidInputException as error:
        raise InputError(dump, None, "a .dmp file is not UTF-8 text", _GET_ONE) from error
    _check(session, dump)
    for path in copies.values():
        path.unlink()
    nodes = {taxid: _Node(*node) for taxid, *node in session.rows("FROM node_in_use")}
    is_old = session.value("SELECT true FROM node WHERE rank = 'superkingdom' LIMIT 1")
    lineages = _Lineages(dump, nodes, OLD_DEPTHS if is_old else NEW_DEPTHS)
    current = session.rows("SELECT asked, taxid FROM current_id")
    session.run("DROP TABLE node")
    return {asked: lineages.of(taxid) for asked, taxid in current}


def _unpack(dump: Path, scratch: Path) -> None:
    """Copy the files that matter to where SQL may read them. One that is absent stays empty."""
    for name in _FILES:
        (scratch / name).write_bytes(b"")
    try:
        for name, size, content in _members(dump):
            if size > MAX_FILE_BYTES:
                raise InputError(dump, None, f"{name} is larger than 4 GiB", _GET_ONE)
            with (scratch / name).open("wb") as copy:
                shutil.copyfileobj(content, copy, 1 << 20)
    except (FileNotFoundError, PermissionError) as error:
        raise unreadable(dump, error) from error
    except (InputError, MemoryError):
        raise
    except Exception as error:  # Each decompressor has exceptions of its own.
        cause = f"this cannot be unpacked as a taxonomy ({error})"
        raise InputError(dump, None, cause, _GET_ONE) from error
    if not (scratch / "nodes.dmp").stat().st_size:
        raise InputError(dump, None, "nodes.dmp is missing or empty", _GET_ONE)


def _members(dump: Path) -> Iterator[tuple[str, int, IO[bytes]]]:
    from xopen import xopen

    if dump.is_dir() or (dump.name in _FILES and dump.is_file()):
        for path in ((dump if dump.is_dir() else dump.parent) / name for name in _FILES):
            if path.is_file():
                with path.open("rb") as file:
                    yield path.name, path.stat().st_size, file
    elif zipfile.is_zipfile(dump):
        with zipfile.ZipFile(dump) as archive:
            for entry in archive.infolist():
                if (name := PurePosixPath(entry.filename).name) in _FILES:
                    yield name, entry.file_size, archive.open(entry)
    else:
        # xopen inflates several times faster than tarfile would.
        with xopen(dump, "rb", threads=0) as raw, tarfile.open(fileobj=raw, mode="r:") as tar:
            for member in tar:
                name = PurePosixPath(member.name).name
                if name in _FILES and member.isfile() and (content := tar.extractfile(member)):
                    yield name, member.size, content


def _check(session: Session, dump: Path) -> None:
    """Refuse rows that do not parse: their ids would pass for unknown."""
    for table, name, shape in [
        ("node", "nodes.dmp", "id | parent | rank |"),
        ("merger", "merged.dmp", "old id | new id |"),
    ]:
        if start := session.value(f"SELECT fault FROM {table} WHERE fault IS NOT NULL LIMIT 1"):
            lines = numbered_lines(session.scratch / name)
            line = next((n for n, text in lines if text.partition("\t")[0] == start), None)
            cause = f"the row is not of the form {shape!r}, with tabs around each bar"
            raise InputError(dump if dump.name in _FILES else dump / name, line, cause, _GET_ONE)


class _Lineages:
    """Works out each node's lineage once, from its parent's."""

    def __init__(self, dump: Path, nodes: Mapping[int, _Node], depths: Mapping[str, int]) -> None:
        self._dump, self._nodes, self._depths = dump, nodes, depths
        self._found: dict[int, Lineage] = {}

    def of(self, taxid: int) -> Lineage:
        path: dict[int, _Node] = {}
        while taxid not in self._found:
            if taxid in path or taxid not in self._nodes:
                fault = "is its own ancestor" if taxid in path else "is a parent, but has no row"
                raise InputError(self._dump, None, f"in nodes.dmp, {taxid} {fault}", _GET_ONE)
            path[taxid] = node = self._nodes[taxid]
            if node.parent == taxid:
                self._found[taxid] = ()
            taxid = node.parent
        lineage = self._found[taxid]
        for taxid, node in reversed(path.items()):
            self._found[taxid] = lineage = self._extended(lineage, taxid, node)
        return lineage

    def _extended(self, above: Lineage, taxid: int, node: _Node) -> Lineage:
        is_strain = node.rank == "no rank" and above and above[-1].rank == "species"
        rank = "strain" if is_strain else node.rank
        depth = self._depths.get(rank, 0)
        if depth <= (above[-1].depth if above else 0):
            return above
        return (*above, Taxon(rank, depth, taxid, node.name))
