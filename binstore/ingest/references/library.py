"""The reference genomes of each sample: a FASTA file per genome, named after it."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from binstore.errors import InputError
from binstore.formats.folder import bin_name, has_sequence_suffix
from binstore.formats.sequences import read_sequences
from binstore.ingest.discover.patterns import expand, fill
from binstore.log import note, progress


class Genome(NamedTuple):
    name: str
    path: Path


class ReferenceSequence(NamedTuple):
    genome: str
    sequence: str
    length: int


Genomes = tuple[Genome, ...]


class Library:
    """What --references names. Each file is found and read once, however many samples have it."""

    def __init__(self, pattern: str) -> None:
        self._pattern = pattern
        self._find = cache(self._find_separate)
        self._read = cache(_read)

    def genomes(self, sample: str | None) -> Genomes:
        if not sample and "{sample}" in self._pattern:
            cause = "nothing says which sample's references to take"
            fix = "Add --sample, or put {sample} in the pattern of the hits or the contigs."
            raise InputError(self._pattern, None, cause, fix)
        return self._find(fill(self._pattern, {"sample": sample or ""}))

    def _find_separate(self, text: str) -> Genomes:
        """A lone file of several records is more often all genomes joined than one genome."""
        first, *others = genomes = _find(text)
        if not others and (n := len(self._read(first))) > 1:
            if first.path == Path(text).expanduser():
                cause = "this one file would be one genome, with all its records"
                fix = "Put each genome in a file of its own, and give the folder."
                raise InputError(first.path, None, cause, fix)
            note(f"{first.path}: its {n:,} records count as one genome, the only one")
        return genomes

    def sequences(self, genomes: Genomes) -> list[ReferenceSequence]:
        """List the records of all genomes. A hit names only the record, so no name may recur."""
        seen: dict[str, str] = {}
        for genome in genomes:
            for line, (_, name, _) in self._read(genome):
                if name in seen:
                    cause = f"the sequence {name!r} is also at {seen[name]}"
                    fix = (
                        "If one file joins the others, move it away. Otherwise give each sequence "
                        "its own name, such as by putting its genome's in front."
                    )
                    raise InputError(genome.path, line, cause, fix)
                seen[name] = f"{genome.path}:{line}"
        return [record for genome in genomes for _, record in self._read(genome)]


def _find(text: str) -> Genomes:
    found: dict[str, Genome] = {}
    for match, values in expand(text):
        inside = sorted(match.iterdir()) if match.is_dir() else [match]
        is_named = match == Path(text).expanduser() and match.is_file()
        for path in inside:
            if is_named or (has_sequence_suffix(path) and not path.name.startswith(".")):
                genome = Genome(values.get("genome") or bin_name(path.name), path)
                if (other := found.setdefault(genome.name, genome)) != genome:
                    cause = f"this file and {other.path} are both genome {genome.name!r}"
                    fix = (
                        "Keep one, or make the pattern fit only one."
                        if "genome" in values
                        else "Keep one, or name them with a pattern such as 'refs/{genome}/*.fna'."
                    )
                    raise InputError(path, None, cause, fix)
    if not found:
        fix = (
            "Give a FASTA file per genome, with a name such as E_coli.fna or S_aureus.fa.gz. "
            "For files in subfolders, give a pattern: 'refs/{genome}/*.fna' or 'refs/{sample}/'."
        )
        raise InputError(text, None, "there is no FASTA file here", fix)
    return tuple(sorted(found.values()))


def _read(genome: Genome) -> Sequence[tuple[int, ReferenceSequence]]:
    progress(f"reading {genome.path}")
    records = [
        (record.line, ReferenceSequence(genome.name, record.name, record.length))
        for record in read_sequences(genome.path)
    ]
    if not any(record.length for _, record in records):
        raise InputError(
            genome.path, None, "the genome has no bases", "Remove or replace the file."
        )
    return records
