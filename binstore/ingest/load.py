"""The one way to store binnings: read the sources, plan, store, and check the result."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from binstore.errors import BinstoreError, InputError, raise_all
from binstore.ingest.attachments import Attachment
from binstore.ingest.check.samples import check_samples
from binstore.ingest.options import ReadOptions
from binstore.ingest.plan.changes import Change, plan
from binstore.ingest.plan.kind import settle_kind
from binstore.ingest.read.identity import identify
from binstore.ingest.read.pending import read_sources
from binstore.ingest.sources import Source, StoredBinning, stored_binnings
from binstore.ingest.store import losses
from binstore.ingest.store.apply import apply
from binstore.ingest.store.binnings import BeforeReplacing, describe_again
from binstore.log import progress
from binstore.store import Session
from binstore.store.preloading import preload
from binstore.store.removal import delete_emptied

_FOR_SCORING = (
    *("numpy", "numpy.ma", "binstore.scoring.genome", "binstore.scoring.taxon"),
    *("binstore.ranking.board", "numpy.random"),
)


@dataclass(frozen=True)
class Ingested:
    """What an ingest did, or would do. A run is counted once per sample and assembly."""

    dataset: str
    kind: str
    added: int
    replaced: int
    unchanged: int
    truths: int
    """Truths that were added or replaced."""
    plan: Sequence[Change] = field(default=(), repr=False, compare=False)
    """For each binning its action, role, run, sample and assembly, and the reason."""
    attached: Sequence[Attachment] = field(default=(), repr=False, compare=False)
    """The files of costs and estimates, each with its run."""


def load(
    session: Session,
    dataset: str,
    kind: str | None,
    sources: Sequence[Source],
    options: ReadOptions = ReadOptions(),  # noqa: B008 (it is immutable)
    *,
    reread: bool = False,
    errors: Sequence[BinstoreError] = (),
    stored: Sequence[StoredBinning] | None = None,
    before_replacing: BeforeReplacing | None = None,
) -> Ingested:
    """Store the sources that changed, or raise the given errors with those of all bad files.

    A source whose bins are stored already keeps its binning, with all that hangs on it. The caller
    refreshes the scores.
    """
    errors = list(errors)
    stored = stored_binnings(session, dataset) if stored is None else stored
    present, first_binning_id, first_sample_id = session.rows(
        """SELECT (SELECT kind FROM _store.dataset WHERE dataset = $dataset),
            (SELECT coalesce(max(binning_id), 0) + 1 FROM _store.binning),
            (SELECT coalesce(max(sample_id), 0) + 1 FROM _store.sample)""",
        dataset=dataset,
    )[0]
    progress("looking for changes")
    identities = identify(sources, options, stored, reread)
    is_taxonomic = (kind or present) == "taxon"
    pending = read_sources(session, identities, stored, first_binning_id, is_taxonomic, errors)

    kind = settle_kind(dataset, kind, present, stored, pending)
    changes = plan(dataset, identities, pending, stored, first_sample_id, errors)

    describe_again(session, changes)
    if any(change.new for change in changes):
        preload(*_FOR_SCORING)
        if kind != present:
            session.run(
                """DELETE FROM _store.dataset WHERE dataset = $dataset;
                INSERT INTO _store.dataset BY NAME SELECT $dataset AS dataset, $kind AS kind""",
                dataset=dataset,
                kind=kind,
            )
        n_comparisons = losses.count_comparisons(session) if stored else 0
        changes = apply(session, dataset, kind, changes, errors, before_replacing)
        _check(session, sources, changes, errors)
        raise_all(errors)
        losses.note_losses(session, changes)
        losses.note_left_behind(dataset, changes, stored)
        losses.detach_refined(session, changes, stored)
        losses.note_lost_comparisons(session, n_comparisons)
        if any(change.action == "remove" for change in changes):
            delete_emptied(session)
    raise_all(errors)
    losses.note_kept_options(identities)
    return _summary(dataset, kind, changes)


def _check(
    session: Session,
    sources: Sequence[Source],
    changes: Sequence[Change],
    errors: list[BinstoreError],
) -> None:
    faulty = {error.path for error in errors if isinstance(error, InputError)}
    # Against a broken truth, every name in every run would be reported as unknown.
    if not any(s.role != "run" and faulty & {s.origin, *s.files} for s in sources if faulty):
        read = {c.binning_id: c.new for c in changes if c.new and c.source.has_memberships}
        found = check_samples(session, read)
        errors += [error for error in found if error.path not in faulty]


def _summary(dataset: str, kind: str, changes: Sequence[Change]) -> Ingested:
    runs: list[str] = [change.action for change in changes if change.role == "run"]
    n_truths = sum(c.role == "truth" and c.action in ("add", "replace") for c in changes)
    added, replaced, unchanged = map(runs.count, ("add", "replace", "keep"))
    return Ingested(dataset, kind, added, replaced, unchanged, n_truths, changes)
