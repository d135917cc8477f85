"""Files into the database, checked and scored, all or nothing."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike, fspath
from pathlib import Path

import duckdb

from binstore.errors import BinstoreError, raise_all, require_known
from binstore.ingest.attachments import Scope
from binstore.ingest.costs import attach_costs
from binstore.ingest.descriptions import describe
from binstore.ingest.estimates import attach_estimates
from binstore.ingest.load import Ingested, load
from binstore.ingest.parts import Reading
from binstore.ingest.sources import Finder
from binstore.ranking.refresh import refresh
from binstore.store import Session, Store
from binstore.store.side_files import remember
from binstore.taxonomy.checks import check_labels
from binstore.taxonomy.lineage import RANKS, UNCLASSIFIED
from binstore.taxonomy.stored import require_lineages

Location = str | PathLike[str]
Locations = Location | Iterable[Location]


def ingest(
    store: Store,
    dataset: str,
    runs: Locations | Mapping[str, Location] = (),
    *,
    truth: Locations = (),
    contigs: Locations = (),
    sheet: Location | None = None,
    kind: str | None = None,
    taxonomy: Location | None = None,
    truth_rank: str | None = None,
    sample: str | Sequence[str] | None = None,
    format: str | None = None,
    unbinned: str | Sequence[str] = (),
    rename: tuple[str, str] | None = None,
    costs: Locations = (),
    quality: Locations = (),
    genome_info: Location | None = None,
    sample_info: Location | None = None,
) -> Ingested:
    """Load runs, truths and contigs into a dataset, and score what changed.

    A run is a path, ``LABEL=PATH`` or a pattern with ``{run}`` and ``{sample}``; ``runs`` may also
    map labels to paths. The other arguments are the options of ``binstore ingest``.
    """
    if not dataset.strip():
        raise BinstoreError("the dataset has no name", "Give it one with --dataset.")
    reading = Reading(format, (*_texts(unbinned),), rename and (*rename,), label_rank=truth_rank)
    samples = _texts(sample)
    with store.write(create=True) as session:
        _check_rename(session, reading)
        reading = _for_taxa(session, dataset, kind, reading, has_truth=bool(truth))
        known = session.column("SELECT sample FROM _store.sample WHERE dataset = $d", d=dataset)
        finder = Finder(samples, known, _stored_references(session, dataset))
        _find(finder, contigs, truth, sheet, runs)
        _require_samples(finder, known)
        describes = known and (taxonomy or costs or quality or genome_info or sample_info)
        if not (finder.sources or finder.errors or describes):
            raise BinstoreError("there is nothing to ingest", "Give runs, --sheet or --truth.")
        last_id = session.value("SELECT coalesce(max(binning_id), 0) FROM _store.binning")
        kind = kind or ("genome" if truth_rank else None)
        done = load(session, dataset, kind, finder.sources, reading, finder.errors)
        if taxonomy or truth_rank or reading.is_taxonomic:
            require_lineages(session, dataset, Path(taxonomy) if taxonomy else None)
            check_labels(session, done.kind, after=last_id)
        errors: list[BinstoreError] = []
        for attach, given in [(attach_costs, costs), (attach_estimates, quality)]:
            if given:
                attached = attach(session, Scope(dataset, samples), _texts(given), errors)
                remember(session, dataset, [file.path for file in attached])
        raise_all(errors + describe(session, dataset, genome_info, sample_info))
        remember(session, dataset, [sheet, genome_info, sample_info, taxonomy])
        refresh(session)
    return done


def _stored_references(session: Session, dataset: str) -> dict[Path, str]:
    """Return the files of the dataset's truths and contigs, each with its hash."""
    query = """SELECT source_path, source_sha256 FROM _store.named_binning
        WHERE dataset = $dataset AND role != 'run'"""
    return {Path(path): digest for path, digest in session.rows(query, dataset=dataset)}


def _require_samples(finder: Finder, known: Sequence[str]) -> None:
    """Refuse a chosen sample that neither the files nor the dataset have."""
    absent = finder.chosen - {*known, *(source.sample for source in finder.sources)}
    if absent and not finder.errors:
        require_known("sample", min(absent), sorted(finder.samples - absent))


def _find(
    finder: Finder,
    contigs: Locations,
    truth: Locations,
    sheet: Location | None,
    runs: Locations | Mapping[str, Location],
) -> None:
    for role, locations in [("contigs", contigs), ("truth", truth)]:
        for text in _texts(locations):
            finder.add(role, text)
    raise_all(finder.errors)  # Without these, nothing can be said about the runs.
    if sheet:
        finder.add_sheet(Path(sheet))
    labelled = runs.items() if isinstance(runs, Mapping) else [(None, r) for r in _texts(runs)]
    for label, location in labelled:
        finder.add("run", fspath(location), label)


def _check_rename(session: Session, reading: Reading) -> None:
    if reading.rename:
        pattern, text = reading.rename
        try:
            # The empty alternative always matches, so the replacement is tried too.
            session.value("SELECT regexp_replace('', $p || '|', $t)", p=pattern, t=text)
        except duckdb.Error as error:
            fix = r"Write it as RE2 takes it, without look-around, and with \1 for a group."
            raise BinstoreError(f"--rename is at fault: {error}", fix) from error


def _for_taxa(
    session: Session, dataset: str, kind: str | None, reading: Reading, *, has_truth: bool
) -> Reading:
    """Settle before any file is read whether its bins or its taxa count."""
    kind = kind or session.value("SELECT kind FROM _store.dataset WHERE dataset = $d", d=dataset)
    if reading.label_rank:
        require_known("rank", reading.label_rank, RANKS)
        if kind not in (None, "genome") or not has_truth:
            cause = "--truth-rank makes taxonomic labels the --truth of a genome dataset"
            raise BinstoreError(cause, "For a truth that is stored, use score --truth-rank.")
    if kind == "taxon":
        return replace(reading, is_taxonomic=True, unbinned=(*reading.unbinned, *UNCLASSIFIED))
    return reading


def _texts(given: object) -> list[str]:
    """Take one path or name, several, or None."""
    several = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return [fspath(x) if isinstance(x, PathLike) else str(x) for x in several if x is not None]
