"""Aligning contigs to reference genomes with the minimap2 that is on the PATH."""

import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

from binstore.errors import BinstoreError, InputError
from binstore.formats.catalog import FASTA
from binstore.formats.sequences import read_segments, read_sequences
from binstore.formats.sniffing import sniff
from binstore.log import progress

ARGUMENTS = ("-c", "-P", "-x", "asm20")
"""Align the bases, and report every hit, so that repeats and sister strains are all seen."""


def version() -> str:
    return _run("--version").strip()


def write_fasta(paths: Iterable[Path], target: Path) -> None:
    """Join files of sequences in the plain form that minimap2 reads, however they were saved."""
    with target.open("w", encoding="utf-8") as out:
        for path in paths:
            if not (known := sniff(path)):
                fix = "Give a FASTA file, or align the contigs yourself and give the hits."
                raise InputError(path, None, "this file holds no sequences to align", fix)
            records = (
                read_sequences(path) if known is FASTA else (r for r, _ in read_segments(path))
            )
            out.writelines(f">{record.name}\n{record.bases}\n" for record in records)


def align(references: Path, contigs: Path, hits: Path, threads: int) -> None:
    """Write the hits of the contigs on a FASTA file that ``write_fasta`` made."""
    progress(f"aligning {contigs}")
    query = hits.with_suffix(".fa")
    write_fasta([contigs], query)
    _run(*ARGUMENTS, "-t", str(threads), "-o", str(hits), str(references), str(query))
    query.unlink()


def _run(*arguments: str) -> str:
    if not (program := shutil.which("minimap2")):
        raise BinstoreError(
            "aligning the contigs needs minimap2, which is not on the PATH",
            "Install it with `conda install -c bioconda minimap2` or `apt install minimap2`, "
            "or give a file of hits.",
        )
    done = subprocess.run(
        [program, *arguments], capture_output=True, text=True, errors="replace", check=False
    )
    if done.returncode:
        said = done.stderr.strip().rpartition("\n")[2]
        cause = f"minimap2 ended with status {done.returncode}: {said}"
        raise BinstoreError(cause, "Check that there is enough memory and temporary disk space.")
    return done.stdout
