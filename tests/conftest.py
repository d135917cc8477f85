import os
import shutil
from pathlib import Path

import duckdb
import pytest
from click.testing import CliRunner

import binstore
from binstore.cli import main
from tests.support.basics import ROOT, RUN, TRUTH


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("BINSTORE_DB", raising=False)


@pytest.fixture
def db(tmp_path):
    """A database that does not exist yet, at the command line's default path.

    Its few rows give further threads nothing to do, and other tests are using the cores.
    """
    return binstore.connect(tmp_path / "binstore.duckdb", threads=1)


@pytest.fixture(scope="session")
def small_original(tmp_path_factory):
    home = tmp_path_factory.mktemp("small")
    (home / "one.tsv").write_text(RUN)
    (home / "truth.tsv").write_text(TRUTH)
    binstore.connect(home / "binstore.duckdb").ingest(
        "d", home / "one.tsv", truth=home / "truth.tsv"
    )
    return home


@pytest.fixture
def small(db, small_original, tmp_path):
    """Dataset d, with six contigs of three genomes and the run 'one'. A copy saves an ingest."""
    shutil.copytree(small_original, tmp_path, dirs_exist_ok=True)
    with duckdb.connect(db.path) as connection:
        moved = "UPDATE _store.binning SET source_path = replace(source_path, ?, ?)"
        connection.execute(moved, [str(small_original), str(tmp_path)])
    return db


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def cli():
    """Run the command line, and check its exit status."""

    def run(*args, status=0, **settings):
        result = CliRunner().invoke(main, [*map(str, args)], catch_exceptions=False, **settings)
        assert result.exit_code == status, result.output
        return result

    return run


_REFERENCE = os.environ.get("BINSTORE_REFERENCE_DATA")
_REFERENCE = _REFERENCE and Path(_REFERENCE).resolve()


@pytest.fixture(scope="session")
def reference():
    if not _REFERENCE:
        pytest.skip("BINSTORE_REFERENCE_DATA is not set")
    return _REFERENCE


@pytest.fixture(scope="session")
def cami2(reference, tmp_path_factory):
    """The 22 CAMI II strain madness submissions. Tests share it, so they must not change it."""
    data = reference / "cami2-strain-madness"
    db = binstore.connect(tmp_path_factory.mktemp("cami2") / "cami2.duckdb")
    db.ingest("strain-madness", truth=data / "truth.binning", sheet=data / "runs.tsv")
    return db


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The demo's database, with its files beside it. Tests share it, so they must not change it."""
    home = tmp_path_factory.mktemp("demo")
    db = binstore.connect(home / "binstore.duckdb")
    db.demo(home / "binstore-demo")
    return db


@pytest.fixture(scope="session")
def peer_python():
    """The Python of the environment with AMBER and DuckDB 1.4."""
    python = ROOT / ".venv-peers/bin/python"
    if not python.exists():
        pytest.skip("run `make peers` first")
    return python
