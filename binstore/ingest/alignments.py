"""`binstore truth`: a truth from the alignments of contigs to reference sequences."""

import os
from os import PathLike, fspath
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from binstore.errors import BinstoreError, InputError, raise_all, require_known
from binstore.ingest.attachments import Scope
from binstore.ingest.descriptions import describe
from binstore.ingest.discover.finder import Finder
from binstore.ingest.discover.patterns import expand
from binstore.ingest.joint import settle_samples
from binstore.ingest.load import Ingested, load
from binstore.ingest.references.agreement import check_same_genomes
from binstore.ingest.references.genomes import (
    aligned,
    find_assemblies,
    genome_sources,
    refuse_contigs_as_genomes,
)
from binstore.ingest.references.library import Library
from binstore.ingest.references.plasmids import plasmid_sources
from binstore.ingest.references.rule import Rule
from binstore.ingest.sources import StoredBinning, stored_binnings
from binstore.ranking.refresh import refresh
from binstore.store import Session, Store
from binstore.store.side_files import remember

Location = str | PathLike[str]


def truth(
    store: Store,
    dataset: str,
    hits: Location | None = None,
    *,
    kind: Literal["genome", "plasmid"] | None = None,
    contigs: Location | None = None,
    references: Location | None = None,
    genome_info: Location | None = None,
    sample: str | None = None,
    assembly: str | None = None,
    run: str | None = None,
    min_identity: float = Rule.min_identity,
    min_coverage: float = Rule.min_coverage,
    margin: float = Rule.margin,
    min_length: int = Rule.min_length,
    max_plasmid_length: int = Rule.max_plasmid_length,
) -> Ingested:
    """Store the truth that alignments of contigs to references give, and score the runs by it.

    Paths may be patterns with ``{sample}``, and those of hits and contigs with ``{assembly}``.

    Args:
        dataset: The dataset to add to. It is created if need be.
        hits: PAF or BLAST output, with the contigs as the query. For genomes it may be left out:
            minimap2 then aligns the contigs.
        kind: What the references are. The default is the dataset's kind. For a new dataset it is
            genome if the references are a folder or there are no hits, and else plasmid.
        contigs: The assembly. With hits it is needed only for the lengths that BLAST leaves out.
        references: For genomes, a folder or pattern with a FASTA file per genome. For plasmids,
            BLAST's subjects.
        genome_info: A table that describes the genomes, perhaps with their lineages.
        sample: The sample of the files, or the one to pick from a pattern.
        assembly: The same for the assembly, where a sample has several.
        run: For plasmids, store a run of this label: the sequences are a tool's plasmids.
        min_identity: Hits of a lower percentage of identity are ignored.
        min_coverage: The percentage of a contig that its hits must cover for a label.
        margin: For genomes, a hit gives way to one on another genome whose identity is higher by
            more than this many percentage points.
        min_length: For plasmids, shorter contigs are ignored.
        max_plasmid_length: For plasmids, longer references are chromosomes.

    Returns:
        The counts of the truths or runs that were added or replaced.
    """
    rule = Rule(min_identity, min_coverage, margin, min_length, max_plasmid_length)
    if not all(name.strip() for name in (dataset, sample, assembly, run) if name is not None):
        raise BinstoreError("a name is empty", "Check --dataset, --sample, --assembly and --run.")
    scope = Scope(dataset, [sample] if sample else [], assembly)
    hits, contigs, references = (fspath(x) if x else None for x in (hits, contigs, references))
    present, stored = _look_up(store, dataset)
    chosen = kind or present or (_kind_of(references, scope) if hits else "genome")
    require_known("kind of truth", chosen, ["genome", "plasmid"])
    _check_options(chosen, rule, run)
    if chosen == "genome":
        return _of_genomes(store, scope, stored, hits, contigs, references, genome_info, rule)
    if not hits:
        raise BinstoreError("a plasmid truth needs hits", "Give the output of minimap2 or BLAST.")
    with store.write(create=True) as session:
        sources = plasmid_sources(session, scope, hits, contigs, references, run, rule)
        if not sources:
            raise _none_chosen(hits, scope)
        return _finish(session, load(session, dataset, "plasmid", sources), genome_info)


def _look_up(store: Store, dataset: str) -> tuple[str | None, list[StoredBinning]]:
    if not store.path.exists():
        return None, []
    with store.read() as session:
        kind = session.value("SELECT kind FROM _store.dataset WHERE dataset = $name", name=dataset)
        return kind, stored_binnings(session, dataset)


def _kind_of(references: str | None, scope: Scope) -> str:
    """Genomes come in a folder, and an isolate's chromosome and plasmids in one file or none."""
    found = expand(references, scope.samples) if references else []
    if any(path.is_dir() or "genome" in values for path, values in found):
        return "genome"
    if len({values.get("sample") for _, values in found}) < len(found):
        cause = "the references may be genomes, or the chromosome and plasmids of one"
        raise BinstoreError(cause, "Add --kind genome or --kind plasmid.")
    return "plasmid"


def _check_options(kind: str, rule: Rule, run: str | None) -> None:
    if kind == "plasmid" and rule.margin != Rule.margin:
        raise BinstoreError("--margin is for genomes", "Leave it out, or add --kind genome.")
    lengths = rule.min_length, rule.max_plasmid_length
    if kind == "genome" and (run or lengths != (Rule.min_length, Rule.max_plasmid_length)):
        cause = "--run, --min-length and --max-plasmid-length are for plasmids"
        raise BinstoreError(cause, "To leave out short contigs, use `binstore score --min-length`.")


def _of_genomes(
    store: Store,
    scope: Scope,
    stored: list[StoredBinning],
    hits: str | None,
    contigs: str | None,
    references: str | None,
    genome_info: Location | None,
    rule: Rule,
) -> Ingested:
    if not (references and (pattern := hits or contigs)):
        cause = "a truth of genomes needs --references, and either hits or --contigs"
        raise BinstoreError(cause, "Give a folder with a FASTA file per genome, and the assembly.")
    library, finder = Library(references), Finder(scope, stored, {})
    if not (assemblies := [*find_assemblies(scope, pattern, library, rule)]):
        raise _none_chosen(pattern, scope)
    if contigs:
        finder.add("contigs", contigs)
        raise_all(finder.errors)
        refuse_contigs_as_genomes(assemblies, finder.sources)
    with TemporaryDirectory(prefix="binstore-") as folder:
        if not hits:  # This may take hours, in which others can still use the database.
            threads = store.threads or os.process_cpu_count() or 1
            assemblies = [*aligned(assemblies, library, stored, Path(folder), threads)]
        with store.write(create=True) as session:
            truths = genome_sources(session, scope.dataset, assemblies, library, rule)
            done = load(session, scope.dataset, "genome", [*finder.sources, *truths])
            check_same_genomes(session, scope.dataset, done.plan)
            return _finish(session, done, genome_info)


def _finish(session: Session, done: Ingested, genome_info: Location | None) -> Ingested:
    done = settle_samples(session, done)
    raise_all(describe(session, done.dataset, genome_info, None))
    remember(session, done.dataset, [genome_info])
    refresh(session)
    return done


def _none_chosen(pattern: str, scope: Scope) -> InputError:
    names = {"sample": min(scope.samples, default=None), "assembly": scope.assembly}
    chosen = " and ".join(f"{what} {name!r}" for what, name in names.items() if name)
    return InputError(pattern, None, f"no file is of {chosen}", "Check both.")
