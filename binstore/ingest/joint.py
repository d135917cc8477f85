"""Splitting a binning of several samples that was stored before those samples were."""

from dataclasses import replace

from binstore.errors import BinstoreError, examples
from binstore.ingest.check.samples import note_samples_without_truth, note_unused_contigs
from binstore.ingest.load import Ingested, load
from binstore.ingest.options import ReadOptions
from binstore.ingest.plan.changes import Change
from binstore.ingest.read.prefixes import SEPARATORS
from binstore.ingest.sources import Source, StoredBinning, stored_binnings
from binstore.ingest.store.binnings import hand_over
from binstore.ingest.store.losses import count_comparisons, note_lost_comparisons
from binstore.log import note
from binstore.store import Session
from binstore.store.removal import delete_binnings, delete_emptied
from binstore.store.session import literal

_PROVENANCE = ("format", "source_path", "source_sha256", "fingerprint", "options")


def settle_samples(session: Session, done: Ingested) -> Ingested:
    """Split what waited for the samples of an ingest, and tell of runs that still lack a truth."""
    plan = [*done.plan]
    if any(change.action == "add" and change.sample != done.dataset for change in plan):
        plan += split_stored_runs(session, done.dataset)
    if arrived := [change.binning_id for change in plan if change.new]:
        note_samples_without_truth(session, arrived)
        note_unused_contigs(session, done.dataset)
    return replace(done, plan=plan)


def split_stored_runs(session: Session, dataset: str) -> list[Change]:
    """Load such runs anew from their stored rows, as their files would be loaded now."""
    has_default = "SELECT true FROM _store.sample WHERE dataset = $name AND sample = $name"
    if not session.value(has_default, name=dataset):
        return []
    found = session.script(__package__, "joint.sql", dataset=dataset, separators=SEPARATORS)
    separators = dict(found.fetchall())
    n_comparisons = count_comparisons(session)
    changes = []
    for old in stored_binnings(session, dataset) if separators else ():
        if old.binning_id in separators:
            changes += _split(session, dataset, old, separators[old.binning_id])
    note_lost_comparisons(session, n_comparisons)
    return changes


def _split(session: Session, dataset: str, old: StoredBinning, separator: str) -> list[Change]:
    file = session.scratch / f"joint-{old.binning_id}.tsv"
    session.run(
        f"""COPY (
            SELECT contig, bin, length
            FROM _store.membership JOIN _store.bin USING (binning_id, bin_id)
            JOIN _store.contig USING (contig_id), unnest(range(copies))
            WHERE binning_id = {old.binning_id}
        ) TO {literal(file)} (DELIMITER '\t')"""
    )
    source = Source("run", None, [file], run=old.run, assembly=old.assembly)
    options = ReadOptions("table", "contig=contig,bin=bin,length=length", split=separator)
    try:
        parts = load(session, dataset, None, [source], options).plan
    except BinstoreError as error:
        cause = f"the stored run {old.run!r} cannot be split over its samples: {error.cause}"
        raise BinstoreError(cause, "Remove that run, and give it again afterwards.") from error
    keys = [part.binning_id for part in parts]
    provenance = {name: getattr(old, name) for name in _PROVENANCE}
    session.update("_store.binning", ["binning_id"], [provenance | {"binning_id": n} for n in keys])
    hand_over(session, {old.binning_id: keys})
    delete_binnings(session, [old.binning_id])
    delete_emptied(session)
    note(f"split run {old.run!r} over the samples {examples([part.sample for part in parts])}")
    return [part._replace(reason="split from a stored run") for part in parts]
