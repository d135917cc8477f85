"""What an ingest does with each binning, and why. Nothing goes unless the command names it."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Literal, NamedTuple

from binstore.errors import BinstoreError, examples
from binstore.ingest.plan.samples import place_binnings
from binstore.ingest.read.identity import Identity
from binstore.ingest.read.pending import PendingBinning
from binstore.ingest.sources import Place, Source, StoredBinning, spoken_of

Action = Literal["add", "replace", "keep", "remove"]
Errors = list[BinstoreError]
Key = tuple[str, str, str, str | None]


class Change(NamedTuple):
    """One line of a plan."""

    action: Action
    reason: str
    role: str
    run: str
    sample: str
    assembly: str | None
    binning_id: int
    sample_id: int
    source: Source
    new: PendingBinning | None = None
    old: StoredBinning | None = None
    refusal: BinstoreError | None = None
    """The command does not name what this replaces, so it may only bring the same bins."""
    heirs: Sequence[int] = ()
    """For a run that is removed: what the same file now makes of it in other samples."""

    @property
    def place(self) -> Place:
        return Place(self.sample, self.assembly)

    @property
    def what(self) -> str:
        return f"{spoken_of(self.role, self.run)} of {self.place}"


def plan(
    dataset: str,
    identities: Mapping[Source, Identity],
    pending: Sequence[PendingBinning],
    stored: Sequence[StoredBinning],
    first_sample_id: int,
    errors: Errors,
) -> list[Change]:
    """Decide on every source. What is refused is added to the errors, and left out of the plan."""
    changes = [
        _of_stored("keep", "unchanged", old, source)
        for source, identity in identities.items()
        for old in identity.stored
    ]
    places = place_binnings(pending, dataset, stored, errors)
    sample_ids = {old.place: old.sample_id for old in stored} if pending else {}
    new_places = sorted({*places.values()} - sample_ids.keys(), key=str)
    sample_ids |= zip(new_places, count(first_sample_id), strict=False)
    by_key = {_key(old): old for old in stored}
    for new, place in places.items():
        source, run = new.source, _run_name(new, place, by_key)
        old = by_key.get((source.role, run, *place))
        if old and not source.has_memberships:
            changes.append(_of_stored("keep", "stored already", old, source))
            continue
        action: Action = "replace" if old else "add"
        reason = _why_replaced(old, new) if old else "new"
        ids = new.binning_id, sample_ids[place]
        change = Change(action, reason, source.role, run, *place, *ids, source, new, old)
        changes.append(change._replace(refusal=_unintended_replacement(change)))
    changes = [*_without_clashes(changes, errors)]
    errors += _truth_apart(changes, stored)
    leaving = {c.binning_id: c for c in _no_longer_held(changes, stored)}
    leaving |= {c.binning_id: c for c in _moved(dataset, changes, stored, leaving)}
    return [*changes, *leaving.values()]


def _key(binning: Change | StoredBinning) -> Key:
    return binning.role, binning.run, binning.sample, binning.assembly


def _of_stored(action: Action, reason: str, old: StoredBinning, source: Source) -> Change:
    return Change(action, reason, *_key(old), old.binning_id, old.sample_id, source, None, old)


def _run_name(new: PendingBinning, place: Place, stored: Mapping[Key, StoredBinning]) -> str:
    """A file's own column of runs names them. A label goes in front, as in v2-metabat."""
    source, in_file = new.source, new.layout.run
    if source.role == "contigs":  # So a depth table adds to a FASTA file's contigs.
        return new.layout.format.name
    if source.role == "truth" or not in_file:
        return source.run or source.role
    if not source.is_labelled:
        return in_file
    under_label = stored.get(("run", source.run, *place))
    is_stored_so = (
        under_label and under_label.n_siblings == 1 and _is_same_content(under_label, new)
    )
    if is_stored_so or source.run.casefold() == in_file.casefold():
        return source.run
    return f"{source.run}-{in_file}"


def _is_same_content(old: StoredBinning, new: PendingBinning) -> bool:
    return old.source_sha256 is not None and old.source_sha256 == new.identity.sha256


def _why_replaced(old: StoredBinning, new: PendingBinning) -> str:
    if not old.has_memberships:
        return "it had no memberships"
    return "read in another way" if _is_same_content(old, new) else "the content changed"


def _without_clashes(changes: Sequence[Change], errors: Errors) -> Iterator[Change]:
    first: dict[Key, Change] = {}
    for change in changes:
        other, source = first.setdefault(_key(change), change), change.source
        if change.new and other is not change:
            cause = f"this and {other.source.origin} are both {change.what}"
            fix = (
                "Tell them apart with LABEL=PATH, or with {run} and {sample} in the pattern."
                if change.role == "run"
                else "Tell them apart with {sample} or {assembly} in the pattern."
            )
            errors.append(source.error(cause, fix))
        elif change.new and re.search(r"[\x00-\x1f]", "".join(filter(None, _key(change)))):
            errors.append(source.error(f"{change.what} has a tab or line break", "Rename it."))
        elif other is change:
            yield change


