"""Telling the user what a replaced or removed binning took with it, and what was kept."""

import shlex
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from binstore.errors import counted, examples
from binstore.ingest.options import from_json
from binstore.ingest.plan.changes import Change
from binstore.ingest.read.identity import Identity
from binstore.ingest.sources import Source, StoredBinning
from binstore.log import note
from binstore.store import Session


def count_comparisons(session: Session) -> int:
    query = """SELECT count(*) FROM _store.comparison
        SEMI JOIN (FROM _store.binning WHERE role = 'run') ON binning_id = binning_b"""
    return int(session.value(query))


def note_lost_comparisons(session: Session, n_before: int) -> None:
    if n_before and (n_lost := n_before - count_comparisons(session)) > 0:
        lost = counted(n_lost, "comparison")
        note(f"dropped {lost} of runs or lengths that changed; `binstore compare` renews them")


def note_losses(session: Session, changes: Sequence[Change]) -> None:
    """Name the removed binnings, and the costs and options that replaced ones no longer have."""
    dropped = defaultdict(list)
    for change in changes:
        if change.action == "remove" and not change.heirs:
            note(f"{change.source.origin} no longer has {change.what}: removed")
        elif change.action == "replace" and change.old and change.new:
            typed = from_json(change.old.options).left_out_of(change.new.options).as_typed()
            if typed:
                dropped[typed].append(change.run)
    for typed, runs in dropped.items():
        note(f"{examples(runs)} had {typed}, which this command lacks: now read without")
    timed = {c.binning_id: c.run for c in changes if c.action == "replace" and _had_cost(c)}
    query = """SELECT binning_id FROM _store.binning
        WHERE binning_id IN (FROM unnest($ids)) AND wall_seconds IS NULL ORDER BY ALL"""
    if timed and (lost := session.column(query, ids=[*timed])):
        runs = [timed[binning_id] for binning_id in lost]
        note(f"the bins of {examples(runs)} changed, so the earlier cost was dropped")


def _had_cost(change: Change) -> bool:
    return bool(
        change.old and change.old.wall_seconds is not None and not change.source.is_computed
    )


def note_kept_options(identities: Mapping[Source, Identity]) -> None:
    kept = defaultdict(list)
    for source, identity in identities.items():
        kept[identity.kept_options].append(source.run)
    for options, runs in kept.items():
        if typed := options.as_typed():
            note(f"kept the earlier {typed} for {examples(runs)}; --reread would drop it")


def note_left_behind(
    dataset: str, changes: Sequence[Change], stored: Sequence[StoredBinning]
) -> None:
    """Tell of a run that is new in some samples, but keeps the bins of a deleted file in others."""
    replaced = {c.run for c in changes if c.action == "replace" and c.role == "run"}
    given = {change.old.binning_id for change in changes if change.old}
    left = defaultdict(list)
    for old in stored:
        if old.role == "run" and old.run in replaced and old.binning_id not in given:
            path = Path(old.source_path or "")
            if path.is_absolute() and not path.exists():
                left[old.run].append(old.place)
    for run, places in left.items():
        samples = [place.sample for place in places]
        names = {"dataset": dataset, "run": run, **places[0]._asdict()}
        command = shlex.join(f"--{option}={name}" for option, name in names.items() if name)
        note(
            f"run {run!r} keeps its earlier bins in {examples(samples)}, whose file is gone. "
            f"If they are out of date: binstore remove {command}"
        )


def detach_refined(
    session: Session, changes: Sequence[Change], stored: Sequence[StoredBinning]
) -> None:
    """A run that was refined from bins that are gone stays, but has no parent any more."""
    gone = {
        (c.sample_id, c.run) for c in changes if c.action != "keep" and c.old and c.role == "run"
    }
    orphans = [old for old in stored if old.parent and (old.sample_id, old.parent) in gone]
    records = [{"binning_id": old.binning_id, "parent": None} for old in orphans]
    session.update("_store.binning", ["binning_id"], records)
    for run, parent in sorted({(old.run, old.parent) for old in orphans}):
        note(f"run {run!r} was refined from an earlier {parent!r}; refine again, or remove it")
