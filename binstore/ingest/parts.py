"""Reading sources into parts: binnings to be."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from binstore.errors import InputError, examples, require_known
from binstore.formats.catalog import BY_NAME, TABLE
from binstore.formats.chunks import Chunk, Layout
from binstore.formats.readers import read_binning, read_bins, read_contigs
from binstore.ingest.sources import Source
from binstore.ingest.spool import Spool

RUN_FORMATS = [name for name in BY_NAME if name not in ("fasta", "gfa", "fai", "depth", "lengths")]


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
            require_known("format", self.format, RUN_FORMATS)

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
    parts: dict[tuple[str | None, str | None], Part] = {}
    label_rank = reading.label_rank if source.role == "truth" else None
    needs = "taxon" if reading.is_taxonomic or label_rank else "bin"
    for chunk in _chunks(source, reading, needs):
        if source.role == "truth" and "genome" in chunk.layout.fields:
            fields = ({"genome": "bin", "bin": ""}.get(name, name) for name in chunk.layout.fields)
            chunk = chunk._replace(layout=chunk.layout._replace(fields=(*fields,)))
        key = chunk.layout.sample, chunk.layout.run
        if key not in parts:
            parts[key] = Part(next(ids), source, _with_tool(chunk.layout, source), label_rank)
        spool.add(parts[key].binning_id, chunk)
    if source.role == "contigs" and not parts:
        raise InputError(source.path, None, "the file lists no contig", "Give the assembly.")
    if source.is_labelled and len({run for _, run in parts}) == 1:
        for part in parts.values():
            part.layout = part.layout._replace(run=None)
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
    known = source.named_tool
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
