"""Reading sources into pending binnings, whose rows wait in a spool."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count

from binstore.errors import BinstoreError, InputError, examples
from binstore.formats import binbencher
from binstore.formats.catalog import BY_NAME, TABLE, Format
from binstore.formats.chunks import Chunk, Layout
from binstore.formats.columns import Columns
from binstore.formats.readers import read_binning, read_bins, read_contigs
from binstore.ingest import nf_core
from binstore.ingest.options import ReadOptions
from binstore.ingest.read.identity import Identity
from binstore.ingest.read.prefixes import NO_SPLIT, by_sample, column
from binstore.ingest.read.spool import Spool
from binstore.ingest.references.binbencher import staged_reference
from binstore.ingest.sources import ROLES, Source, StoredBinning
from binstore.log import progress
from binstore.store import Session


@dataclass(eq=False)
class PendingBinning:
    """What one source says about one run of one sample."""

    binning_id: int
    source: Source
    identity: Identity
    layout: Layout
    spool: Spool
    example: Sequence[str] = ()
    """Cells of one row, among which is the name of a contig."""
    is_joint: bool = False
    """It was split by its prefix from a binning of several samples."""
    bin_separator: str | None = None
    """Its bins are to be split by the text before this in the names of their contigs."""

    @property
    def options(self) -> ReadOptions:
        return self.identity.options

    @property
    def assembly(self) -> str | None:
        return self.source.assembly or self.layout.assembly


def read_sources(
    session: Session,
    identities: Mapping[Source, Identity],
    stored: Sequence[StoredBinning],
    first_id: int,
    is_taxonomic: bool,
    errors: list[BinstoreError],
) -> list[PendingBinning]:
    """Read the sources that changed, references first. Add those that fail to the errors."""
    changed = [source for source, identity in identities.items() if not identity.stored]
    known = {old.sample for old in stored} | {s.sample for s in identities if s.sample}
    chosen = {sample for source in changed[:1] for sample in source.chosen_samples}
    of_runs = {(old.sample, old.assembly) for old in stored if old.role == "run"}
    references = [source for source in changed if _is_binbencher(source)]
    # One BinBencher reference pools its samples, so --split parts the bins and not the samples.
    is_pooled = len(known) <= 1 and (references or binbencher.FORMAT in {s.format for s in stored})
    ids = count(first_id)
    pending: list[PendingBinning] = []
    for role in ROLES:
        is_known = role == "run" and all(each.has_reference for each in identities.values())
        spool = Spool(session, of_known_contigs=is_known)
        keeps_names = nf_core.keeps_whole_names(of_runs, known | chosen)
        for number, source in enumerate(changed, 1):
            if source.role == role:
                progress(f"reading {number} of {len(changed)}: {source.origin}")
                spool = Spool(session, of_known_contigs=is_known) if spool.is_full else spool
                identity = identities[source]
                try:
                    read = staged_reference(session, source) if source in references else source
                    chunks = _chunks(read, identity.options, is_taxonomic)
                    chunks = chunks if keeps_names else map(nf_core.with_assembly_apart, chunks)
                    pending += _spooled(read, identity, chunks, known, spool, ids, bool(is_pooled))
                except InputError as error:
                    errors.append(_in_users_terms(error, source))
        known |= {binning.layout.sample for binning in pending if binning.layout.sample}
    return pending


def _is_binbencher(source: Source) -> bool:
    is_file = source.role == "truth" and not (source.is_computed or source.is_file_per_bin)
    with suppress(InputError):  # An unreadable file is reported when it is read.
        return is_file and binbencher.is_reference(source.files[0])
    return False


def _spooled(
    source: Source,
    identity: Identity,
    chunks: Iterable[Chunk],
    samples: Collection[str],
    spool: Spool,
    ids: Iterator[int],
    is_pooled: bool,
) -> list[PendingBinning]:
    """Return a source's binnings: usually one, or one per sample and run that the file names."""
    sections: dict[tuple[str | None, ...], PendingBinning] = {}
    chunks = (c._replace(layout=_for_role(c.layout, source.role, identity.options)) for c in chunks)
    options, bin_separator = identity.options, None
    if is_pooled and options.split not in (None, NO_SPLIT):
        options, bin_separator = options._replace(split=NO_SPLIT), options.split
    separator, chunks = by_sample(chunks, source, options, samples)
    for chunk in chunks:
        layout = chunk.layout
        if (key := (layout.sample, layout.assembly, layout.run)) not in sections:
            sections[key] = PendingBinning(next(ids), source, identity, layout, spool)
        binning = sections[key]
        binning.example = binning.example or _example(chunk)
        path = chunk.path if source.path else source.origin
        spool.add(binning.binning_id, Chunk(layout, path, chunk.text, chunk.lines))
        if source.query:
            spool.add_query(binning.binning_id, source.query, source.origin)
    if source.role == "contigs" and not sections:
        raise source.error("the file lists no contig", "Give the assembly.")
    is_joint = bool(separator) and len({sample for sample, *_ in sections}) > 1
    for binning in sections.values():
        binning.is_joint = is_joint
        binning.bin_separator = bin_separator if source.role == "run" else None
    return _chosen(source, [*sections.values()])


