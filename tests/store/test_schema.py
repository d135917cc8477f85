import hashlib
import subprocess
import sys

import duckdb
import pytest

from binstore.metrics.catalog import METRICS
from binstore.store import definition
from tests.support.basics import rows

KEYS = {
    "datasets": "dataset",
    "samples": "dataset, sample, assembly",
    "contigs": "dataset, sample, assembly, contig",
    "runs": "dataset, sample, assembly, run",
    "memberships": "dataset, sample, assembly, run, bin, contig",
    "truth": "dataset, sample, assembly, genome, contig",
    "scorings": "dataset, scoring",
    "scores": "dataset, sample, assembly, run, scoring",
    "bins": "dataset, sample, assembly, run, scoring, bin",
    "genomes": "dataset, sample, assembly, run, scoring, genome",
    "contingency": "dataset, sample, assembly, run, scoring, bin, genome",
    "comparisons": "dataset, sample, assembly, run_a, run_b, scoring",
    "leaderboard": "dataset, scoring, taxon_rank, entry",
    "metrics": "metric",
    "_store.contig": "contig_id",
    "_store.binning": "binning_id",
}
COUNT_VIEWS = """
import duckdb, sys
with duckdb.connect(sys.argv[1], read_only=True) as client:
    client.execute("SET enable_progress_bar = false")  # On a busy machine it would be printed.
    views = [name for name, in client.sql("SHOW TABLES").fetchall()] + [
        "recovered(0.5, 0.1)", "binbencher_counts(0.5, 0.9)", "diff_mags('a', 'b')",
        "diff_samples('consensus', 'tetrabin')", "diff_genomes('consensus', 'tetrabin')",
        "diff_plasmids('flow', 'greedy')"]
    print([(view, len(client.sql(f"FROM {view} LIMIT 5000").fetchall())) for view in views])
"""


def test_every_table_view_and_column_has_a_comment(small):
    bare = rows(
        small,
        """SELECT table_name, column_name FROM (
            SELECT database_name, table_name, column_name, comment FROM duckdb_columns()
                WHERE NOT internal
            UNION ALL SELECT database_name, table_name, NULL, comment FROM duckdb_tables()
            UNION ALL SELECT database_name, view_name, NULL, comment FROM duckdb_views()
                WHERE NOT internal
        ) WHERE database_name = 'binstore' AND comment IS NULL""",
    )
    assert bare == []


def test_scores_has_a_column_per_metric_with_its_definition(small):
    comments = rows(
        small, "SELECT column_name, comment FROM duckdb_columns() WHERE table_name = 'scores'"
    )
    declared = {m.metric: m.definition for m in METRICS.values() if m.kinds != ("taxon",)}
    keys = ("dataset", "sample", "assembly", "run", "entry", "scoring", "proven")
    assert {name: text for name, text in comments if name not in keys} == declared


@pytest.mark.parametrize(("view", "key"), KEYS.items())
def test_keys_are_unique(demo, view, key):
    ((n_rows, n_keys),) = rows(demo, f"SELECT count(*), count(DISTINCT ({key})) FROM {view}")
    assert n_rows == n_keys > 0


def test_views_work_when_attached_under_another_name(demo):
    with duckdb.connect() as client:
        client.execute(f"ATTACH '{demo.path}' AS theirs (READ_ONLY)")
        for (view,) in rows(demo, "SHOW TABLES"):
            query = "SELECT count(*) FROM (FROM {} LIMIT 5000)"
            assert client.sql(query.format(f"theirs.{view}")).fetchall() == rows(
                demo, query.format(view)
            )


def test_duckdb_1_4_reads_every_view(demo, peer_python):
    old, new = (
        subprocess.run([python, "-c", COUNT_VIEWS, demo.path], check=True, capture_output=True)
        for python in (peer_python, sys.executable)
    )
    assert old.stdout == new.stdout
    assert f"('leaderboard', {len(demo.leaderboard())})".encode() in old.stdout


def test_the_tables_of_inputs_change_only_with_the_format_version(small):
    """An older release must refuse a file with inputs that it would have no place for."""
    with small.read() as session:
        inputs = {
            table: columns
            for table, columns in definition.table_columns(session).items()
            if not definition.is_derived(table, columns)
        }
    digest = hashlib.sha256(repr(inputs).encode()).hexdigest()[:12]
    assert (definition.FORMAT_VERSION, digest) == (2, "adfbbbbefc8c")
