"""Plasmid bins from alignments: a truth from closed genomes, or a run from a tool's sequences."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from binstore.errors import InputError, examples
from binstore.formats.catalog import Format
from binstore.formats.chunks import Chunk, Layout
from binstore.formats.delimited import is_length
from binstore.formats.readers import read_contigs
from binstore.ingest.attachments import Scope
from binstore.ingest.discover.patterns import expand
from binstore.ingest.discover.run_names import run_name
from binstore.ingest.references.hits import no_hit, no_length, past_the_end, stage_hits
from binstore.ingest.references.rule import Rule
from binstore.ingest.sources import Source
from binstore.log import note
from binstore.store import Session
from binstore.store.side_files import remember

_LAYOUT = Layout(Format("alignments", kind="plasmid"), ("contig", "bin", "length"))
_COMPONENT = re.compile(r"^NODE_.*_(component_\d+)$")


class Hit(NamedTuple):
    line: int
    contig: str
    reference: str
    start: int
    end: int
    """The stretch of the contig, from 0 and without its end."""
    contig_bp: int | None
    reference_bp: int | None


def plasmid_sources(
    session: Session,
    scope: Scope,
    hits: str,
    contigs: str | None,
    references: str | None,
    run: str | None,
    rule: Rule,
) -> list[Source]:
    """Make a truth of each file of hits, or a run if that has a label."""
    sources = []
    lengths_of_references = lru_cache(1)(_lengths)  # All samples may share one large file.
    for path, values in expand(hits):
        if not scope.covers(values.get("sample"), values.get("assembly")):
            continue
        sample = values.get("sample", min(scope.samples, default=None))
        label = run_name(run, hits, path, values) if run or "run" in values else None
        of_contigs, of_references = _files(contigs, sample), _files(references, sample)
        remember(session, scope.dataset, of_contigs + of_references)
        contig_bp = _lengths(of_contigs) or _stored_lengths(session, scope.dataset, sample)
        reference_bp = lengths_of_references((*of_references,))
        # Even an isolate without plasmids has hits on its chromosome.
        if not (stage_hits(session, path, path) or label):
            raise no_hit(path)
        chunk = _memberships(
            path, _similar(session, rule), contig_bp, reference_bp, rule, bool(label)
        )
        role, assembly = "run" if label else "truth", values.get("assembly", scope.assembly)
        sources.append(
            Source(
                role,
                path,
                [path],
                sample=sample,
                assembly=assembly,
                run=label or role,
                chunks=[chunk],
            )
        )
    return sources


def _similar(session: Session, rule: Rule) -> list[Hit]:
    rows = session.rows(
        """SELECT line, contig, sequence, contig_start, contig_stop, contig_bp, sequence_bp
        FROM hit WHERE identity >= $least ORDER BY line""",
        least=rule.min_identity,
    )
    return [*map(Hit._make, rows)]


def _memberships(
    path: Path,
    hits: Sequence[Hit],
    contig_bp: Mapping[str, int],
    reference_bp: Mapping[str, int],
    rule: Rule,
    is_run: bool,
) -> Chunk:
    by_bin = defaultdict(list)
    chromosomes = {}
    for hit in hits:
        if is_run:  # plasmidSPAdes may leave a plasmid in several sequences of one component.
            by_bin[_COMPONENT.sub(r"\1", hit.reference), hit.contig].append(hit)
        elif (length := _length(path, hit, "reference", reference_bp)) <= rule.max_plasmid_length:
            by_bin[hit.reference, hit.contig].append(hit)
        else:
            chromosomes[hit.reference] = length
    _note_large_plasmids(path, chromosomes)
    rows = []
    for (name, contig), own in by_bin.items():
        last = max(own, key=lambda hit: hit.end)
        length = _length(path, last, "contig", contig_bp)
        if last.end > length:
            raise past_the_end(path, last.line, last.end, contig, length)
        if length >= rule.min_length and 100 * _covered_bp(own) >= rule.min_coverage * length:
            rows.append((own[0].line, f"{contig}\t{name}\t{length}"))
    if not rows:
        note(f"{path}: no contig belongs to a plasmid")
    return Chunk.of(_LAYOUT, path, rows)


def _note_large_plasmids(path: Path, chromosomes: Mapping[str, int]) -> None:
    """Tell of references over the limit that are under half as long as the longest."""
    longest = max(chromosomes.values(), default=0)
    if lesser := {name: length for name, length in chromosomes.items() if 2 * length < longest}:
        limit = max(lesser.values())
        note(
            f"{path}: took {examples(sorted(lesser))} (up to {limit:,} bp) for a chromosome, "
            f"beside one of {longest:,} bp. For a plasmid, add --max-plasmid-length {limit}."
        )


def _covered_bp(hits: Iterable[Hit]) -> int:
    covered = reached = 0
    for start, end in sorted((hit.start, hit.end) for hit in hits):
        covered += max(end - max(start, reached), 0)
        reached = max(reached, end)
    return covered


def _length(path: Path, hit: Hit, what: str, known: Mapping[str, int]) -> int:
    name = getattr(hit, what)
    length: int | None = getattr(hit, f"{what}_bp") or known.get(name)
    if length is None:
        raise no_length(path, hit.line, what, name, sorted(known))
    return length


def _files(location: str | None, sample: str | None) -> list[Path]:
    if location is None:
        return []
    found = expand(location.replace("{sample}", sample or "{sample}"))
    return [path for path, _ in found]


def _lengths(files: list[Path]) -> dict[str, int]:
    lengths: dict[str, int] = {}
    for chunk in (chunk for path in files for chunk in read_contigs(path)):
        for line, text in zip(chunk.lines, chunk.text.split("\n"), strict=False):
            if not text.strip():
                continue
            row = dict(zip(chunk.layout.fields, text.split("\t"), strict=False))
            name, length = row.get("contig", "").partition(" ")[0], row.get("length", "")
            if not is_length(length):
                cause = f"the length {length!r} of {name!r} is not an exact whole number"
                raise InputError(chunk.path, line, cause, "Correct the row.")
            if lengths.setdefault(name, int(float(length))) != int(float(length)):
                cause = f"{name!r} is {length} bp here, but {lengths[name]} bp before"
                raise InputError(chunk.path, line, cause, "Give each sequence its own name.")
    return lengths


def _stored_lengths(session: Session, dataset: str, sample: str | None) -> dict[str, int]:
    query = """SELECT contig, length FROM contigs
        WHERE dataset = $dataset AND coalesce(sample = $sample, true) AND length IS NOT NULL"""
    return dict(session.rows(query, dataset=dataset, sample=sample))
