"""Loading sources into a dataset: read them all, then link contigs, truths and runs in turn."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import count
from typing import NamedTuple

from binstore.errors import BinstoreError, InputError, raise_all, require_known
from binstore.ingest import checks
from binstore.ingest.link import link
from binstore.ingest.naming import name_samples, spoken_of, usurpers
from binstore.ingest.parts import Part, Reading, read_parts
from binstore.ingest.sources import Source
from binstore.ingest.spool import Spool
from binstore.ingest.unchanged import Identity, identify, stored_as
from binstore.log import note, progress
from binstore.metrics.catalog import KINDS
from binstore.store import Record, Session
from binstore.store.removal import delete_binnings, delete_emptied, forget_scores_by_truth
from binstore.store.session import as_records

ROLES = ("contigs", "truth", "run")


class Ingested(NamedTuple):
    """What an ingest did. A run is counted once per sample."""

    dataset: str
    kind: str
    added: int
    replaced: int
    unchanged: int
    truths: int
    """Truths that were added or replaced."""


def load(
    session: Session,
    dataset: str,
    kind: str | None,
    sources: Sequence[Source],
    reading: Reading = Reading(),  # noqa: B008 (it is frozen)
    errors: Sequence[BinstoreError] = (),
) -> Ingested:
    """Store the sources that changed, or raise the given errors with those of all bad files."""
    errors = list(errors)
    progress("looking for changes")
    stored = session.records(
        """SELECT sample, role, run, source_path, source_sha256
        FROM _store.named_binning WHERE dataset = $dataset""",
        dataset=dataset,
    )
    roles = {binning["role"] for binning in stored} | {source.role for source in sources}
    identities = identify(sources, reading, has_reference=roles != {"run"})
    unchanged = stored_as(session, dataset, identities)
    spools = {
        role: Spool(session, role, reading.rename if role == "run" else None) for role in ROLES
    }
    ids = count(session.value("SELECT coalesce(max(binning_id), 0) + 1 FROM _store.binning"))
    parts: list[Part] = []
    has_references = True
    for number, source in enumerate(sources, 1):
        if source not in unchanged:
            progress(f"reading {number} of {len(sources)}: {source.path}")
            try:
                parts += read_parts(source, reading, spools[source.role], ids)
            except InputError as error:
                errors.append(error)
                has_references &= source.role == "run"

    is_open = all(binning["role"] == "contigs" for binning in stored)
    kind = _settle_kind(session, dataset, kind, parts, is_open)
    errors += name_samples(parts, dataset, stored, unchanged)
    errors += usurpers(parts, stored, identities)
    parts = [*{part.key: part for part in parts if part.sample}.values()]
    _number_samples(session, dataset, parts)
    replaced = _register(session, dataset, parts, identities)
    _describe_again(session, unchanged)
    for role, spool in spools.items():
        if batch := [part for part in parts if part.source.role == role]:
            progress(f"loading the {role.replace('run', 'runs')}")
            found = link(session, spool, batch, kind, reading, check_names=has_references)
            # Against a broken truth, every name in every run would be reported as unknown.
            has_references &= role == "run" or not found
            errors += found
    if parts and has_references:
        errors += checks.whole_samples(
            session, {part.sample_id for part in parts}, spools.values(), errors
        )
    raise_all(errors)
    session.script(__package__, "clear.sql")
    delete_emptied(session)

    n_parts = Counter(part.source.role for part in parts)
    n_unchanged = sum(len(ids) for source, ids in unchanged.items() if source.role == "run")
    return Ingested(
        dataset, kind, n_parts["run"] - replaced, replaced, n_unchanged, n_parts["truth"]
    )


def _settle_kind(
    session: Session, dataset: str, asked: str | None, parts: Sequence[Part], is_open: bool
) -> str:
    """Return the dataset's kind. That of one with no more than contigs is still open."""
    stored = session.value("SELECT kind FROM _store.dataset WHERE dataset = $name", name=dataset)
    if is_open and (asked or stored == "genome") and parts:
        session.run("DELETE FROM _store.dataset WHERE dataset = $name", name=dataset)
        stored = None
    if asked and stored and asked != stored:
        cause = f"{dataset!r} is a {stored} dataset, not a {asked} one"
        raise BinstoreError(cause, "Choose another name with --dataset, or remove it first.")
    implied = [part for part in parts if part.layout.format.kind]
    kind = str(stored or asked or (implied[0].layout.format.kind if implied else "genome"))
    require_known("kind", kind, KINDS)
    for part in implied:
        known = part.layout.format
        if known.kind != kind:
            raise part.error(
                f"{known.name} files hold {known.kind}s, but {dataset!r} is a {kind} dataset",
                f"Load it into a dataset of its own, with --kind {known.kind}.",
            )
    if not stored:
        session.insert("_store.dataset", [{"dataset": dataset, "kind": kind}])
    return kind


