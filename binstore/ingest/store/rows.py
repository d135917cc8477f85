"""Turning the rows of a spool into contigs, bins and memberships."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

lazy import numpy as np

from binstore.errors import BinstoreError
from binstore.formats.catalog import NO_BIN
from binstore.formats.orientation import first_word, orient
from binstore.ingest.check import rows as checks
from binstore.ingest.check.labels import doubtful_labels
from binstore.ingest.plan.changes import Change
from binstore.ingest.read.pending import PendingBinning
from binstore.ingest.read.prefixes import SEPARATORS
from binstore.ingest.read.spool import Spool
from binstore.ingest.store.positions import stage_spans, store_positions
from binstore.ingest.store.staging import stage_rows
from binstore.log import note
from binstore.metrics.kinds import Kind
from binstore.store import Record, Session
from binstore.store.removal import forget_scores
from binstore.taxonomy.lineage import UNCLASSIFIED

Errors = list[BinstoreError]
PENDING = "binning_id INTEGER, sample_id INTEGER, prefix VARCHAR, unbinned VARCHAR[]"
"""The columns of the temporary table ``pending``, which has a row for each binning of a spool."""


def store_rows(
    session: Session, spool: Spool, changes: Sequence[Change], kind: Kind, errors: Errors
) -> list[int]:
    """Store the rows, and add their faults to the errors.

    Return the binnings that changed the length, depth or GC content of a contig.
    """
    binnings = {change.binning_id: change.new for change in changes if change.new}
    if not any(new.layout.fields or new.source.query for new in binnings.values()):
        return []
    _prepare(session, spool, changes, kind, errors)
    known = stage_rows(session, spool, by_bin=spool.is_plain and not kind.counts_copies)
    with_spans = stage_spans(session, spool, changes, kind)
    session.script(__package__, "labels.sql", no_bin=NO_BIN)
    errors += checks.faulty_rows(session, spool, kind)
    errors += doubtful_labels(session, changes, kind)
    _add_contigs(session)
    updating = []
    if {*spool.details} - {"taxon"}:
        updating = [n for (n,) in session.script(__package__, "differing.sql").fetchall()]
    if updating:
        resized = session.script(__package__, "contig_updates.sql").fetchall()
        forget_scores(session, [binning_id for (binning_id,) in resized])
        errors += checks.conflicting_lengths(session, spool)
    ids = {"first": min(binnings), "last": max(binnings)}
    session.run(f"CREATE OR REPLACE TEMP VIEW known_member AS {known}")
    aligned = [n for n, new in binnings.items() if n in with_spans or new.source.aligned]
    if session.script(__package__, "memberships.sql", aligned=aligned, **ids).fetchall():
        session.script(__package__, "repeats.sql", count_copies=kind.counts_copies)
        errors += checks.repeated_contigs(session, binnings, kind)
    errors += checks.empty_references(session, changes, kind)
    session.run("DROP TABLE staged; DROP TABLE new_row")  # Scoring needs the memory.
    store_positions(session, changes, with_spans, kind, errors)
    for number, new in binnings.items():
        if new.bin_separator:
            session.script(
                __package__, "split_bins.sql", binning=number, separator=new.bin_separator
            )
    return updating


def _add_contigs(session: Session) -> None:
    """To find the names that recur, sorting their hashes is four times faster than grouping."""
    hashes = session.arrays(
        """CREATE OR REPLACE TEMP TABLE new_row AS
        SELECT binning_id, sample_id, bin_id, new_name AS contig, length, coverage, gc
        FROM binned WHERE new_name IS NOT NULL;
        CREATE OR REPLACE TEMP TABLE repeated_hash (hash UBIGINT);
        SELECT hash(sample_id, contig) AS hash FROM new_row"""
    )["hash"]
    hashes.sort()
    session.insert_arrays("repeated_hash", {"hash": hashes[np.flatnonzero(np.diff(hashes) == 0)]})
    session.script(__package__, "contigs.sql")


def _prepare(
    session: Session, spool: Spool, changes: Sequence[Change], kind: Kind, errors: Errors
) -> None:
    """Settle how each binning's names and labels are read, and add it to the table ``pending``."""
    placed = {change.new: change for change in changes if change.new}
    renames = defaultdict(list)
    for new in placed:
        renames[new.options.rename].append(new.binning_id)
    spool.renames = {rename: ids for rename, ids in renames.items() if rename}
    prefixes = _prefixes_to_drop(session, placed)
    spool.has_prefixes = bool(prefixes)
    records: dict[PendingBinning, Record] = {
        new: {
            "binning_id": new.binning_id,
            "sample_id": change.sample_id,
            "prefix": prefixes.get(new),
            "unbinned": _unbinned(new, kind),
        }
        for new, change in placed.items()
    }
    bare = [new for new in placed if new.layout.guessed and new.layout.first_rows]
    known = _known_words(session, spool, {new: records[new] for new in bare}) if bare else {}
    swapped = []
    for new in bare:
        if found := orient(new.layout.first_rows, known.get(new.binning_id, ())):
            swapped += [new.binning_id] if found.is_swapped else []
            records[new]["unbinned"] += [label for _, label in found.titles]
            for row in found.titles:
                note(f"{new.source.origin}: took {' '.join(row)!r} for a title: it is no contig")
        else:
            cause = "nothing tells which column is the contig and which the bin"
            fix = "Add the header 'contig, bin', or for a run --format contig-bin or bin-contig."
            errors.append(new.source.error(cause, fix))
            del records[new]
    spool.swapped = swapped
    session.insert("pending", [*records.values()])


