"""From what the user typed to the files that each truth, run and contig list is read from."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from binstore.errors import BinstoreError, InputError
from binstore.formats import folder
from binstore.formats.catalog import Format, named_in
from binstore.formats.chunks import Chunk
from binstore.formats.delimited import read_records
from binstore.formats.text import sha256, unreadable
from binstore.ingest.discover.patterns import Match, expand, fill, is_pattern, split_label
from binstore.ingest.discover.run_names import names_run, run_name

Naming = Literal["typed", "pattern", "file"]


@dataclass(eq=False)
class Source:
    role: str
    """contigs, truth or run."""
    path: Path
    """The file or folder, as messages and provenance name it."""
    files: Sequence[Path] = ()
    """What is read, and hashed."""
    is_file_per_bin: bool = False
    sample: str | None = None
    run: str = ""
    naming: Naming = "typed"
    """Where the run's name is from: typed by the user, a pattern's placeholders, or the file."""
    tool: str | None = None
    version: str | None = None
    parameters: Mapping[str, str] | None = None
    """These three keep their stored values if they are None, and are cleared if empty."""
    failed: bool = False
    chunks: Iterable[Chunk] | None = None
    """Rows that binstore made from the files, to load in their place."""

    @property
    def is_labelled(self) -> bool:
        return self.naming != "file"

    @property
    def named_tool(self) -> Format:
        """The tool that its names speak of, which tells what a bare table's labels mean."""
        return named_in(self.tool, self.path.name, self.run)


