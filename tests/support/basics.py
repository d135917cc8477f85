"""Small inputs, and ways to look into a database."""

import csv
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
FORMAT_1 = ROOT / "tests/store/format_1"
BINSTORE = [sys.executable, "-m", "binstore"]
TRUTH = """contig\tgenome\tlength
c1\tA\t4000
c2\tA\t3000
c3\tA\t1000
c4\tB\t5000
c5\tB\t2000
c6\tC\t500
"""
RUN = "contig\tbin\nc1\tx\nc2\tx\nc3\ty\nc4\ty\nc5\ty\n"


def rows(db, query):
    with db.read() as session:
        return session.rows(query)


def records(db, query):
    with db.read() as session:
        return session.records(query)


def read_tsv(path):
    with path.open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


def table(header, entries):
    return "".join("\t".join(map(str, entry)) + "\n" for entry in [header.split(), *entries])


def members(db, run=None):
    """The bins of a run, or of the only one, as {bin: [contig, ...]}."""
    with db.read() as session:
        query = """SELECT bin, list(contig ORDER BY contig) FROM memberships
            WHERE coalesce(run = $run, true) GROUP BY bin"""
        return dict(session.rows(query, run=run))


def snapshot(db):
    """All that the views show, less where and when it was loaded, as a count and hash per view."""
    local = "('source_path', 'truth_path', 'ingested_at')"
    # These have a row per contig and pair of runs, and would take seconds.
    where = dict.fromkeys(["errors", "disagreements"], "WHERE dataset != 'demo-gut'")
    with db.read() as session:
        return {
            view: session.rows(
                f"""SELECT count(*), sum(hash(row::VARCHAR)) FROM (
                    SELECT COLUMNS(lambda c: c NOT IN {local}) FROM {view} {where.get(view, "")}
                ) AS row"""
            )
            for view in session.column("SHOW TABLES")
        }