def _unbinned(new: PendingBinning, kind: Kind) -> list[str]:
    no_taxon = UNCLASSIFIED if kind.bins_are_taxa and new.source.role == "run" else ()
    asked = *new.options.unbinned, *new.options.unknown
    return [*new.layout.format.unbinned, *new.layout.unbinned, *asked, *no_taxon]


def _prefixes_to_drop(
    session: Session, placed: Mapping[PendingBinning, Change]
) -> dict[PendingBinning, str]:
    """A sample's name in front of its contigs goes, unless the stored contigs have it too.

    A first truth or assembly pays no heed to the runs, which then take its names.
    """
    prefixes = {
        new: prefix
        for new, change in placed.items()
        for separator in [*SEPARATORS, new.options.split]
        for sample in (new.layout.sample, change.sample)
        for cell in new.example
        if sample and separator and cell.startswith(prefix := sample + separator)
    }
    if not prefixes:
        return {}
    asked = [
        {"sample_id": n, "prefix": p}
        for n, p in {(placed[b].sample_id, p) for b, p in prefixes.items()}
    ]
    session.stage("prefix", "sample_id INTEGER, prefix VARCHAR", asked)
    rows = session.rows(
        """SELECT sample_id, prefix, bool_or(starts_with(contig, prefix))
        FROM prefix JOIN _store.contig USING (sample_id)
        WHERE $of_runs OR sample_id IN (
            SELECT sample_id FROM _store.binning SEMI JOIN _store.bin USING (binning_id)
            WHERE role != 'run')
        GROUP BY ALL""",
        of_runs=any(new.source.role == "run" for new in prefixes),
    )
    is_stored_so = {(sample_id, prefix): has_it for sample_id, prefix, has_it in rows}
    return {
        new: prefix
        for new, prefix in prefixes.items()
        if not is_stored_so.get((placed[new].sample_id, prefix), not new.is_joint)
    }


def _known_words(
    session: Session, spool: Spool, records: Mapping[PendingBinning, Record]
) -> dict[int, set[str]]:
    """Find out which words at the top of each binning are contigs of its sample."""
    tops = [
        record | {"words": [*{first_word(cell) for row in new.layout.first_rows for cell in row}]}
        for new, record in records.items()
    ]
    session.stage("top", f"{PENDING}, words VARCHAR[]", tops)
    rows = session.rows(
        f"""SELECT binning_id, list(word)
        FROM (SELECT *, unnest(words) AS word FROM top) AS top
        SEMI JOIN _store.contig
            ON contig.sample_id = top.sample_id AND contig = {spool.contig_name("word")}
        GROUP BY binning_id"""
    )
    return {binning_id: set(words) for binning_id, words in rows}
