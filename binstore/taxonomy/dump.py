"""The files of an NCBI taxonomy dump, from a folder or an archive, with their rows by id."""

import mmap
import shutil
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO
lazy import tarfile
lazy import zipfile

import numpy as np
from numpy.typing import NDArray
lazy from xopen import xopen

from binstore.errors import InputError
from binstore.formats.full_disk import lack_of_space
from binstore.formats.text import unreadable

MAX_FILE_BYTES = 4 << 30
"""Over ten times the size of NCBI's largest, names.dmp."""

GET_ONE = "Give NCBI's taxdump.tar.gz or taxdmp.zip, or the folder that it unpacks to."

_SHAPES = {
    "nodes.dmp": "id | parent id | rank |",
    "names.dmp": "id | name | unique name | class |",
    "merged.dmp": "old id | new id |",
}
_SLAB = 1 << 20  # Stays in the cache through the passes over its digits.
_MAX_DIGITS = 18


class DumpFile:
    """A .dmp file. Only the ids are parsed, since a dataset needs few of the millions of rows."""

    def __init__(self, path: Path, shown: Path) -> None:
        self.shown = shown
        self.text: bytes | mmap.mmap = b""
        if path.is_file() and path.stat().st_size:
            with path.open("rb") as file:
                self.text = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        starts, ids = _index(np.frombuffer(self.text, np.uint8))
        order = np.argsort(ids, kind="stable")
        # For one number at a time, plain views are ten times faster than arrays.
        self._starts, self._order, self._ids = starts.data, order.data, ids[order].data
        self.rows(-1)  # Refuses rows without an id, whose taxa would pass for unknown,
        self._fields(len(ids) - 1)  # and a file that is cut short.

    def rows(self, taxid: int) -> list[list[str]]:
        """Return the fields after the id, for each row that starts with it."""
        lines = self._order[bisect_left(self._ids, taxid) : bisect_right(self._ids, taxid)]
        return [row[1:] for n in lines if (row := self._fields(n))]

    def _fields(self, index: int) -> list[str]:
        start = self._starts[index]
        end = self.text.find(b"\n", start)
        line = self.text[start : end if end >= 0 else None].decode(errors="replace").rstrip()
        fields = [field.strip() for field in line.split("|")[:-1]]
        shape = _SHAPES[self.shown.name]
        is_whole = line[:1].isdigit() and line.endswith("|") and len(fields) >= shape.count("|")
        if line and not (is_whole and all(map(str.isdecimal, fields[: shape.count("id")]))):
            cause = f"the row is not of the form {shape!r}"
            raise InputError(self.shown, index + 1, cause, GET_ONE)
        return fields


def _index(text: NDArray[np.uint8]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Return where each line starts, and the number that it starts with, or -1."""
    if not len(text):
        return np.array([0]), np.array([-1])
    all_starts, all_ids = [], []
    for offset in range(0, len(text), _SLAB):
        starts = np.flatnonzero(text[offset : offset + _SLAB] == ord("\n")) + offset + 1
        starts = starts if offset else np.insert(starts, 0, 0)
        starts = starts[starts < len(text)]
        ids, is_open = np.full(len(starts), -1), np.ones(len(starts), bool)
        for place in range(_MAX_DIGITS):
            digits = text.take(starts + place, mode="clip") - ord("0")
            is_open &= digits < 10
            if not is_open.any():
                break
            ids = np.where(is_open, ids.clip(0) * 10 + digits, ids)
        all_starts.append(starts)
        all_ids.append(ids)
    return np.concatenate(all_starts), np.concatenate(all_ids)


def open_dump(dump: Path, scratch: Path) -> list[DumpFile]:
    """Return nodes, names and merged. The last two are empty where the dump lacks them."""
    dump = dump.parent if dump.name in _SHAPES and dump.is_file() else dump
    try:
        folder = dump if dump.is_dir() else _unpacked(dump, scratch / "unpacked-taxonomy")
        files = [DumpFile(folder / name, dump / name) for name in _SHAPES]
    except (FileNotFoundError, PermissionError) as error:
        raise unreadable(dump, error) from error
    if not files[0].text:
        raise InputError(dump, None, "nodes.dmp is missing or empty", GET_ONE)
    return files


def _unpacked(archive: Path, folder: Path) -> Path:
    if folder.exists():  # By an earlier dataset of the same command.
        return folder
    folder.mkdir()
    try:
        for name, size, content in _members(archive):
            if size > MAX_FILE_BYTES:
                raise InputError(archive, None, f"{name} is larger than 4 GiB", GET_ONE)
            with (folder / name).open("wb") as copy:
                shutil.copyfileobj(content, copy, _SLAB)
    except InputError, FileNotFoundError, PermissionError, MemoryError:
        raise
    except Exception as error:  # Each decompressor has exceptions of its own.
        if lack_of_space(error):
            raise
        cause = f"this cannot be unpacked as a taxonomy ({error})"
        raise InputError(archive, None, cause, GET_ONE) from error
    return folder


def _members(archive: Path) -> Iterator[tuple[str, int, IO[bytes]]]:
    if zipfile.is_zipfile(archive):
        with zipfile.ZipFile(archive) as zipped:
            for entry in zipped.infolist():
                if (name := PurePosixPath(entry.filename).name) in _SHAPES:
                    yield name, entry.file_size, zipped.open(entry)
        return
    # xopen inflates several times faster than tarfile would.
    with xopen(archive, "rb", threads=0) as raw, tarfile.open(fileobj=raw, mode="r:") as tar:
        for member in tar:
            name = PurePosixPath(member.name).name
            if name in _SHAPES and member.isfile() and (content := tar.extractfile(member)):
                yield name, member.size, content
