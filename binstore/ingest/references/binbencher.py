"""A BinBencher reference as a truth."""

import glob
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from binstore.formats.binbencher import FORMAT, Genome, read_reference
from binstore.ingest.sources import Aligned, Source
from binstore.store import Session

_NUMBERS = count()
_FIX = "Correct the reference, or make it again with `binbench makeref`."


def staged_reference(session: Session, source: Source) -> Source:
    """Read a reference into temporary tables, and describe the truth by those."""
    with TemporaryDirectory(dir=session.scratch) as folder:
        _stage_genomes(session, source, read_reference(source.files[0], Path(folder)))
        try:
            pieces = f"{glob.escape(folder)}/*.json"
            faults = session.script(__package__, "binbencher.sql", files=pieces).fetchall()
        except duckdb.InvalidInputException as error:
            raise source.error("its sequences are damaged or cut short", _FIX) from error
    if faults:
        raise source.error(faults[0][0], _FIX)
    n = next(_NUMBERS)
    for table in ("listed_genome", "listed_source", "listed_span"):
        session.run(f"ALTER TABLE {table} RENAME TO {table}_{n}")
    return replace(
        source,
        format=FORMAT,
        query=f"SELECT contig, 'listed' AS bin, length FROM listed_span_{n} WHERE is_first",
        aligned=Aligned(
            f"""SELECT NULL AS line, contig_id, sample_contig.length, genome,
                sequence, start, stop,
                if(sequence IS NULL, NULL, 0) AS contig_start,
                if(sequence IS NULL, NULL, sample_contig.length) AS contig_stop
            FROM listed_span_{n} JOIN sample_contig USING (contig)
            LEFT JOIN listed_source_{n} USING (sequence)""",
            f"FROM listed_source_{n}",
            genomes=f"FROM listed_genome_{n}",
        ),
    )


def _stage_genomes(session: Session, source: Source, genomes: Sequence[Genome]) -> None:
    sources = [
        {"genome": genome.name, "sequence": name, "length": length}
        for genome in genomes
        for name, length in genome.sources
    ]
    names = {
        "genome": [g.name for g in genomes],
        "source": [name for g in genomes for name, _ in g.sources],
    }
    for what, listed in names.items():
        if repeated := [name for name, n in Counter(listed).items() if n > 1]:
            raise source.error(f"the {what} {repeated[0]!r} is listed twice", _FIX)
    for genome in genomes:
        if not all(0 < bp <= 10**10 for _, bp in genome.sources or [("", 0)]):
            cause = f"genome {genome.name!r} needs sources, each of 1 to 1e10 bp"
            raise source.error(cause, _FIX)
    session.stage("listed_source", "genome VARCHAR, sequence VARCHAR, length BIGINT", sources)
    session.stage(
        "listed_genome",
        "genome VARCHAR, genome_group VARCHAR, taxon VARCHAR, clades VARCHAR[]",
        [
            {
                "genome": g.name,
                "genome_group": g.group,
                "taxon": g.lineage or None,
                "clades": g.clades,
            }
            for g in genomes
        ],
    )
