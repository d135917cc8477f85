"""Joining databases: the shards of one study, or the results of two labs."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from binstore.errors import InputError, raise_all
from binstore.ingest.check.samples import check_samples, note_samples_without_truth
from binstore.ingest.estimates import check_reports
from binstore.ingest.joint import split_stored_runs
from binstore.ingest.store.losses import count_comparisons, note_lost_comparisons
from binstore.ingest.store.names import match_names
from binstore.log import note, progress
from binstore.operations.merge.tables import copy_owned_tables
from binstore.ranking.refresh import refresh
from binstore.store import Session, Store
from binstore.store.removal import delete_owned, forget_scores
from binstore.taxonomy.checks import check_labels
from binstore.taxonomy.stored import require_lineages


def merge(store: Store, others: str | PathLike[str] | Iterable[str | PathLike[str]]) -> int:
    """Add all that other databases hold, with their scores. Return how many runs were new."""
    paths = [Path(others)] if isinstance(others, str | PathLike) else [*map(Path, others)]
    for path in paths:
        if not path.is_file():
            raise InputError(path, None, "this is no file", "Check the path. Restore a dump first.")
    paths = [path for path in paths if path.resolve() != store.path.resolve()]
    n_new = 0
    with store.write(create=True, allow=paths) as session:
        last_id = _last_binning_id(session)
        for number, path in enumerate(paths, 1):
            progress(f"merging {number} of {len(paths)}: {path}")
            with store.attached(session, path):
                n_new += _merge_other(session, path)
        for dataset in session.column("SELECT dataset FROM _store.dataset"):
            split_stored_runs(session, dataset)
        arrived = "SELECT binning_id FROM _store.binning WHERE binning_id > $last_id"
        note_samples_without_truth(session, session.column(arrived, last_id=last_id))
        refresh(session)
    return n_new


def _last_binning_id(session: Session) -> int:
    return int(session.value("SELECT coalesce(max(binning_id), 0) FROM _store.binning"))


def _merge_other(session: Session, path: Path) -> int:
    session.script(__package__, "match.sql")
    fix = "Remove or rename it in one of the databases."
    conflicts = session.script(__package__, "conflicts.sql").fetchall()
    raise_all([InputError(path, None, cause, fix) for (cause,) in conflicts])
    if differing := session.script(__package__, "differences.sql").fetchall():
        more = f" (and {len(differing) - 1:,} more)" if len(differing) > 1 else ""
        note(
            f"{path}: {differing[0][0]}{more} has another description or cost there; kept this one"
        )
    n_comparisons, last_id = count_comparisons(session), _last_binning_id(session)
    session.script(__package__, "adopt.sql")
    outdated = "SELECT new_id FROM outdated WHERE is_ours"
    forget_scores(session, session.column(f"{outdated} AND lacks = 'length'"))
    delete_owned(session, ["binning_id"], session.column(outdated), scores_only=True)
    copy_owned_tables(session, path)
    _check_together(session, last_id)
    note_lost_comparisons(session, n_comparisons)
    return int(session.value("SELECT count(*) FROM binning_map WHERE is_new AND role = 'run'"))


def _check_together(session: Session, last_id: int) -> None:
    """Treat the samples that both sides have as an ingest of both sides' files would."""
    arrived = session.rows(
        """SELECT new_id, sample_id FROM binning_map
        WHERE (is_new OR brings_memberships)
            AND sample_id IN (SELECT new_id FROM sample_map WHERE NOT is_new)"""
    )
    if arrived:
        match_names(session, {sample_id for _, sample_id in arrived})
        raise_all(check_samples(session, {binning_id: None for binning_id, _ in arrived}))
    in_both = session.column("SELECT new_id FROM binning_map WHERE role = 'run' AND NOT is_new")
    raise_all(check_reports(session, [*in_both, *(binning_id for binning_id, _ in arrived)]))
    for dataset in session.column("SELECT dataset FROM other._store.dataset WHERE kind = 'taxon'"):
        require_lineages(session, dataset)
        check_labels(session, "taxon", after=last_id)
