"""What earlier releases wrote opens whole, and with every score of this one."""

import lzma
import shlex
import shutil

import duckdb
import pytest
from click.testing import CliRunner

import binstore
from binstore.cli import main
from binstore.store import definition
from tests.support.basics import FORMAT_1, rows, snapshot

COMMANDS = [shlex.split(line) for line in (FORMAT_1 / "commands.txt").read_text().splitlines()]
# Where and when files were read, how rounds are numbered, and which program made the estimates.
UNLIKE = "source_path truth_path ingested_at round parent_round estimator estimates_label"
NAMING_THE_PROGRAM = {"estimates", "reports"}


def columns_of(client, left_out_views, left_out_columns=""):
    return {
        view: ", ".join(
            f'round("{name}", 9)' if kind == "DOUBLE" else f'"{name}"'
            for name, kind, *_ in client.execute(f"DESCRIBE {view}").fetchall()
            if name not in left_out_columns.split()
        )
        for (view,) in client.execute("SHOW TABLES").fetchall()
        if view not in left_out_views
    }


def contents(client, views):
    return {
        view: sorted(map(repr, client.execute(f"SELECT {columns} FROM {view}").fetchall()))
        for view, columns in views.items()
    }


def shown(db):
    with db.read() as session:
        client = session.connection
        return contents(client, columns_of(client, NAMING_THE_PROGRAM, UNLIKE))


@pytest.fixture
def old(db):
    shutil.copytree(FORMAT_1 / "inputs", ".", dirs_exist_ok=True)
    db.path.write_bytes(lzma.decompress((FORMAT_1 / "study.xz").read_bytes()))
    return db


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    """The views of a database that this release makes with the same commands."""
    home = shutil.copytree(FORMAT_1 / "inputs", tmp_path_factory.mktemp("fresh") / "study")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(home)
        patch.delenv("BINSTORE_DB", raising=False)
        for command in COMMANDS:
            assert CliRunner().invoke(main, command, catch_exceptions=False).exit_code == 0
    return shown(binstore.connect(home / "binstore.duckdb"))


def format_version(db):
    with duckdb.connect(db.path, read_only=True) as client:
        return client.sql("SELECT format_version FROM _store.meta").fetchall()[0][0]


def test_reading_shows_every_new_score_and_leaves_the_file_alone(old, expected):
    before = old.path.read_bytes()
    old.path.chmod(0o444)
    assert shown(old) == expected
    ranked = "SELECT DISTINCT metric, score > 0 FROM leaderboard WHERE dataset = 'gut'"
    assert rows(old, ranked) == [("recovery_bp", True)]
    assert old.path.read_bytes() == before


def test_all_that_the_old_views_held_is_still_there(old):
    with duckdb.connect(old.path, read_only=True) as client:
        views = columns_of(client, ["leaderboard", "metrics"])
        before = contents(client, views)
    assert all(before[view] for view in ("comparisons", "mad_rounds", "taxon_scores", "errors"))
    with old.read() as session:
        assert contents(session.connection, views) == before


def test_repeating_the_ingests_upgrades_the_file_and_replaces_nothing(old, expected, cli):
    kept = "SELECT run, ingested_at, wall_seconds FROM runs"
    before = rows(old, kept)
    for command in COMMANDS:
        if command[0] == "ingest":
            assert "replaced" not in cli(*command).stderr
    assert format_version(old) == definition.FORMAT_VERSION
    assert (rows(old, kept), shown(old)) == (before, expected)


@pytest.mark.parametrize("way", ["compact", "merge", "merge into", "restore"])
def test_every_way_in_gives_the_same_database(old, expected, way):
    db = binstore.connect("new.duckdb") if way in ("merge", "restore") else old
    if way == "compact":
        db.compact()
    elif way == "restore":
        db.restore(FORMAT_1 / "dump")
    else:
        db.merge(shutil.copy(old.path, "other.duckdb"))
    assert format_version(db) == definition.FORMAT_VERSION
    assert shown(db) == expected


def test_changed_scoring_code_reaches_a_file_by_itself(small):
    small.ingest("d", {"two": {"c1": 1, "c2": 2, "c4": 2}})
    small.compare()
    right = snapshot(small)
    with duckdb.connect(small.path) as client:
        client.execute(
            """UPDATE _store.meta SET code_digest = 'another release';
            UPDATE _store.comparison SET splits = 1, ari_bp = 1;
            UPDATE _store.score SET ari_bp = 0; UPDATE _store.ranking SET score = 0"""
        )
    assert snapshot(small) == right


def test_a_users_own_tables_and_views_outlive_an_upgrade(old):
    with duckdb.connect(old.path) as client:
        client.execute(
            """CREATE TABLE notes AS SELECT 'good' AS run, 'slow' AS note;
            CREATE VIEW noted AS SELECT DISTINCT note FROM scores JOIN notes USING (run);
            CREATE TABLE mags AS SELECT 1; CREATE VIEW other_rankings AS SELECT 2"""
        )
    old.compact()
    assert rows(old, "FROM noted, my_mags, my_other_rankings") == [("slow", 1, 2)]
