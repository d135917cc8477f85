"""Small tables that describe genomes and samples."""

from pathlib import Path

from binstore.errors import InputError
from binstore.formats import delimited
from binstore.formats.delimited import read_records
from binstore.formats.text import small_file

_GENOME = {"genome": "genome genomeid genomename binid plasmid name id"}


def read_genome_info(path: Path, known: set[str]) -> list[tuple[int, dict[str, str]]]:
    """Read a table of genomes. Without a header, its columns are the genome and its group."""
    lines = [(n, text) for n, text in enumerate(small_file(path), 1) if text.strip("\t,; ")]
    separator = delimited.separators([text for _, text in lines[: delimited.HEAD_LINES]])[0]
    rows = [(n, delimited.split(text, separator)) for n, text in lines if delimited.is_row(text)]
    try:
        return read_records(path, _GENOME, {"genome_group": "group genomegroup"})
    except InputError:
        if not any(cells[0] in known for _, cells in rows) or any(any(c[2:]) for _, c in rows):
            raise
    return [(n, {"genome": cells[0], "genome_group": "".join(cells[1:])}) for n, cells in rows]


def read_sample_info(path: Path) -> list[tuple[int, dict[str, str]]]:
    return read_records(path, {"sample": "sample sampleid samplename isolate"})