def _unintended_replacement(change: Change) -> BinstoreError | None:
    """Refuse other content from another place, unless the user names what it is to replace."""
    source, new, old = change.source, change.new, change.old
    if not (new and old) or old.failed or not old.has_memberships or _is_same_content(old, new):
        return None
    # A restored dump knows only the names of its files, and a computed run has no file.
    origin = Path(old.source_path or "")
    if (source.path is None and old.source_path is None) or (
        origin.is_absolute() and origin.resolve() == source.origin.resolve()
    ):
        return None
    if source.role != "run":
        if source.sample or new.layout.sample:
            return None
        fix = "Name its sample with --sample: a new one to add it, or that one to replace it."
    elif source.naming == "file":
        fix = f"Label it, as in LABEL={source.path}. To replace that run, give its label."
    elif source.naming == "pattern" and (origin.exists() or not origin.is_absolute()):
        fix = "Label them, as in 'new-{run}=PATTERN'. To replace, write '{run}=PATTERN'."
    else:
        return None
    came = f"read from {origin}" if old.source_path else "not read from a file"
    return source.error(f"it would replace {change.what}, which was {came}", fix)


def _truth_apart(changes: Sequence[Change], stored: Sequence[StoredBinning]) -> Errors:
    """Refuse a truth whose new header would leave the runs given with it under their old truth."""
    truths = [change for change in changes if change.role == "truth" and change.new]
    runs = [change for change in changes if change.role == "run"]
    kept = [run.sample for run in runs if not run.source.sample]
    if len(truths) != 1 or truths[0].source.sample or not kept or any(run.new for run in runs):
        return []
    (truth,) = truths
    if any(old.sample == truth.sample for old in stored):
        return []
    cause = f"this truth is of a new sample {truth.sample!r}, but the runs are of {examples(kept)}"
    fix = "To replace a sample's truth add --sample; else leave out the runs."
    return [truth.source.error(cause, fix)]


def _no_longer_held(changes: Sequence[Change], stored: Sequence[StoredBinning]) -> Iterator[Change]:
    """Find the samples and runs that a file had when it was last given under the same names."""
    arriving = {
        change.source: change.new for change in changes if change.new and change.source.path
    }
    if not arriving:
        return
    # Format 1 did not record the names, but what it read from one file shares a fingerprint.
    earlier = {
        change.source: change.old.fingerprint
        for change in changes
        if change.old and change.old.options is None and not change.source.sample
    }
    staying = {_key(change) for change in changes}
    by_file: dict[tuple[str | None, ...], list[StoredBinning]] = defaultdict(list)
    for old in stored:
        if _key(old) not in staying and old.fingerprint:
            by_file[old.source_path, old.fingerprint].append(old)
    for source, new in arriving.items():
        fingerprint = earlier.get(source, new.identity.fingerprint)
        for old in by_file.get((source.absolute_path, fingerprint), []):
            if old.n_siblings > 1 or _is_same_content(old, new):
                yield _of_stored("remove", "the file no longer holds it", old, source)


def _moved(
    dataset: str,
    changes: Sequence[Change],
    stored: Sequence[StoredBinning],
    leaving: Collection[int],
) -> Iterator[Change]:
    """Find the runs whose unchanged file now goes to other samples, or to a named assembly."""
    added = defaultdict(list)
    for change in changes:
        if change.new and change.action == "add" and change.role == "run":
            file = change.new.identity.sha256, change.source.absolute_path
            added[*file, change.run].append(change)
    staying = {_key(change) for change in changes}
    with_reference = {change.place for change in changes if change.role != "run"}
    with_reference |= {old.place for old in stored if old.role != "run"}
    for old in stored if added else ():
        news = added.get((old.source_sha256, old.source_path, old.run), [])
        if not (news and old.source_sha256) or _key(old) in staying:
            continue
        in_sample = [new for new in news if new.sample == old.sample]
        heirs = in_sample or [new for new in news if dataset in (old.sample, new.sample)]
        was_waiting = (
            old.place not in with_reference
            and (old.assembly is None if in_sample else old.sample == dataset)
            and any(new.place in with_reference for new in heirs)
        )
        if heirs and (was_waiting or old.binning_id in leaving):
            change = _of_stored("remove", f"moved to {heirs[0].place}", old, heirs[0].source)
            yield change._replace(heirs=[new.binning_id for new in heirs])
