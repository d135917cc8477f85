"""Making the names in a sample's runs agree with those of its contigs, whichever came first."""

from collections.abc import Collection

from binstore.ingest.check.samples import with_unknown_contigs
from binstore.ingest.read.prefixes import SEPARATORS
from binstore.store import Session
from binstore.store.removal import delete_owned, forget_scores


def match_names(session: Session, samples: Collection[int]) -> None:
    """Join the pieces of CONCOCT and anvi'o, and add or drop the prefix that names the sample."""
    suspect = with_unknown_contigs(session, samples) if samples else []
    if not suspect:
        return
    if session.script(__package__, "find_pieces.sql", samples=suspect).fetchall():
        _rewrite(session, "pieces.sql", "SELECT DISTINCT binning_id FROM piece")
    prefixed = session.column(
        """SELECT DISTINCT sample_id FROM _store.contig JOIN _store.sample USING (sample_id)
        SEMI JOIN (FROM _store.binning WHERE role != 'run') USING (sample_id)
        WHERE sample_id IN (FROM unnest($samples)) AND starts_with(contig, sample)
            AND list_contains($separators, contig[length(sample) + 1])""",
        samples=suspect,
        separators=SEPARATORS,
    )
    among = {"samples": prefixed, "separators": SEPARATORS}
    if prefixed and session.script(__package__, "find_prefixes.sql", **among).fetchall():
        runs = """SELECT DISTINCT binning_id FROM _store.membership
            WHERE contig_id IN (SELECT unnest([contig_id, known_id]) FROM renamed)"""
        _rewrite(session, "prefixes.sql", runs)


def _rewrite(session: Session, script: str, runs_query: str) -> None:
    forget_scores(session, session.column(runs_query))
    unused = session.script(__package__, script).fetchall()
    delete_owned(session, ["contig_id"], [contig_id for (contig_id,) in unused])
