"""Choosing the reader for a file, by its content."""

import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from binstore.errors import InputError
from binstore.formats.catalog import FASTA, GFA, HYASP_FASTA, Format
from binstore.formats.chunks import Chunk, Layout
from binstore.formats.columns import Columns
from binstore.formats.folder import bin_name, has_sequence_suffix
from binstore.formats.sequences import Record, gc_share, read_segments, read_sequences
from binstore.formats.sniffing import sniff, sniffed
from binstore.formats.table import read_table
from binstore.formats.text import numbered_lines

_HYASP_HEADER = re.compile(r"(\S+)\|\d+_(plasmid_\d+)")
_GPLAS_HEADER = re.compile(r"S\S+_[A-Za-z]{2}:[ifZ]:")  # A segment, and its tags in the graph
_ROWS_PER_CHUNK = 50_000


def read_binning(
    path: Path, needs: str, forced: Format | None, columns: Columns | None = None
) -> Iterator[Chunk]:
    """Read one file of memberships. ``needs`` is the field that holds the bins."""
    known, content = sniffed(path)
    if known is GFA:
        raise InputError(path, 1, "an assembly graph is not a binning", "Give it as --contigs.")
    if needs == "bin" and (forced is HYASP_FASTA or known or has_sequence_suffix(path)):
        return _hyasp_contigs(path)
    return read_table(path, content, needs, forced, columns)


def read_contigs(path: Path, columns: Columns | None = None) -> Iterator[Chunk]:
    """Read the contigs of an assembly, with their lengths and what else the file gives."""
    known, content = sniffed(path)
    if known is None:
        return map(_without_bins, read_table(path, content, "length", columns=columns))
    records = read_segments(path) if known is GFA else ((r, "") for r in read_sequences(path))
    rows = (
        (r.line, f"{r.header}\t{r.length}\t{depth}\t{_or_blank(gc_share(r.text))}")
        for r, depth in records
    )
    return _chunks(Layout(known, ("contig", "length", "coverage", "gc")), path, rows)


def _without_bins(chunk: Chunk) -> Chunk:
    fields = tuple("" if field == "bin" else field for field in chunk.layout.fields)
    return chunk._replace(layout=chunk.layout._replace(fields=fields, first_rows=(), unbinned=()))


def read_bins(folder: Path, paths: Sequence[Path]) -> Iterator[Chunk]:
    """Read a binning that has one file of sequences, or of names, per bin."""
    layout = Layout(FASTA, ("contig", "bin", "length"))
    yield Chunk(layout, folder, "", ())
    seen: dict[str, Path] = {}
    for path in paths:
        name = " ".join(bin_name(path.name).split())
        if seen.setdefault(name, path) != path:
            cause = f"this file and {seen[name]} are both bin {name!r}"
            pattern = shlex.quote(f"{folder.name or 'bins'}={folder}/*{seen[name].suffix}")
            raise InputError(path, None, cause, f"Pick the bins with a pattern, such as {pattern}.")
        if has_sequence_suffix(path) or (".list" not in path.suffixes and sniff(path)):
            rows = ((r.line, _bin_row(path, r, name)) for r in read_sequences(path))
        else:
            names = ((line, text.lstrip(">@").split()) for line, text in numbered_lines(path))
            rows = ((line, f"{words[0]}\t{name}\t") for line, words in names if words)
        yield from _chunks(layout, path, rows)


def _bin_row(path: Path, record: Record, name: str) -> str:
    if _GPLAS_HEADER.match(record.header):
        cause = "gplas renames the contigs in its FASTA files"
        raise InputError(path, record.line, cause, "Give its *_results.tab or *_bins.tab.")
    return f"{record.header}\t{name}\t{record.length}"


def _hyasp_contigs(path: Path) -> Iterator[Chunk]:
    """Read the only binning that comes as one FASTA file: HyAsP names the bin in each header."""

    def row(record: Record) -> str:
        if found := _HYASP_HEADER.fullmatch(record.name):
            return f"{found[1]}\t{found[2]}"
        if re.search(r"_component_\d|_type_(circular|linear)|plasmid_copy_number", record.header):
            fix = "These are new sequences: align the contigs to them; see `binstore truth --run`."
        else:
            fix = "Give the folder of bins, or a quoted pattern such as 'bins/*.fa'."
        raise InputError(path, record.line, "one file of sequences is not a binning", fix)

    rows = {row(record): record.line for record in read_sequences(path)}
    known = HYASP_FASTA if rows else FASTA
    yield Chunk.of(Layout(known, ("contig", "bin")), path, [(n, text) for text, n in rows.items()])


def _chunks(layout: Layout, path: Path, rows: Iterable[tuple[int, str]]) -> Iterator[Chunk]:
    remaining = iter(rows)  # batched() would make room for a whole chunk, however small the file.
    while batch := list(islice(remaining, _ROWS_PER_CHUNK)):
        yield Chunk.of(layout, path, batch)


def _or_blank(value: float | None) -> str:
    return "" if value is None else repr(value)