class Finder:
    """Gathers sources, and the errors of those that cannot be found."""

    def __init__(
        self, chosen: Sequence[str], known_samples: Collection[str], stored: Mapping[Path, str]
    ) -> None:
        self.chosen = set(chosen)
        """The samples that the user named. One names the files; any number picks from patterns."""
        self.samples = {*known_samples, *chosen}
        self.sources: list[Source] = []
        self.errors: list[BinstoreError] = []
        here = {path for path in stored if path.is_absolute() and path.exists()}
        self._taken = {*map(_file_id, here)}
        """The files of truths, contigs and sheets, which are no runs even if a pattern fits."""
        self._moved: dict[str, set[str]] = defaultdict(set)
        """By file name, the hashes of stored truths and contigs that are no longer in place."""
        for path in stored.keys() - here:
            self._moved[path.name].add(stored[path])

    def add(self, role: str, text: str, label: str | None = None) -> None:
        """Add a PATH, a pattern, or for a run LABEL=PATH."""
        try:
            if role == "run" and label is None:
                label, text = split_label(text)
            matches = expand(text, self.samples)
            if role == "run":
                matches = self._runs_among(matches, text, is_meant=bool(label))
        except BinstoreError as error:
            self.errors.append(error)
            return
        is_starred = "*" in text and is_pattern(text)
        for values, paths in _group(matches, text if role != "contigs" else ""):
            if role != "run":  # Samples that are not chosen still tell where {sample} ends.
                self.samples.update(filter(None, [values.get("sample")]))
            if not self._is_chosen(values, text):
                continue
            naming: Naming = "typed" if label else "pattern" if names_run(label, values) else "file"
            named = {**values, "run": run_name(label, text, paths[0], values)}
            self._add(role, paths, named, is_starred, naming)

    def add_sheet(self, sheet: Path) -> None:
        """Add the runs of a sample sheet, whose paths are relative to it."""
        columns = {name: name for name in ("sample", "tool", "version", "status")}
        try:
            rows = read_records(sheet, {"run": "run", "path": "path"}, columns)
            if not rows:
                raise InputError(sheet, None, "the sheet lists no run", "Add a row for each.")
            self._taken.add(_file_id(sheet))
        except BinstoreError as error:
            self.errors.append(error)
            return
        for line, row in rows:
            # An empty cell clears what an earlier sheet said.
            values = {
                key: cell for key, cell in row.items() if cell or key not in ("run", "sample")
            }
            del values["path"]
            try:
                self._add_row(sheet, row["path"], values)
            except BinstoreError as error:
                self.errors.append(InputError(sheet, line, error.cause, error.fix))

    def _add_row(self, sheet: Path, path: str, values: dict[str, str]) -> None:
        has_failed = values.get("status", "").lower() == "failed"
        if "run" not in values or not (path or has_failed):
            fix = "Fill it in. For a run that gave no result, write 'failed' in a status column."
            raise BinstoreError(f"the {'path' if 'run' in values else 'run'} is empty", fix)
        if "sample" in values and not self._is_chosen(values, path):
            return
        if has_failed:
            if "sample" not in values and not self.chosen and len(self.samples) > 1:
                fix = "Name it in a column 'sample'."
                raise BinstoreError("nothing says in which sample the run failed", fix)
            values["status"] = ""
            self.sources.append(replace(self._source("run", sheet, values), failed=True))
            return
        text = str(sheet.parent / fill(path, values).replace("\\", "/"))
        try:
            matches = expand(text, self.samples)
        except InputError as error:
            raise BinstoreError(error.cause, "Paths are relative to the sheet.") from error
        for found, paths in _group(self._runs_among(matches, text, is_meant=True), text):
            if self._is_chosen(values | found, path):
                self._add("run", paths, values | found, "*" in path and is_pattern(text), "typed")

    def _add(
        self, role: str, paths: list[Path], values: dict[str, str], starred: bool, naming: Naming
    ) -> None:
        path, files, is_file_per_bin = paths[0], paths, False
        if role != "contigs" and starred and folder.has_sequence_suffix(path):
            path, files, is_file_per_bin = path.parent, [*filter(folder.is_bin, paths)], True
        elif role != "contigs" and path.is_dir():
            entries = sorted((e for e in path.iterdir() if not e.name.startswith(".")), key=str)
            try:
                # The assembly and the truth may lie among the bins.
                entries = [entry for entry in entries if _file_id(entry) not in self._taken]
                files, is_file_per_bin = folder.result_files(path, entries)
            except BinstoreError as error:
                self.errors.append(error)
                return
            path = path if is_file_per_bin else files[0]
        source = self._source(role, path, values)
        self.sources.append(
            replace(source, files=files, is_file_per_bin=is_file_per_bin, naming=naming)
        )
        if role != "run":
            self._taken.update(map(_file_id, paths))

    def _runs_among(self, matches: list[Match], text: str, is_meant: bool) -> list[Match]:
        """Pass over the references that a pattern fits, and refuse one that is meant as a run."""
        runs = [match for match in matches if not self._is_taken(match.path)]
        if is_meant and not runs and not is_pattern(text):
            raise InputError(text, None, "the truth cannot also be a run", "Copy the file.")
        return runs

    def _is_taken(self, path: Path) -> bool:
        hashes = self._moved.get(path.name)
        return _file_id(path) in self._taken or bool(
            hashes and path.is_file() and sha256(path) in hashes
        )

    def _is_chosen(self, values: Mapping[str, str], path: str) -> bool:
        if "sample" in values:
            return not self.chosen or values["sample"] in self.chosen
        if len(self.chosen) > 1:
            fix = "Put {sample} in the path, or give one --sample."
            raise InputError(path, None, "nothing says which of the samples this is", fix)
        return True

    def _source(self, role: str, path: Path, values: Mapping[str, str]) -> Source:
        rest = dict(values)
        sample, run = rest.pop("sample", min(self.chosen, default=None)), rest.pop("run")
        if role != "run":
            return Source(role, path, sample=sample, run=role)
        tool, version = rest.pop("tool", None), rest.pop("version", None)
        given = {name: value for name, value in rest.items() if value} if rest else None
        return Source(
            role, path, sample=sample, run=run, tool=tool, version=version, parameters=given
        )


def _file_id(path: Path) -> tuple[int, int]:
    """Identify a file under any of its names."""
    try:
        status = path.stat()
    except OSError as error:
        raise unreadable(path, error) from error
    return status.st_dev, status.st_ino


def _group(matches: list[Match], pattern: str) -> list[tuple[dict[str, str], list[Path]]]:
    """Give each match its own source, but for FASTA files under one *, which are its bins."""
    groups: dict[object, list[Match]] = defaultdict(list)
    for match in matches:
        is_bin = "*" in pattern and folder.has_sequence_suffix(match.path)
        groups[(match.path.parent, *match.values.items()) if is_bin else match.path].append(match)
    return [(group[0].values, [match.path for match in group]) for group in groups.values()]