def _number_samples(session: Session, dataset: str, parts: Sequence[Part]) -> None:
    known = "SELECT sample, sample_id FROM _store.sample WHERE dataset = $dataset"
    ids = dict(session.rows(known, dataset=dataset))
    new = sorted({part.sample for part in parts} - ids.keys())
    first_id = session.value("SELECT coalesce(max(sample_id), 0) + 1 FROM _store.sample")
    ids |= dict(zip(new, count(first_id), strict=False))
    session.insert(
        "_store.sample",
        [{"sample_id": ids[name], "dataset": dataset, "sample": name} for name in new],
    )
    for part in parts:
        part.sample_id = ids[part.sample]


def _register(
    session: Session, dataset: str, parts: Sequence[Part], identities: dict[Source, Identity]
) -> int:
    """Add a binning for each part in place of its predecessor. Return how many runs had one."""
    if not parts:
        return 0
    now = datetime.now(UTC).replace(tzinfo=None, microsecond=0)
    n_siblings = Counter(part.source for part in parts)
    session.run("CREATE OR REPLACE TEMP TABLE arriving AS FROM _store.binning LIMIT 0")
    session.insert(
        "arriving",
        [
            {
                "binning_id": part.binning_id,
                "sample_id": part.sample_id,
                "role": part.source.role,
                "run": part.run,
                "label_rank": part.label_rank,
                "failed": part.source.failed,
                "format": None if part.source.failed else part.layout.format.name,
                "source_sha256": identities[part.source].sha256,
                "fingerprint": identities[part.source].fingerprint,
                "has_lengths": False,
                "has_memberships": True,
                "n_siblings": n_siblings[part.source],
                "ingested_at": now,
                **_description(part.source),
            }
            for part in parts
        ],
    )
    whole_files = [part.binning_id for part in parts if not part.source.sample]
    found = session.script(__package__, "register.sql", dataset=dataset, whole_files=whole_files)
    leaving = [*as_records(found)]
    for old in leaving:
        if old["is_dropped"]:
            what = spoken_of(old["role"], old["run"])
            note(f"{old['source_path']} no longer has {what} of sample {old['sample']!r}: removed")
    delete_binnings(session, [old["binning_id"] for old in leaving])
    session.run("INSERT INTO _store.binning FROM described")
    forget_scores_by_truth(
        session, [part.binning_id for part in parts if part.source.role == "truth"]
    )
    return sum(old["role"] == "run" and not old["is_dropped"] for old in leaving)


def _description(source: Source) -> Record:
    return {
        "source_path": str(source.path.absolute()),
        "tool": source.tool,
        "version": source.version,
        "parameters": source.parameters,
    }


def _describe_again(session: Session, unchanged: dict[Source, list[Record]]) -> None:
    """Take over a new version, parameter or path for content that is the same."""
    by_columns: dict[object, list[Record]] = defaultdict(list)
    for source, binnings in unchanged.items():
        given = {name: value for name, value in _description(source).items() if value is not None}
        given |= {name: None for name, value in given.items() if value == ""}
        by_columns[*given] += [given | {"binning_id": own["binning_id"]} for own in binnings]
    for records in by_columns.values():
        session.update("_store.binning", ["binning_id"], records)