def _chosen(source: Source, binnings: list[PendingBinning]) -> list[PendingBinning]:
    """Pick from a file of several samples those that the command names."""
    if source.assembly and len({binning.layout.assembly for binning in binnings}) > 1:
        binnings = [binning for binning in binnings if binning.layout.assembly == source.assembly]
        if not binnings:
            raise source.error(f"the file has no assembly {source.assembly!r}", "Check the name.")
    wanted = [source.sample] if source.sample else source.chosen_samples
    named = sorted({binning.layout.sample or "" for binning in binnings})
    if not wanted or (source.sample and len(named) == 1) or named == [""]:
        return binnings
    if chosen := [binning for binning in binnings if binning.layout.sample in wanted]:
        return chosen
    cause = f"the file holds the samples {examples(named)}, and none is {examples(wanted)}"
    raise source.error(cause, "Leave the naming of samples to the file.")


def _chunks(source: Source, options: ReadOptions, is_taxonomic: bool) -> Iterable[Chunk]:
    if source.chunks is not None:
        return source.chunks
    if source.is_computed or source.failed:
        return [Chunk(Layout(Format(source.format or ""), ()), source.origin, "", ())]
    needs = "taxon" if is_taxonomic or options.truth_rank else "bin"
    columns = Columns.parse(options.columns) if options.columns else None
    if source.role == "contigs":
        return read_contigs(source.files[0], columns)
    if source.is_file_per_bin and needs == "taxon":
        fix = "Give a table of contigs and their taxa."
        raise source.error("files of sequences name no taxa", fix)
    if source.is_file_per_bin:
        return read_bins(source.origin, source.files)
    forced = BY_NAME[options.format] if options.format else None
    return read_binning(source.files[0], needs, forced, columns)


def _for_role(layout: Layout, role: str, options: ReadOptions) -> Layout:
    """A truth takes a column of genomes for its bins, and a plain table is its tool's."""
    if role == "truth" and "genome" in layout.fields:
        fields = ({"genome": "bin", "bin": ""}.get(name, name) for name in layout.fields)
        return layout._replace(fields=(*fields,))
    if layout.format is TABLE and options.tool:
        known = BY_NAME[options.tool]
        # A table with titles of its own is no longer the tool's, and neither are its labels.
        return layout._replace(format=known) if layout.guessed or not known.unbinned else layout
    return layout


def _example(chunk: Chunk) -> Sequence[str]:
    if chunk.layout.first_rows:  # The first may be a title, and the columns the other way round.
        return chunk.layout.first_rows[-1]
    top = chunk._replace(text=chunk.text[:1000].lstrip("\n").partition("\n")[0] + "\n")
    return [*filter(None, column(top, "contig"))] if "contig" in chunk.layout.fields else ()


def _in_users_terms(error: InputError, source: Source) -> InputError:
    """Labels in memory are read from a scratch file, whose name would mean nothing."""
    return error if source.path else InputError(source.origin, error.line, error.cause, error.fix)
