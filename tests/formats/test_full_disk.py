"""A write that finds no room names the folder."""

import resource
import tempfile
from contextlib import contextmanager

import pytest

from binstore import BinstoreError, connect
from binstore.formats.drafts import replacing
from tests.support.basics import table


@contextmanager
def files_up_to(n_bytes):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (n_bytes, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def refusal(action, n_bytes=100_000):
    with pytest.raises(BinstoreError) as caught, files_up_to(n_bytes):
        action()
    return str(caught.value)


def test_the_scratch_folder_is_named_with_its_variable(small, write):
    truth = write("t.tsv", table("contig genome length", [(n, "g", 9) for n in range(30_000)]))
    message = refusal(lambda: small.ingest("e", truth=truth))
    assert f"temporary files in {tempfile.gettempdir()} " in message and "TMPDIR" in message


def test_the_folder_of_the_database_is_named(small, tmp_path):
    for action in (small.compact, lambda: connect("new.duckdb").ingest("d", truth="truth.tsv")):
        assert f"no room to write to {tmp_path}/" in refusal(action)
    assert not (tmp_path / "new.duckdb").exists()


def test_the_folder_of_a_result_is_named(tmp_path):
    def save():
        with replacing(tmp_path / "out.tsv") as draft:
            draft.write_text("x" * 200_000)

    assert f"no room to write to {tmp_path}/" in refusal(save)
    assert not [*tmp_path.iterdir()]
