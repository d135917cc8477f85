"""`binstore ingest`: files into the database, checked and scored, all or nothing."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from os import PathLike, fspath
from pathlib import Path
from typing import Any, cast

import duckdb

from binstore.errors import BinstoreError, raise_all, require_known
from binstore.formats.columns import Columns, ColumnSpec
from binstore.ingest.attachments import Scope
from binstore.ingest.costs import attach_costs
from binstore.ingest.descriptions import describe
from binstore.ingest.discover.finder import Finder
from binstore.ingest.discover.frames import Labels, is_labels, write_table
from binstore.ingest.estimates import Reports, attach_estimates, set_aside_reports
from binstore.ingest.joint import settle_samples
from binstore.ingest.load import Ingested, load
from binstore.ingest.nf_core import by_whole_name
from binstore.ingest.options import RUN_FORMATS, ReadOptions
from binstore.ingest.sources import Place, stored_binnings
from binstore.metrics.kinds import KindName
from binstore.ranking.refresh import refresh
from binstore.store import Session, Store
from binstore.store.preloading import preload
from binstore.store.side_files import remember
from binstore.taxonomy.checks import check_labels
from binstore.taxonomy.lineage import RANKS
from binstore.taxonomy.stored import require_lineages

type Location = str | PathLike[str]
type Locations = Location | Iterable[Location] | None


class _RollBackError(Exception):
    """Ends the transaction of a dry run."""


def ingest(
    store: Store,
    dataset: str,
    runs: Locations | Mapping[str, Location | Labels] = (),
    *,
    truth: Locations | Labels = (),
    contigs: Locations | Labels = (),
    sheet: Location | None = None,
    kind: KindName | None = None,
    taxonomy: Location | None = None,
    truth_rank: str | None = None,
    sample: str | Sequence[str] | None = None,
    assembly: str | None = None,
    tool: str | None = None,
    tool_version: str | None = None,
    parameters: Mapping[str, object] | None = None,
    format: str | None = None,
    columns: ColumnSpec | None = None,
    unbinned: str | Sequence[str] = (),
    unknown: str | Sequence[str] = (),
    rename: tuple[str, str] | None = None,
    split: str | None = None,
    reread: bool = False,
    costs: Locations = (),
    quality: Locations = (),
    bin_names: str | None = None,
    genome_info: Location | None = None,
    sample_info: Location | None = None,
    dry_run: bool = False,
) -> Ingested:
    """Load runs, truths and contigs into a dataset, and score what changed.

    Unchanged input is skipped. Bad input raises ``BinstoreError`` and changes nothing. Wherever a
    path is expected, a pattern with ``{sample}`` and ``{assembly}`` will do.

    Args:
        dataset: The dataset to add to. It is created if need be.
        runs: Paths, ``LABEL=PATH`` or patterns with ``{run}``. Or a mapping from each label to
            a path, a frame, or a Series or dict from contig to bin.
        truth: The true binning, as files or in memory.
        contigs: The assembly, as files, or in memory as the length of each contig.
        sheet: A table of runs, with the columns run and path and any others.
        kind: What the bins stand for. The default is genome, unless the files tell.
        taxonomy: An NCBI dump, as a folder or an archive, for files that give taxon ids.
        truth_rank: Take the truth as taxonomic labels, whose taxa at this rank are the genomes.
        sample: The sample of the files. With patterns or files of several, the samples to load.
        assembly: The same for the assembly, where a sample has several.
        tool: The binner that made the runs.
        tool_version: Its version.
        parameters: Its settings, which are stored as text.
        format: The format of the runs, if their content leaves doubt.
        columns: What the columns of a table hold, as in ``{"contig": "ID", "bin": 3}``.
        unbinned: Labels that are no bin in the runs.
        unknown: Labels that are no genome in the truth.
        rename: A regular expression and its replacement, for the contig names in the runs.
        split: What follows the sample in the contig names of a multi-sample file, or "none".
        reread: Read unchanged files too, and without the options that they had before.
        costs: Snakemake benchmarks, logs of ``time -v`` or Nextflow traces, named as runs are.
        quality: Reports on the bins, such as those of CheckM2, named as runs are. They are
            enough to rank a run.
        bin_names: How the names of the bins in a report give their run and sample, as in
            ``"{sample}_{run}_bin.*"``.
        genome_info: A table that describes the genomes.
        sample_info: A table that describes the samples.
        dry_run: Read and check everything, but store nothing.

    Returns:
        The counts of runs and truths, and in ``plan`` what was done with each and why.
    """
    scope = Scope(dataset, _texts(sample), assembly)
    if not all(name.strip() for name in [dataset, *scope.samples, *_texts(assembly)]):
        cause = "the dataset, the sample or the assembly has no name"
        raise BinstoreError(cause, "Check --dataset, --sample and --assembly.")
    options = ReadOptions(
        format=format,
        columns=str(Columns.parse(columns)) if columns else None,
        unbinned=(*sorted({*_texts(unbinned)}),),
        unknown=(*_texts(unknown),),
        rename=(*_texts(rename),),
        split=split,
        truth_rank=truth_rank,
    )
    description = _description(tool, tool_version, parameters or {})
    preload("xopen")
    with suppress(_RollBackError), store.write(create=True) as session:
        present, last_id = session.rows(
            """SELECT (SELECT kind FROM _store.dataset WHERE dataset = $dataset),
                (SELECT coalesce(max(binning_id), 0) FROM _store.binning)""",
            dataset=dataset,
        )[0]
        stored = stored_binnings(session, dataset)
        finder = Finder(scope, stored, description)
        has_taxa = (kind or present) == "taxon"
        _find(session, finder, "contigs", contigs, "length")
        _find(session, finder, "truth", truth, "taxon" if has_taxa or truth_rank else "genome")
        raise_all(finder.errors)  # Without these, nothing can be said about the runs.
        if sheet:
            finder.add_sheet(Path(sheet))
        _find(session, finder, "run", runs, "taxon" if has_taxa else "bin")
        _check_options(session, options, kind or present, finder, has_reports=bool(quality))
        describes = quality or (stored and (taxonomy or costs or genome_info or sample_info))
        if not (finder.sources or finder.errors or describes):
            _require_samples(session, scope, finder.samples)
            raise BinstoreError("there is nothing to ingest", "Give runs, --sheet or --truth.")

        done = load(
            session,
            dataset,
            kind or ("genome" if truth_rank else None),
            finder.sources,
            options,
            reread=reread,
            errors=finder.errors,
            stored=stored,
            before_replacing=set_aside_reports,
        )
        done = settle_samples(session, done)
        if taxonomy or has_taxa or any(c.new and c.new.options.truth_rank for c in done.plan):
            require_lineages(session, dataset, Path(taxonomy) if taxonomy else None)
            check_labels(session, done.kind, after=last_id)
        errors: list[BinstoreError] = []
        reports = Reports(_texts(quality), bin_names, description)
        done = attach_estimates(session, scope, reports, done, errors)
        attached = [*done.attached]
        attached += attach_costs(session, scope, _texts(costs), errors) if costs else []
        raise_all(errors + describe(session, dataset, genome_info, sample_info))
        _require_samples(session, scope, finder.samples)
        done = replace(done, attached=attached)
        if dry_run:
            raise _RollBackError
        side_files = [sheet, genome_info, sample_info, taxonomy, *{each.path for each in attached}]
        remember(session, dataset, side_files)
        refresh(session)
    return done


def _find(session: Session, finder: Finder, role: str, given: object, title: str) -> None:
    """Add paths and labels in memory. The title says what such labels are."""
    labelled: Iterable[tuple[str | None, Any]]
    if role == "run" and isinstance(given, Mapping):
        labelled = [(str(label), each) for label, each in given.items()]
    elif is_labels(given) or isinstance(given, str) or not isinstance(given, Iterable):
        labelled = [] if given is None else [(None, given)]
    else:
        labelled = [(None, each) for each in given]
    for label, each in labelled:
        if isinstance(each, str | PathLike):
            finder.add(role, fspath(each), label)
        elif role == "run" and not label:
            fix = 'Give it one, as in ingest("gut", {"mine": labels}).'
            raise BinstoreError("a run in memory has no label", fix)
        else:
            file = session.scratch / f"labels-{len(finder.sources)}.tsv"
            write_table(cast(Labels, each), title, file)
            finder.add_table(role, file, label or role)


def _description(
    tool: str | None, version: str | None, parameters: Mapping[str, object]
) -> dict[str, str]:
    if reserved := parameters.keys() & {"", "run", "sample", "assembly", "tool", "version"}:
        raise BinstoreError(f"a parameter cannot be called {min(reserved)!r}", "Rename it.")
    given = {"tool": tool, "version": version, **parameters}
    return {name: str(value) for name, value in given.items() if value is not None}


def _check_options(
    session: Session, options: ReadOptions, kind: str | None, finder: Finder, *, has_reports: bool
) -> None:
    roles = {source.role for source in finder.sources}
    if finder.description and "run" not in roles and not (has_reports or finder.errors):
        cause = "--tool, --tool-version and --parameter describe the runs of the same command"
        raise BinstoreError(cause, "Give the runs too. Unchanged files are not read again.")
    if options.format:
        require_known("format", options.format, RUN_FORMATS)
    if options.truth_rank:
        require_known("rank", options.truth_rank, RANKS)
        if kind not in (None, "genome") or "truth" not in roles:
            cause = "--truth-rank makes taxonomic labels the --truth of a genome dataset"
            raise BinstoreError(cause, "For a truth that is stored, use score --truth-rank.")
    if options.rename:
        pattern, text = options.rename
        try:
            # The empty alternative always matches, so the replacement is tried too.
            session.value("SELECT regexp_replace('', $p || '|', $t)", p=pattern, t=text)
        except duckdb.Error as error:
            fix = r"Write it as RE2 takes it, without look-around, and with \1 for a group."
            raise BinstoreError(f"--rename is at fault: {error}", fix) from error


def _require_samples(session: Session, scope: Scope, matched: set[str]) -> None:
    """Refuse a chosen sample that neither the files nor the dataset have."""
    if scope.samples:
        query = "SELECT sample, assembly FROM _store.sample WHERE dataset = $dataset"
        places = [*map(Place._make, session.rows(query, dataset=scope.dataset))]
        known = {place.sample for place in places}
        if absent := {*scope.samples} - known - {name.sample for name in by_whole_name(places)}:
            require_known("sample", min(absent), sorted((known | matched) - absent))


def _texts(given: object) -> list[str]:
    """Take one path or name, several, or None."""
    several = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return [fspath(x) if isinstance(x, PathLike) else str(x) for x in several if x is not None]
