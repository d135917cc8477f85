"""A file of alignments as a temporary table, checked for what is wrong with it whatever its use."""

import glob
from pathlib import Path

from binstore.errors import InputError, examples
from binstore.formats.hits import FIELDS, HitLayout, hit_blocks, hit_layout, not_a_hit
from binstore.log import note, progress
from binstore.store import Session

SWAP_THEM = "Align with the contigs as the query: minimap2 -c -P REFERENCES CONTIGS."
_MINIMAP2_SECONDARY_HITS = 5


def stage_hits(session: Session, path: Path, origin: Path) -> int:
    """Create the table ``hit`` (see hits.sql), and count its rows. Messages name ``origin``."""
    progress(f"reading {origin}")
    layout = hit_layout(path) or HitLayout({}, 0)
    file = session.scratch / "hits.txt"
    with file.open("w", encoding="utf-8") as out:
        # A mark in front keeps blank lines, so that a row's number is its line.
        out.write(">")
        out.writelines(block.text.replace("\n", "\n>") for block in hit_blocks(path))
    session.script(
        __package__,
        "hits.sql",
        file=glob.escape(str(file)),
        first_line=layout.first_line or None,
        header=layout.header,
        is_paf=layout.is_paf,
        **{name: layout.columns.get(name, -1) + 1 or None for name in FIELDS},
    )
    file.unlink()
    _refuse_faults(session, origin)
    _check_direction(session, origin)
    _note_capped_hits(session, origin)
    return int(session.value("SELECT count(*) FROM hit"))


def _refuse_faults(session: Session, path: Path) -> None:
    for line, text, lacks_bases in session.rows(
        """SELECT line, fault, lacks_bases FROM hit
        WHERE fault IS NOT NULL OR lacks_bases ORDER BY line LIMIT 1"""
    ):
        if text is None and lacks_bases:
            cause = "minimap2 did not align the bases, so the file understates the identity"
            raise InputError(path, line, cause, "Run minimap2 again with -c -P.")
        raise not_a_hit(path, line, text)


def _check_direction(session: Session, path: Path) -> None:
    """Refuse hits whose many short targets lie inside a few long queries."""
    for line, targets in session.rows(
        """WITH measured AS (
            SELECT *,
                contig_stop - contig_start > 0.9 * contig_bp AS is_whole_query,
                contig_stop - contig_start > 0.9 * sequence_bp AS is_whole_target
            FROM hit)
        SELECT min(line), min(DISTINCT sequence, 4) FILTER (is_whole_target) FROM measured
        WHERE (SELECT bool_or(is_whole_target) FROM measured)
        HAVING count(DISTINCT sequence) FILTER (is_whole_target) > greatest(
            2 * count(DISTINCT contig) FILTER (is_whole_query), count(DISTINCT contig))"""
    ):
        cause = f"the targets, such as {examples(targets)}, look like the contigs"
        raise InputError(path, line, cause, SWAP_THEM)


def _note_capped_hits(session: Session, path: Path) -> None:
    most = "SELECT max(n) FROM (SELECT count(*) AS n FROM hit WHERE is_secondary GROUP BY contig)"
    if session.value(most) == _MINIMAP2_SECONDARY_HITS:
        note(
            f"{path}: no contig has over {_MINIMAP2_SECONDARY_HITS} secondary hits, minimap2's "
            "default limit, so the truth may lack repeats. With -P it reports them all."
        )


def no_hit(path: Path) -> InputError:
    fix = "Check that the aligner finished, and that the references hold the whole genome."
    return InputError(path, None, "the file holds no hit", fix)


def no_length(path: Path, line: int | None, what: str, name: str, known: list[str]) -> InputError:
    """Refuse a hit on a "contig" or "reference" whose length BLAST left out."""
    others = f", only of such as {examples(known)}" if known else ""
    role = "queries" if what == "contig" else "subjects"
    fix = f"Give BLAST's {role} as --{what}s, in FASTA or as a table of lengths."
    return InputError(path, line, f"no file gives the length of {what} {name!r}{others}", fix)


def past_the_end(path: Path, line: int | None, stop: int, contig: str, length: int) -> InputError:
    cause = f"the hit ends at {stop:,}, but contig {contig!r} has {length:,} bp"
    fix = "Check that the contigs were the query, and are from this assembly."
    return InputError(path, line, cause, fix)
