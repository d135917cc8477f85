"""The truth of a genome dataset, from the hits of each assembly's contigs on reference genomes."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from binstore.errors import InputError, examples
from binstore.formats.text import sha256
from binstore.ingest.attachments import Scope
from binstore.ingest.discover.patterns import expand
from binstore.ingest.references import minimap2
from binstore.ingest.references.hits import SWAP_THEM, no_hit, stage_hits
from binstore.ingest.references.library import Genomes, Library
from binstore.ingest.references.rule import Rule
from binstore.ingest.sources import Aligned, Source, StoredBinning
from binstore.store import Session
from binstore.store.side_files import remember


class Assembly(NamedTuple):
    """One truth to be made."""

    source: Source
    genomes: Genomes
    hits: Path


def find_assemblies(scope: Scope, pattern: str, library: Library, rule: Rule) -> Iterator[Assembly]:
    """Find the files of hits, or those of contigs that are still to be aligned."""
    settings = {
        name: f"{getattr(rule, name):g}" for name in ("min_identity", "min_coverage", "margin")
    }
    for path, values in expand(pattern, scope.samples):
        if scope.covers(values.get("sample"), values.get("assembly")):
            sample = values.get("sample", min(scope.samples, default=None))
            assembly = values.get("assembly", scope.assembly)
            source = Source("truth", path, [path], sample=sample, assembly=assembly, run="truth")
            source.parameters, source.format = settings, "alignments"
            yield Assembly(source, library.genomes(sample), path)


def refuse_contigs_as_genomes(assemblies: Sequence[Assembly], contigs: Sequence[Source]) -> None:
    """An assembly that lies among the references would be the best match of all its contigs."""
    genomes = {genome.path.resolve() for own in {a.genomes for a in assemblies} for genome in own}
    for source in contigs:
        if source.origin.resolve() in genomes:
            fix = "Move it out of their folder, or pick the genomes with a pattern."
            raise source.error("the assembly is also among the references", fix)


def aligned(
    assemblies: Sequence[Assembly],
    library: Library,
    stored: Sequence[StoredBinning],
    folder: Path,
    threads: int,
) -> Iterator[Assembly]:
    """Run minimap2 on the assemblies whose truth is not stored as it would come out."""
    version, file_hash = minimap2.version(), cache(sha256)

    @lru_cache(1)
    def joined(genomes: Genomes) -> Path:
        library.sequences(genomes)  # A refusal should not wait for the alignment.
        minimap2.write_fasta([genome.path for genome in genomes], folder / "references.fa")
        return folder / "references.fa"

    for number, (source, genomes, contigs) in enumerate(assemblies):
        listing = "".join(f"{file_hash(path)}  {name}\n" for name, path in genomes)
        parameters = {
            **(source.parameters or {}),
            "arguments": " ".join(minimap2.ARGUMENTS),
            "references_sha256": hashlib.sha256(listing.encode(errors="replace")).hexdigest(),
        }
        source = replace(source, tool="minimap2", version=version, parameters=parameters)
        if not _is_stored(source, file_hash(contigs), stored):
            hits = folder / f"{number}.paf"
            minimap2.align(joined(genomes), contigs, hits, threads)
            yield Assembly(source, genomes, hits)


def _is_stored(source: Source, content: str, stored: Sequence[StoredBinning]) -> bool:
    wanted = "truth", content, source.version, source.parameters
    return any(
        (old.role, old.source_sha256, old.version, old.parameters) == wanted
        and source.sample in (None, old.sample)
        and source.assembly in (None, old.assembly)
        for old in stored
    )


def genome_sources(
    session: Session, dataset: str, assemblies: Sequence[Assembly], library: Library, rule: Rule
) -> Iterator[Source]:
    """Read each assembly's hits into a temporary table, and describe its truth by that."""
    tables: dict[Genomes, str] = {}
    for number, (source, genomes, hits) in enumerate(assemblies):
        if genomes not in tables:
            tables[genomes] = f"sequences_{number}"
            records = [record._asdict() for record in library.sequences(genomes)]
            session.stage(
                tables[genomes], "genome VARCHAR, sequence VARCHAR, length BIGINT", records
            )
            remember(session, dataset, [genome.path for genome in genomes])
        session.run(f"CREATE OR REPLACE TEMP VIEW known_sequence AS FROM {tables[genomes]}")
        if not stage_hits(session, hits, source.origin):
            raise (
                no_hit(hits)
                if hits == source.path
                else source.error(
                    "minimap2 finds no contig in the references", "Check that they belong together."
                )
            )
        _check_targets(session, source.origin)
        session.script(__package__, "kept_hits.sql", **vars(rule))
        session.run(f"ALTER TABLE kept_hit RENAME TO hits_{number}; DROP TABLE hit")
        yield replace(
            source,
            query=f"SELECT DISTINCT contig, 'hit' AS bin, contig_bp AS length FROM hits_{number}",
            aligned=Aligned(
                f"""SELECT contig_id, length, hits.* EXCLUDE (contig, contig_bp)
                FROM hits_{number} AS hits JOIN sample_contig USING (contig)""",
                f"FROM {tables[genomes]}",
                min_part=rule.min_coverage,
                min_aligned=rule.min_coverage,
            ),
        )


def _check_targets(session: Session, path: Path) -> None:
    """Refuse hits that were made against other references than those given."""
    for hit in session.records(
        """SELECT *, contig IN (SELECT sequence FROM known_sequence) AS is_query_known
        FROM hit LEFT JOIN known_sequence USING (sequence)
        WHERE (0 <= start AND start < stop AND stop <= length
            AND coalesce(sequence_bp = length, true)) IS NOT TRUE
        ORDER BY line LIMIT 1"""
    ):
        known = session.column("SELECT sequence FROM known_sequence ORDER BY ALL LIMIT 4")
        raise InputError(path, hit["line"], *_mismatch(hit, known))


def _mismatch(hit: Mapping[str, object], known: list[str]) -> tuple[str, str]:
    name, length = hit["sequence"], hit["length"]
    fix = "Give as --references the genomes that the contigs were aligned to."
    if length is None and hit["is_query_known"]:
        return f"the query {hit['contig']!r} is a reference, and its target is none", SWAP_THEM
    if length is None:
        return f"no reference genome has the sequence {name!r}, only such as {examples(known)}", fix
    if hit["start"] is None or hit["stop"] is None:
        return "the hit has no position on the reference", "Add BLAST's columns sstart and send."
    if hit["sequence_bp"] not in (None, length):
        return f"{name!r} has {hit['sequence_bp']:,} bp here, but {length:,} in the references", fix
    return f"the hit ends at {hit['stop']:,}, but {name!r} has {length:,} bp", fix
