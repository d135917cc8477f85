"""Plasmid bins from alignments: a truth from closed genomes, or a run from a tool's sequences."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import inf
from os import PathLike, fspath
from pathlib import Path

from binstore.errors import BinstoreError, InputError, examples
from binstore.formats.catalog import Format
from binstore.formats.chunks import Chunk, Layout
from binstore.formats.delimited import is_length
from binstore.formats.hits import Hit, read_hits
from binstore.formats.readers import read_contigs
from binstore.ingest.discover.patterns import expand
from binstore.ingest.discover.run_names import run_name
from binstore.ingest.load import Ingested, load
from binstore.ingest.sources import Source
from binstore.log import note
from binstore.ranking.refresh import refresh
from binstore.store import Session, Store
from binstore.store.side_files import remember

Location = str | PathLike[str]
_LAYOUT = Layout(Format("alignments", kind="plasmid"), ("contig", "bin", "length"))
_COMPONENT = re.compile(r"^NODE_.*_(component_\d+)$")
_MINIMAP2_SECONDARY_HITS = 5


@dataclass(frozen=True)
class Rule:
    """When a contig belongs to a plasmid. The defaults are those of the PlasEval study."""

    min_identity: float = 95
    min_coverage: float = 80
    min_length: int = 100
    max_plasmid_length: int = 500_000

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if name.endswith("length") and value < 0:
                raise BinstoreError(f"{name} is {value}", "Give a length in bp.")
            if not name.endswith("length") and not 1 < value <= 100:
                raise BinstoreError(f"{name} is {value:g}", "Give a percentage, such as 90.")


def truth(
    store: Store,
    dataset: str,
    hits: Location,
    *,
    contigs: Location | None = None,
    references: Location | None = None,
    sample: str | None = None,
    run: str | None = None,
    min_identity: float = Rule.min_identity,
    min_coverage: float = Rule.min_coverage,
    min_length: int = Rule.min_length,
    max_plasmid_length: int = Rule.max_plasmid_length,
) -> Ingested:
    """Store the plasmid truth that alignments of contigs to closed genomes give, and score.

    ``contigs`` and ``references`` give the lengths that BLAST leaves out. All paths take
    ``{sample}``. With ``run``, the sequences are a tool's plasmids and the result is that run.
    Identity and coverage are percentages.
    """
    rule = Rule(min_identity, min_coverage, min_length, max_plasmid_length)
    if not dataset.strip() or (run is not None and not run.strip()):
        raise BinstoreError("a name is empty", "Check --dataset and --run.")
    with store.write(create=True) as session:
        sources, side_files = [], []
        for path, values in expand(fspath(hits)):
            name = values.get("sample", sample)
            label = run_name(run, fspath(hits), path, values) if run or "run" in values else None
            if sample in (None, name):
                of_contigs, of_references = _files(contigs, name), _files(references, name)
                side_files += of_contigs + of_references
                contig_bp = _lengths(of_contigs) or _stored_lengths(session, dataset, name)
                chunk = _memberships(path, contig_bp, _lengths(of_references), rule, bool(label))
                role = "run" if label else "truth"
                sources.append(
                    Source(role, path, [path], sample=name, run=label or role, chunks=[chunk])
                )
        if not sources:
            raise InputError(fspath(hits), None, f"no file is of sample {sample!r}", "Check both.")
        remember(session, dataset, side_files)
        done = load(session, dataset, "plasmid", sources)
        refresh(session)
    return done


def _memberships(
    path: Path,
    contig_bp: Mapping[str, int],
    reference_bp: Mapping[str, int],
    rule: Rule,
    is_run: bool,
) -> Chunk:
    hits = _checked_hits(path, is_run)
    by_bin = defaultdict(list)
    chromosomes = {}
    for hit in (hit for hit in hits if hit.identity >= rule.min_identity):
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
            cause = f"the hit ends at {last.end:,}, but contig {contig!r} has {length:,} bp"
            fix = "Check that the contigs were the query, and are from this assembly."
            raise InputError(path, last.line, cause, fix)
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


def _checked_hits(path: Path, is_run: bool) -> list[Hit]:
    hits = list(read_hits(path))
    if not (hits or is_run):  # Even an isolate without plasmids has hits on its chromosome.
        fix = "Check that the aligner finished, and that the references hold the whole genome."
        raise InputError(path, None, "the file holds no hit", fix)
    _check_direction(path, hits)
    _note_capped_hits(path, hits)
    return hits


def _covered_bp(hits: Iterable[Hit]) -> int:
    covered = reached = 0
    for start, end in sorted((hit.start, hit.end) for hit in hits):
        covered += max(end - max(start, reached), 0)
        reached = max(reached, end)
    return covered


def _check_direction(path: Path, hits: Sequence[Hit]) -> None:
    """Refuse hits whose many short targets lie inside a few long queries."""
    whole_queries = {h.contig for h in hits if h.end - h.start > 0.9 * (h.contig_bp or inf)}
    whole_targets = {h.reference for h in hits if h.end - h.start > 0.9 * (h.reference_bp or inf)}
    if len(whole_targets) > max(2 * len(whole_queries), len({hit.contig for hit in hits})):
        cause = f"the targets, such as {examples(sorted(whole_targets))}, look like the contigs"
        fix = "Align with the contigs as the query: minimap2 -c -P REFERENCES CONTIGS."
        raise InputError(path, hits[0].line, cause, fix)


def _note_capped_hits(path: Path, hits: Sequence[Hit]) -> None:
    n_secondary = Counter(hit.contig for hit in hits if hit.is_secondary)
    if max(n_secondary.values(), default=0) == _MINIMAP2_SECONDARY_HITS:
        note(
            f"{path}: no contig has over {_MINIMAP2_SECONDARY_HITS} secondary hits, minimap2's "
            "default limit, so plasmids may lack repeats. With -P it reports them all."
        )


def _length(path: Path, hit: Hit, what: str, known: Mapping[str, int]) -> int:
    name = getattr(hit, what)
    length: int | None = getattr(hit, f"{what}_bp") or known.get(name)
    if length is None:
        others = f", only of such as {examples(sorted(known))}" if known else ""
        cause = f"no file gives the length of {what} {name!r}{others}"
        role = "queries" if what == "contig" else "subjects"
        fix = f"Give BLAST's {role} as --{what}s, in FASTA or as a table of lengths."
        raise InputError(path, hit.line, cause, fix)
    return length


def _files(location: Location | None, sample: str | None) -> list[Path]:
    if location is None:
        return []
    found = expand(fspath(location).replace("{sample}", sample or "{sample}"))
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
