"""The rows of ``_store.binning``: adding them, and letting each take its predecessor's place."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import UTC, datetime

from binstore.errors import examples
from binstore.ingest.options import to_json
from binstore.ingest.plan.changes import Change
from binstore.log import note
from binstore.store import Record, Session
from binstore.store.removal import delete_binnings, delete_owned, forget_scores_by_truth

BeforeReplacing = Callable[[Session, Sequence[int]], None]


def add_binnings(session: Session, dataset: str, changes: Sequence[Change]) -> None:
    """Add the new samples and binnings. Those that they replace stay until the rows are in."""
    known = set(session.column("SELECT sample_id FROM _store.sample WHERE dataset = $d", d=dataset))
    places = {c.sample_id: c.place for c in changes if c.sample_id not in known}
    samples = [
        {"sample_id": n, "dataset": dataset} | p._asdict() for n, p in sorted(places.items())
    ]
    session.insert("_store.sample", samples)
    if known and samples:
        session.run(
            """UPDATE _store.sample SET metadata = described.metadata
            FROM (FROM _store.sample WHERE dataset = $d AND metadata != MAP {}) AS described
            WHERE (sample.dataset, sample.sample) = ($d, described.sample)
                AND sample.metadata = MAP {}""",
            d=dataset,
        )
    now = datetime.now(UTC).replace(tzinfo=None, microsecond=0)
    n_siblings = Counter(change.source for change in changes)
    session.insert(
        "_store.binning",
        [_record(c) | {"n_siblings": n_siblings[c.source], "ingested_at": now} for c in changes],
    )
    if leaving := [change.old.binning_id for change in changes if change.old]:
        session.run(
            "UPDATE _store.binning SET has_lengths = false WHERE binning_id IN (FROM unnest($ids))",
            ids=leaving,
        )


def _record(change: Change) -> Record:
    source, new = change.source, change.new
    assert new
    return {
        "binning_id": change.binning_id,
        "sample_id": change.sample_id,
        "role": change.role,
        "run": change.run,
        "failed": source.failed,
        "has_memberships": source.has_memberships,
        "is_joint": new.is_joint,
        "parent": source.parent,
        "label_rank": new.options.truth_rank,
        "format": new.layout.format.name or None,
        "source_sha256": new.identity.sha256,
        "fingerprint": new.identity.fingerprint,
        "options": to_json(new.options),
        "had_reference": new.identity.has_reference,
        **_description(change),
    }


def _description(change: Change) -> Record:
    """A run keeps its tool, version and parameters unless the source brings new ones."""
    source, old = change.source, change.old
    given = {"tool": source.tool, "version": source.version}
    parameters = dict(source.parameters or {})
    if old and old.role == "run" and not old.parent and not (source.is_computed and source.tool):
        given = {key: getattr(old, key) if text is None else text for key, text in given.items()}
        parameters = old.parameters | parameters
    return {key: text or None for key, text in given.items()} | {
        "parameters": {name: value for name, value in parameters.items() if value},
        "source_path": source.absolute_path,
    }


def describe_again(session: Session, changes: Sequence[Change]) -> None:
    """Take over a new version, parameter or path for content that is the same."""
    records = []
    for change in changes:
        if change.action == "keep" and change.source.has_memberships:
            given = _description(change)
            if any(getattr(change.old, name) != value for name, value in given.items()):
                records.append(given | {"binning_id": change.binning_id})
    session.update("_store.binning", ["binning_id"], records)


def hand_over(session: Session, heirs: Mapping[int, Sequence[int]]) -> None:
    """Give the cost and description of runs to those that the same file makes in other samples."""
    if pairs := [(old, new) for old, news in heirs.items() for new in news]:
        old, new = map(list, zip(*pairs, strict=True))
        if lost := session.script(__package__, "moves.sql", old=old, new=new).fetchall():
            runs = examples([run for (run,) in lost])
            note(f"{runs} moved to other samples without the reports. Give --quality anew.")


def replace_predecessors(
    session: Session,
    changes: Sequence[Change],
    with_new_details: Collection[int],
    before_replacing: BeforeReplacing | None,
) -> list[Change]:
    """Delete what is replaced. Where the bins are the same, the stored binning stays instead."""
    olds = {change.binning_id: change.old.binning_id for change in changes if change.old}
    same: set[int] = set()
    if olds:
        found = session.script(__package__, "succession.sql", new=[*olds], old=[*olds.values()])
        same = {binning_id for (binning_id,) in found.fetchall()}
        delete_owned(session, ["binning_id"], sorted(same))
    if leaving := [old for new, old in olds.items() if new not in same]:
        if before_replacing:
            before_replacing(session, leaving)
        delete_binnings(session, leaving)
    forget_scores_by_truth(
        session, [c.binning_id for c in changes if c.role == "truth" and not c.old]
    )

    def outcome(change: Change) -> Change:
        if change.binning_id not in same:
            return change
        stored = change._replace(binning_id=olds[change.binning_id])
        if change.role != "run" and change.binning_id in with_new_details:
            return stored._replace(reason="lengths or depths changed")
        return stored._replace(action="keep", reason="the same bins")

    return [*map(outcome, changes)]
