"""Turning the spooled rows of one role into contigs, bins and memberships."""

from collections import defaultdict
from collections.abc import Sequence

from binstore.errors import BinstoreError
from binstore.formats.catalog import NO_BIN, TABLE
from binstore.formats.orientation import first_word, orient
from binstore.ingest import checks
from binstore.ingest.labels import doubtful_labels
from binstore.ingest.parts import Part, Reading
from binstore.ingest.spool import Spool
from binstore.log import note
from binstore.store import Session
from binstore.store.removal import forget_scores


def link(
    session: Session,
    spool: Spool,
    parts: Sequence[Part],
    kind: str,
    reading: Reading,
    *,
    check_names: bool,
) -> list[BinstoreError]:
    """Store the parts' rows. Return what is wrong with them; the caller then rolls back."""
    titles, errors = _orient(session, spool, [part for part in parts if part.layout.guessed])
    session.stage(
        "part",
        "binning_id INTEGER, sample_id INTEGER, unbinned VARCHAR[], may_have_pieces BOOLEAN",
        [
            {
                "binning_id": part.binning_id,
                "sample_id": part.sample_id,
                "unbinned": _unbinned(part, reading) + titles.get(part, []),
                "may_have_pieces": _is_like_concoct(part),
            }
            for part in parts
            if part not in errors
        ],
    )
    by_id = {part.binning_id: part for part in parts}
    spool.stage()
    session.script(__package__, "labels.sql", no_bin=NO_BIN)
    found = [*errors.values(), *checks.rows(session, spool)]
    if reading.rename and spool.role == "run" and kind != "plasmid":
        found += checks.renamed(session, spool)
    if spool.role == "truth" or (spool.role == "run" and not reading.format):
        found += doubtful_labels(session, by_id, kind)
    session.script(__package__, "strangers.sql")
    if (
        spool.role == "run"
        and session.value("FROM stranger WHERE contains(contig, '.') LIMIT 1") is not None
    ):
        session.script(__package__, "pieces.sql")
    if check_names:
        found += checks.names(session, spool, by_id, kind)
    session.script(__package__, "contigs.sql")
    if session.value("SELECT count(*) FROM news"):
        resized = session.script(__package__, "news.sql").fetchall()
        forget_scores(session, [binning_id for (binning_id,) in resized])
        found += checks.lengths(session, spool)
    session.script(__package__, "memberships.sql", count_copies=kind == "plasmid")
    return found + checks.bins(session, by_id, kind)


def _orient(
    session: Session, spool: Spool, parts: Sequence[Part]
) -> tuple[dict[Part, list[str]], dict[Part, BinstoreError]]:
    """Settle which bare column is the contig. Return the labels of title rows, and errors."""
    known = _known_names(session, spool, parts) if parts else {}
    titles, swapped = {}, []
    errors: dict[Part, BinstoreError] = {}
    for part in parts:
        found = orient(part.layout.first_rows, known.get(part.binning_id, set()))
        if found is None:
            errors[part] = part.error(
                "nothing tells which column is the contig and which the bin",
                "Add the header 'contig, bin', or for a run --format contig-bin or bin-contig.",
            )
            continue
        swapped += [part.binning_id] if found.is_swapped else []
        titles[part] = [label for _, label in found.titles]
        for row in found.titles:
            note(f"{part.source.path}: took {' '.join(row)!r} for a title, since it is no contig")
    spool.swapped = swapped
    return titles, errors


def _known_names(session: Session, spool: Spool, parts: Sequence[Part]) -> dict[int, set[str]]:
    """Find out which words at the top of each part are contigs of its sample."""
    session.stage(
        "top",
        "binning_id INTEGER, sample_id INTEGER, words VARCHAR[]",
        [
            {
                "binning_id": part.binning_id,
                "sample_id": part.sample_id,
                "words": [*{first_word(cell) for row in part.layout.first_rows for cell in row}],
            }
            for part in parts
        ],
    )
    known: dict[int, set[str]] = defaultdict(set)
    for binning_id, words in session.rows(
        f"""SELECT binning_id, list(word)
        FROM (SELECT binning_id, sample_id, unnest(words) AS word FROM top) AS top
        SEMI JOIN _store.contig
            ON contig.sample_id = top.sample_id AND contig = {spool.contig_name("word")}
        GROUP BY binning_id"""
    ):
        known[binning_id].update(words)
    return known


def _unbinned(part: Part, reading: Reading) -> list[str]:
    asked = reading.unbinned if part.source.role == "run" else ()
    return [*part.layout.format.unbinned, *part.layout.unbinned, *asked]


def _is_like_concoct(part: Part) -> bool:
    """Say whether a name such as contig.2 may be a piece, as CONCOCT wrote them before 1.1."""
    numbered = all(any(map(str.isdecimal, row)) for row in part.layout.first_rows)
    return part.layout.format.name == "concoct" or (part.layout.format is TABLE and numbered)
