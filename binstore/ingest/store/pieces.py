"""Joining the pieces into which CONCOCT and anvi'o cut long contigs."""

from collections.abc import Collection

from binstore.ingest.check.samples import with_unknown_contigs
from binstore.store import Session
from binstore.store.removal import delete_owned, forget_scores


def join_pieces(session: Session, samples: Collection[int]) -> None:
    """Join them in all runs of the samples, so that it does not matter when the truth arrives."""
    suspect = with_unknown_contigs(session, samples) if samples else []
    if suspect and session.script(__package__, "find_pieces.sql", samples=suspect).fetchall():
        runs = session.column("SELECT DISTINCT binning_id FROM piece")
        unused = session.script(__package__, "pieces.sql").fetchall()
        delete_owned(session, ["contig_id"], [contig_id for (contig_id,) in unused])
        forget_scores(session, runs)
