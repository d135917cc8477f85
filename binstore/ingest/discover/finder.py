"""Finding the files that each truth, run and list of contigs is read from."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from binstore.errors import BinstoreError, InputError, gathering
from binstore.formats import folder
from binstore.formats.text import sha256, unreadable
from binstore.ingest.attachments import Scope
from binstore.ingest.discover.patterns import Match, expand, is_pattern, split_label
from binstore.ingest.discover.run_names import names_run, refuse_samples_in_names, run_name
from binstore.ingest.discover.sheet import SheetRow, read_sheet
from binstore.ingest.sources import Naming, Source, StoredBinning
from binstore.log import note


class Finder:
    """Gathers sources, and the errors of those that cannot be found."""

    def __init__(
        self, scope: Scope, stored: Sequence[StoredBinning], description: Mapping[str, str]
    ) -> None:
        self.scope = scope
        self.description = description
        """The tool, version and parameters of runs whose pattern or sheet does not give them."""
        self.samples = {*scope.samples, *(binning.sample for binning in stored)}
        self.sources: list[Source] = []
        self.errors: list[BinstoreError] = []
        self._references: set[tuple[int, int]] = set()
        """The files of truths, contigs and sheets, which are no runs even if a pattern fits."""
        self._moved: dict[str, set[str | None]] = defaultdict(set)
        """By file name, the hashes of stored truths and contigs that are no longer in place."""
        for binning in stored:
            if binning.role != "run" and binning.source_path:
                path = Path(binning.source_path)
                if path.is_absolute() and path.exists():
                    self._references.add(_file_id(path))
                else:
                    self._moved[path.name].add(binning.source_sha256)

    def add(self, role: str, text: str, label: str | None = None) -> None:
        """Add a PATH, a pattern, or for a run LABEL=PATH."""
        with gathering(self.errors):
            if role == "run" and label is None:
                label, text = split_label(text)
            matches = expand(text, self.samples)
            if role == "run":
                matches = self._runs_among(matches, text, is_meant=bool(label))
                refuse_samples_in_names(label, text, matches)
            assemblies = {values.get("assembly") for _, values in matches}
            if self.scope.assembly and not assemblies & {None, self.scope.assembly}:
                note(f"{text} matches no file of the assembly {self.scope.assembly!r}")
            is_starred = role != "contigs" and "*" in text and is_pattern(text)
            for values, paths in _group(matches, is_starred):
                if role != "run" and "sample" in values:
                    self.samples.add(values["sample"])  # Chosen or not, it tells where one ends.
                if self._is_chosen(values):
                    named = {**values, "run": run_name(label, text, paths[0], values)}
                    by_pattern: Naming = "pattern" if names_run(label, values) else "file"
                    self._add(role, paths, named, is_starred, "typed" if label else by_pattern)

    def add_table(self, role: str, file: Path, label: str) -> None:
        """Add a scratch file that stands for labels in memory."""
        source = self._source(role, None, {"run": label})
        source.files = [file]
        self.sources.append(source)

    def add_sheet(self, sheet: Path) -> None:
        with gathering(self.errors):
            rows = read_sheet(sheet, self.errors)
            self._references.add(_file_id(sheet))
            for row in rows:
                try:
                    self._add_row(sheet, row)
                except BinstoreError as error:
                    self.errors.append(InputError(sheet, row.line, error.cause, error.fix))

    def _add_row(self, sheet: Path, row: SheetRow) -> None:
        if not self._is_chosen(row.values):
            return
        if row.pattern is None:
            source = self._source("run", sheet, row.values)
            if not source.sample and len(self.samples) > 1:
                fix = "Name it in a column 'sample'."
                raise BinstoreError("nothing says in which sample the run failed", fix)
            source.failed = True
            self.sources.append(source)
            return
        try:
            matches = expand(row.pattern, self.samples)
        except InputError as error:
            raise BinstoreError(error.cause, "Paths are relative to the sheet.") from error
        is_starred = "*" in row.pattern and is_pattern(row.pattern)
        runs = self._runs_among(matches, row.pattern, is_meant=True)
        for found, paths in _group(runs, is_starred):
            if self._is_chosen(found):
                self._add("run", paths, row.values | found, is_starred, "typed")

    def _add(
        self, role: str, paths: list[Path], values: dict[str, str], is_starred: bool, naming: Naming
    ) -> None:
        source = self._source(role, paths[0], values)
        source.naming, source.files = naming, paths
        if is_starred and folder.has_sequence_suffix(paths[0]):
            source.path, source.is_file_per_bin = paths[0].parent, True
            source.files = [*filter(folder.is_bin, paths)]
        elif role != "contigs" and paths[0].is_dir():
            # The assembly and the truth may lie among the bins.
            entries = [
                e for e in paths[0].iterdir() if e.name[0] == "." or not self._is_reference(e)
            ]
            try:
                source.files, source.is_file_per_bin = folder.result_files(
                    paths[0], sorted(entries, key=str)
                )
            except BinstoreError as error:
                self.errors.append(error)
                return
            source.path = paths[0] if source.is_file_per_bin else source.files[0]
        self.sources.append(source)
        if role != "run":
            self._references.update(map(_file_id, paths))

    def _runs_among(self, matches: list[Match], text: str, is_meant: bool) -> list[Match]:
        """Pass over the references that a pattern fits, and refuse one that is meant as a run."""
        runs = [match for match in matches if not self._is_reference(match.path)]
        if is_meant and not runs and not is_pattern(text):
            raise InputError(text, None, "the truth cannot also be a run", "Copy the file.")
        return runs

    def _is_reference(self, path: Path) -> bool:
        hashes = self._moved.get(path.name)
        return _file_id(path) in self._references or bool(
            hashes and path.is_file() and sha256(path) in hashes
        )

    def _is_chosen(self, values: Mapping[str, str]) -> bool:
        return self.scope.covers(values.get("sample"), values.get("assembly"))

    def _source(self, role: str, path: Path | None, values: Mapping[str, str]) -> Source:
        rest = {**self.description, **values}
        chosen = () if "sample" in rest else sorted(self.scope.samples)
        source = Source(
            role,
            path,
            sample=rest.pop("sample", chosen[0] if len(chosen) == 1 else None),
            chosen_samples=chosen,
            assembly=rest.pop("assembly", self.scope.assembly),
            run=role,
        )
        if role == "run":
            source.run, source.parameters = rest.pop("run"), rest
            source.tool, source.version = rest.pop("tool", None), rest.pop("version", None)
        return source


def _file_id(path: Path) -> tuple[int, int]:
    """Identify a file under any of its names."""
    try:
        status = path.stat()
    except OSError as error:
        raise unreadable(path, error) from error
    return status.st_dev, status.st_ino


def _group(matches: list[Match], is_starred: bool) -> list[tuple[dict[str, str], list[Path]]]:
    """Give each match its own source, but for FASTA files under one *, which are its bins."""
    groups: dict[object, list[Match]] = defaultdict(list)
    for n, match in enumerate(matches):
        is_bin = is_starred and folder.has_sequence_suffix(match.path)
        groups[(match.path.parent, *match.values.items()) if is_bin else n].append(match)
    return [(group[0].values, [match.path for match in group]) for group in groups.values()]
