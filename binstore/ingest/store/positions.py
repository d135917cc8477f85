"""Storing where the contigs of a truth lie on its genomes, and labelling them by that."""

from collections.abc import Sequence
from typing import Any

lazy import numpy as np

from binstore.errors import BinstoreError, gathering
from binstore.formats.catalog import NO_BIN
from binstore.ingest.plan.changes import Change
from binstore.ingest.read.spool import Spool
from binstore.ingest.references.hits import no_length, past_the_end
from binstore.ingest.sources import Aligned
from binstore.log import note
from binstore.metrics.kinds import GENOME, Kind
from binstore.store import Session
lazy from binstore.metrics.contig_parts import labels

_SPANS = Aligned(
    """SELECT NULL AS line, contig_id, length, genome, sequence, start, stop,
        least(laid_to, length) AS contig_stop,
        greatest(contig_stop - (stop - start), 0) AS contig_start
    FROM span JOIN sample_contig USING (contig) WHERE binning_id = $binning""",
    """SELECT DISTINCT genome, sequence, NULL::BIGINT AS length
    FROM span WHERE binning_id = $binning""",
)


def stage_spans(session: Session, spool: Spool, changes: Sequence[Change], kind: Kind) -> set[int]:
    """Read the coordinates of the truths that have them (see spans.sql), and list those truths."""
    truths = {c.binning_id: c for c in changes if c.new and not c.new.options.truth_rank}
    if kind is not GENOME or changes[0].role != "truth" or not (spans := spool.spans()):
        return set()
    session.run(f"CREATE OR REPLACE TEMP VIEW written_span AS {spans}")
    usable: set[int] = set()
    found = session.script(__package__, "spans.sql", no_bin=NO_BIN).fetchall()
    for binning_id, are_whole, are_placed in found:
        if not (change := truths.get(binning_id)):
            continue
        path = change.source.origin
        if not are_whole:
            note(f"{path}: some rows lack a start or an end, so none is used")
        elif _stays_without_positions(change):
            note(f"{path}: it stays as it was stored, without coordinates; --reread would use them")
        else:
            usable.add(binning_id)
            if not are_placed:
                note(
                    f"{path}: no column `sequence` says what the coordinates are on, "
                    "so contigs that overlap each count in full"
                )
    return usable


def _stays_without_positions(change: Change) -> bool:
    """Format 1 ignored coordinates, and the same file must not change the scores unasked."""
    old, new = change.old, change.new
    if not (old and new) or new.identity.is_reread:
        return False
    return old.options is None and old.source_sha256 == new.identity.sha256


def store_positions(
    session: Session,
    changes: Sequence[Change],
    with_spans: set[int],
    kind: Kind,
    errors: list[BinstoreError],
) -> None:
    """Give the truths that have positions their alignments, all their genomes, and their labels."""
    for change in changes:
        if aligned := _SPANS if change.binning_id in with_spans else change.source.aligned:
            with gathering(errors):
                if kind is not GENOME:
                    raise change.source.error("this is a truth of genomes", "Use --kind genome.")
                _store(session, change, aligned)


def _store(session: Session, change: Change, aligned: Aligned) -> None:
    ids = {"binning": change.binning_id, "sample": change.sample_id}
    session.run(
        f"""CREATE OR REPLACE TEMP VIEW sample_contig AS
        SELECT contig_id, contig, length FROM _store.contig WHERE sample_id = {change.sample_id};

        CREATE OR REPLACE TEMP TABLE given_genome AS {aligned.genomes};

        CREATE OR REPLACE TEMP TABLE given_sequence AS
        SELECT *, dense_rank() OVER (ORDER BY genome)::INTEGER AS bin_id,
            row_number() OVER (ORDER BY genome, sequence)::INTEGER AS sequence_id
        FROM ({aligned.sequences});

        CREATE OR REPLACE TEMP TABLE given_alignment AS
        SELECT given.* EXCLUDE (genome, sequence), bin_id, sequence_id
        FROM ({aligned.alignments}) AS given LEFT JOIN given_sequence USING (genome, sequence)""",
        **ids,
    )
    _check_lengths(session, change)
    session.script(__package__, "positions.sql", **ids)
    _label(session, change, aligned)


def _label(session: Session, change: Change, aligned: Aligned) -> None:
    alignments: dict[str, Any] = session.script(
        __package__, "plain_labels.sql", binning=change.binning_id, min_part=aligned.min_part
    ).fetchnumpy()
    ids, alignments["contig"] = np.unique(alignments.pop("contig_id"), return_inverse=True)
    found = labels(alignments, aligned.min_part, aligned.min_aligned)
    members = {"contig_id": ids[found["contig"]], "bin_id": found["genome"]}
    session.insert_arrays(
        "_store.membership",
        members | {"is_first": found["is_first"]},
        binning_id=change.binning_id,
        copies=1,
    )
    labelled = "SELECT true FROM _store.membership WHERE binning_id = $binning LIMIT 1"
    if not session.value(labelled, binning=change.binning_id):
        note(f"{change.source.origin}: no contig is like enough to a reference to get a label")


def _check_lengths(session: Session, change: Change) -> None:
    path = change.source.origin
    for line, stop, contig, length in session.rows(
        """SELECT line, contig_stop, contig, faulty.length
        FROM (
            FROM given_alignment WHERE length IS NULL OR contig_stop > least(length, 10_000_000_000)
            ORDER BY line, contig_id LIMIT 1
        ) AS faulty JOIN sample_contig USING (contig_id)"""
    ):
        if length is None:
            known = "SELECT contig FROM sample_contig WHERE length > 0 ORDER BY ALL LIMIT 4"
            raise no_length(path, line, "contig", contig, session.column(known))
        raise past_the_end(path, line, stop, contig, length)
