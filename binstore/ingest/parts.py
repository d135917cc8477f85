"""Reading sources into parts, and giving each part its sample."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from binstore.errors import BinstoreError, InputError, examples, require_known
from binstore.formats.catalog import BY_NAME, TABLE, named_in
from binstore.formats.chunks import Chunk, Layout
from binstore.formats.readers import read_binning, read_bins, read_contigs
from binstore.ingest.sources import Source
from binstore.ingest.spool import Spool


@dataclass(frozen=True)
class Reading:
    """How the user wants the files read."""

    format: str | None = None
    unbinned: tuple[str, ...] = ()
    rename: tuple[str, str] | None = None
    is_taxonomic: bool = False
    label_rank: str | None = None
    """The truth is taxonomic labels, which stand for genomes at this rank."""

    def __post_init__(self) -> None:
        if self.format:
            require_known("format", self.format, [*BY_NAME])
        try:
            re.compile(self.rename[0] if self.rename else "")
        except re.error as error:
            cause = f"--rename takes a regular expression: {error}"
            raise BinstoreError(cause, "Put a backslash before a special character.") from error

    def bearing_on(self, role: str) -> object:
        """Return the choices that decide how a source of a role is stored."""
        return {"run": replace(self, label_rank=None), "truth": self.label_rank}.get(role)


@dataclass(eq=False)
class Part:
    """What one source says about one sample: a binning to be."""

    binning_id: int
    source: Source
    layout: Layout
    label_rank: str | None = None
    sample: str = ""
    sample_id: int = 0

    @property
    def run(self) -> str:
        if self.source.role == "contigs":  # So a depth table adds to a FASTA file's contigs.
            return self.layout.format.name
        if self.layout.run and self.source.role == "run":
            return f"{self.source.run}-" * self.source.is_labelled + self.layout.run
        return self.source.run

    @property
    def key(self) -> tuple[str, str, str]:
        return self.sample, self.source.role, self.run

    def error(self, cause: str, fix: str) -> InputError:
        return InputError(self.source.path, None, cause, fix)


def read_parts(source: Source, reading: Reading, spool: Spool, ids: Iterator[int]) -> list[Part]:
    """Spool a source's rows, and return its parts: usually one, or one per section."""
    parts: dict[object, Part] = {}
    label_rank = reading.label_rank if source.role == "truth" else None
    needs = "taxon" if reading.is_taxonomic or label_rank else "bin"
    for chunk in _chunks(source, reading, needs):
        key = chunk.layout.sample, chunk.layout.run
        if key not in parts:
            parts[key] = Part(next(ids), source, _with_tool(chunk.layout, source), label_rank)
        spool.add(parts[key].binning_id, chunk)
    if source.role == "contigs" and not parts:
        raise InputError(source.path, None, "the file lists no contig", "Give the assembly.")
    named = sorted({part.layout.sample or "" for part in parts.values()})
    if not source.sample or len(named) == 1:
        return [*parts.values()]
    if source.sample not in named:
        cause = f"the file holds the samples {examples(named)}, and none is {source.sample!r}"
        raise InputError(source.path, None, cause, "Leave the naming of samples to the file.")
    return [part for part in parts.values() if part.layout.sample == source.sample]


def _with_tool(layout: Layout, source: Source) -> Layout:
    """Credit a plain table to the tool that its names speak of."""
    if layout.format is not TABLE or source.role != "run":
        return layout
    known = named_in(source.tool, source.path.name, source.run)
    # A table with titles of its own is no longer the tool's, and neither are its labels.
    return layout._replace(format=known) if layout.guessed or not known.unbinned else layout


def _chunks(source: Source, reading: Reading, needs: str) -> Iterable[Chunk]:
    if source.chunks is not None:
        return source.chunks
    if source.failed:
        return [Chunk(Layout(TABLE, ()), source.path, "", ())]
    if source.role == "contigs":
        return read_contigs(source.path)
    if source.is_file_per_bin and needs == "taxon":
        fix = "Give a table of contigs and their taxa."
        raise InputError(source.path, None, "files of sequences name no taxa", fix)
    if source.is_file_per_bin:
        return read_bins(source.path, source.files)
    forced = BY_NAME[reading.format] if reading.format and source.role == "run" else None
    return read_binning(source.path, needs, forced)


def name_samples(
    parts: Sequence[Part], dataset: str, stored: Collection[str], with_truth: Collection[str]
) -> list[BinstoreError]:
    """Name each part's sample as the user or the file says, else as the only one or the dataset."""
    errors: list[BinstoreError] = []
    n_parts = Counter(part.source for part in parts)
    n_truths = sum(part.source.role == "truth" for part in parts)
    samples, with_truth = set(stored), set(with_truth)
    for roles in (["truth", "contigs"], ["run"]):
        batch = [part for part in parts if part.source.role in roles]
        for part in batch:
            said = part.layout.sample
            # A sample with no name of its own is the one that a lone header speaks of.
            is_lone = n_parts[part.source] == 1 if roles == ["run"] else n_truths == 1
            if samples == {dataset} and is_lone and (roles == ["run"] or not with_truth):
                said = None
            part.sample = part.source.sample or said or ""
            if said and not part.source.sample and roles == ["run"] and with_truth:
                errors += _require_truth(part, with_truth | samples)
        if roles != ["run"] or not with_truth:
            samples.update(part.sample for part in batch if part.sample)
        for part in batch:
            if not part.sample and len(samples) > 1:
                cause = f"nothing says which of the samples {examples(sorted(samples))} this is"
                errors.append(part.error(cause, "Add --sample, or put {sample} in the pattern."))
            elif not part.sample:
                part.sample = next(iter(samples), dataset)
                samples.add(part.sample)
        with_truth.update(part.sample for part in batch if part.source.role == "truth")
    return errors + _clashes([part for part in parts if part.sample])


def _require_truth(part: Part, samples: Collection[str]) -> list[BinstoreError]:
    if part.sample in samples:
        return []
    cause = f"its sample is {part.sample!r}, but the dataset has {examples(sorted(samples))}"
    part.sample = ""
    return [part.error(cause, "Correct the header, or name the sample with --sample.")]


def _clashes(parts: Sequence[Part]) -> list[BinstoreError]:
    errors: list[BinstoreError] = []
    first: dict[object, Part] = {}
    for part in parts:
        what = f"run {part.run!r}" if part.source.role == "run" else f"the {part.source.role}"
        if (other := first.setdefault(part.key, part)) is not part:
            cause = f"this and {other.source.path} are both {what} of sample {part.sample!r}"
            fix = "Tell them apart with LABEL=PATH, or with {run} and {sample} in the pattern."
            errors.append(part.error(cause, fix))
        elif re.search(r"[\x00-\x1f]", part.sample + part.run):
            errors.append(part.error(f"{what} has a tab or line break in its name", "Rename it."))
    return errors
