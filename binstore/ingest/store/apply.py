"""Carrying out a plan: first the contigs, then the truths, then the runs."""

from collections import defaultdict
from collections.abc import Sequence

from binstore.errors import BinstoreError
from binstore.ingest.plan.changes import Change
from binstore.ingest.sources import ROLES
from binstore.ingest.store.binnings import (
    BeforeReplacing,
    add_binnings,
    hand_over,
    replace_predecessors,
)
from binstore.ingest.store.names import match_names
from binstore.ingest.store.rows import PENDING, store_rows
from binstore.log import progress
from binstore.metrics.kinds import KINDS
from binstore.store import Session
from binstore.store.removal import delete_binnings


def apply(
    session: Session,
    dataset: str,
    kind: str,
    changes: Sequence[Change],
    errors: list[BinstoreError],
    before_replacing: BeforeReplacing | None,
) -> list[Change]:
    """Return the changes as they turned out: a replacement with the same bins keeps its binning."""
    arriving = [change for change in changes if change.new]
    add_binnings(session, dataset, arriving)
    removed = [change for change in changes if change.action == "remove"]
    hand_over(session, {change.binning_id: change.heirs for change in removed})
    delete_binnings(session, [change.binning_id for change in removed])
    session.stage("pending", PENDING, [])
    outcomes = {}
    for role in ROLES:
        own = [change for change in arriving if change.role == role]
        by_spool = defaultdict(list)
        for change in own:
            assert change.new
            by_spool[change.new.spool].append(change)
        with_new_details = set()
        for spool, batch in by_spool.items():
            progress(f"storing {batch[0].what}")
            with_new_details.update(store_rows(session, spool, batch, KINDS[kind], errors))
        if role == "run":
            match_names(session, {c.sample_id for c in arriving if c.source.has_memberships})
        for outcome in replace_predecessors(session, own, with_new_details, before_replacing):
            outcomes[outcome.new] = outcome
            is_moved = outcome.action == "keep" and outcome.old and outcome.old.source_sha256
            errors += [outcome.refusal] if outcome.refusal and not is_moved else []
    return [outcomes.get(change.new, change) for change in changes]
