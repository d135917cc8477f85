"""Nothing is lost: crashes, full disks, other processes, and files that are not ours."""

import contextlib
import hashlib
import lzma
import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

import binstore
from binstore import BinstoreError
from binstore.store import connection
from tests.support.basics import BINSTORE, FORMAT_1, RUN, TRUTH, rows, snapshot, table

# Runs a command, and sends itself a signal once that many writing statements have run.
INTERRUPTED = """
import os, sys
from signal import SIGINT, default_int_handler, signal as handle
from binstore.cli import main
from binstore.store import Session

handle(SIGINT, default_int_handler)  # A shell's & leaves it ignored, and children inherit that.
signal, left = map(int, sys.argv[1:3])
run = Session.run

def counting(self, sql, /, **values):
    global left
    result = run(self, sql, **values)
    if any(word in sql for word in ("INSERT", "DELETE", "COMMIT", "CHECKPOINT")):
        left -= 1
        print(file=sys.stdout, flush=True)
        if left == 0:
            os.kill(os.getpid(), signal)
    return result

Session.run = counting
main(sys.argv[3:])
"""


def digest(path):
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


PAF = "c1\t4000\t0\t4000\t+\tchr\t5000\t0\t4000\t4000\t4000\t60\n"
COMMANDS = {
    "ingest": "ingest --dataset d one.tsv two.tsv",
    "score": "score --name long --min-length 2000",
    "merge": "merge other.duckdb",
    "upgrade": "ingest --dataset new --truth truth.tsv two.tsv",
    "references": "truth --dataset mock --kind genome --references genomes hits.paf",
    "reports": "ingest --dataset stool --quality mine=quality_report.tsv",
}


@pytest.fixture(params=COMMANDS)
def command(request, small, write):
    write("one.tsv", RUN + "c6\tz\n")
    write("two.tsv", RUN)
    write("genomes/A.fa", f">chr\n{'ACGT' * 1250}\n")
    write("hits.paf", PAF)
    write("quality_report.tsv", "Name\tCompleteness\tContamination\nbin.1\t95\t1\n")
    if request.param == "merge":
        binstore.connect("other.duckdb").ingest("d", "two.tsv", truth="truth.tsv")
    if request.param == "upgrade":
        small.path.write_bytes(lzma.decompress((FORMAT_1 / "study.xz").read_bytes()))
    shutil.copy(small.path, "start")
    return COMMANDS[request.param].split()


def contents(db):
    """Every stored row, without upgrading the file, and less the time of its ingest."""
    with duckdb.connect(db.path) as client:
        tables = client.sql("SELECT table_name FROM duckdb_tables() ORDER BY ALL").fetchall()
        timeless = "COLUMNS(lambda name: name != 'ingested_at')"
        return [
            sorted(map(repr, client.sql(f"SELECT {timeless} FROM _store.{name}").fetchall()))
            for (name,) in tables
        ]


def test_a_command_that_is_killed_or_runs_out_of_disk_loses_nothing(command, small, cli):
    def interrupt(number, step, **settings):
        shutil.copy("start", small.path)
        script = [sys.executable, "-c", INTERRUPTED, str(int(number)), str(step), *command]
        return subprocess.run(script, capture_output=True, text=True, **settings)

    def leave_no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300, 300))

    before = contents(small)
    n_steps = len(interrupt(signal.SIGKILL, -1).stdout)
    after = contents(small)
    assert after != before

    mishaps = [(signal.SIGKILL, n_steps - 1, {}), (0, -1, {"preexec_fn": leave_no_room})]
    if command[-1] == "two.tsv":
        mishaps += [(signal.SIGKILL, n_steps, {}), (signal.SIGINT, n_steps // 2, {})]
        mishaps += [(signal.SIGTERM, 1, {})]
    for number, step, settings in mishaps:
        done = interrupt(number, step, **settings)
        assert done.returncode != 0 and "Traceback" not in done.stderr
        assert contents(small) in (before, after)
    cli(*command)
    assert contents(small) == after


def test_a_killed_first_ingest_can_be_repeated(db, write, cli):
    command = ["ingest", "--dataset", "d", "--truth", str(write("truth.tsv", TRUTH))]
    assert subprocess.run([sys.executable, "-c", INTERRUPTED, "9", "4", *command]).returncode == -9
    assert not db.path.exists()
    cli(*command)
    assert rows(db, "SELECT n_genomes FROM samples") == [(3,)]


@pytest.mark.parametrize("room", [10_000, 2_000_000])
def test_a_full_disk_loses_nothing(small, write, cli, room):
    """With little room the scratch files fail, and with more the database's own."""
    entries = [(f"c{n}", f"g{n % 5000}", 1000 + n) for n in range(40_000)]
    write("big.tsv", table("contig bin length", entries))
    command = [
        "ingest",
        "--dataset",
        "big",
        "--truth",
        "big.tsv",
        str(shutil.copy("big.tsv", "b.tsv")),
    ]
    before = snapshot(small)
    done = subprocess.run(
        [*BINSTORE, *command],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1 and done.stderr.startswith("error:")
    assert snapshot(small) == before
    cli(*command)
    assert rows(small, "SELECT ari_bp FROM scores WHERE dataset = 'big'") == [(1,)]


def test_too_little_memory_is_a_refusal_with_a_fix(small, write):
    before = small.path.read_bytes()
    with pytest.raises(BinstoreError, match=r"out of memory\n.*--memory"):
        binstore.connect(small.path, memory="3MB").ingest("d", write("two.tsv", RUN))
    assert small.path.read_bytes() == before


def test_eight_writers_and_a_reader_at_once(db, write):
    write("truth.tsv", TRUTH)
    ingest = [*BINSTORE, "ingest", "--dataset", "d", "--truth", "truth.tsv"]
    jobs = [subprocess.Popen([*ingest, write(f"r{n}.tsv", RUN)]) for n in range(8)]
    while any(job.poll() is None for job in jobs):
        if db.path.exists():
            subprocess.run([*BINSTORE, "leaderboard"], check=True, capture_output=True)
        else:
            jobs[0].wait()
    assert [job.returncode for job in jobs] == [0] * 8
    assert rows(db, "SELECT count(*) FROM leaderboard") == [(8,)]


def test_a_client_that_holds_the_file_is_named(small, write, monkeypatch):
    monkeypatch.setattr(connection, "PATIENCE_SECONDS", 0.2)
    hold = "import duckdb; c = duckdb.connect('binstore.duckdb', True); print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", hold], **pipes) as client:
        client.stdout.readline()
        assert len(small.leaderboard()) == 1
        with pytest.raises(BinstoreError, match=rf"held open by .*python.*\(PID {client.pid}\)"):
            small.ingest("d", write("two.tsv", RUN))
        client.communicate(b"\n")
    with duckdb.connect(small.path), pytest.raises(BinstoreError, match="of this process"):
        small.ingest("d", "two.tsv")


def test_reading_commands_leave_the_file_as_it_is(small, cli):
    small.path.chmod(0o444)
    before = digest(small.path), small.path.stat().st_mtime_ns
    cli("sql", "FROM scores")
    cli("leaderboard", "--rank-by", "ari_bp")
    cli("report", "-o", "page.html")
    assert "only read" in cli("sql", "DELETE FROM _store.score", status=1).stderr
    assert (digest(small.path), small.path.stat().st_mtime_ns) == before


@pytest.mark.parametrize(
    "planted",
    [
        "CREATE OR REPLACE VIEW leaderboard AS SELECT content AS run FROM read_text('secret.txt')",
        "CREATE OR REPLACE VIEW runs AS SELECT file AS run FROM glob('*')",
        "CREATE MACRO favg(x) AS (SELECT length(content) FROM read_text('secret.txt'))",
    ],
)
def test_sql_in_a_database_from_elsewhere_reads_no_file(small, write, cli, planted):
    write("secret.txt", "classified")
    with duckdb.connect(small.path) as client:
        client.execute(planted)
    refusal = cli("sql", "SELECT favg(1) FROM leaderboard, runs", status=1).output
    assert "Permission" in refusal and "classified" not in refusal
    with contextlib.suppress(BinstoreError, duckdb.Error):
        assert "classified" not in small.report("p.html").read_text()


def test_a_forked_session_is_shut_in_like_its_parent(small):
    query = """SELECT current_setting('python_enable_replacements'),
        current_setting('enable_external_access')"""
    with small.read() as session:
        assert session.fork().rows(query) == session.rows(query) == [(False, False)]


def test_a_query_cannot_reach_files_or_extensions_unless_allowed(small, write):
    write("mine.csv", "run,note\none,fine\n")
    for query in (
        "FROM 'mine.csv'",
        "COPY scores TO 'out.csv'",
        "ATTACH 'new.duckdb'",
        "LOAD httpfs",
    ):
        with pytest.raises(BinstoreError, match=r"Permission|disabled"):
            small.sql(query)
    with pytest.raises(BinstoreError):
        small.sql("SET enable_external_access = true")
    joined = small.sql("SELECT note FROM scores JOIN 'mine.csv' USING (run)", allow=["mine.csv"])
    assert joined.note.tolist() == ["fine"]
    assert not Path("out.csv").exists()


@pytest.mark.parametrize("name", ["truth.tsv", "empty", "theirs.duckdb"])
def test_a_file_that_is_no_binstore_database_is_left_alone(write, name):
    write("truth.tsv", TRUTH)
    write("empty", "")
    with duckdb.connect("theirs.duckdb") as client:
        client.execute("CREATE TABLE notes AS SELECT 1")
    before = digest(name)
    with pytest.raises(BinstoreError, match="is not a binstore database"):
        binstore.connect(name).ingest("d", truth="truth.tsv")
    assert digest(name) == before


def test_a_newer_format_is_refused(small):
    with duckdb.connect(small.path) as client:
        client.execute("UPDATE _store.meta SET format_version = 99, binstore_version = '9.0'")
    merged = binstore.connect("merged.duckdb")
    for call in (small.leaderboard, small.compact, lambda: merged.merge(small.path)):
        with pytest.raises(BinstoreError, match=r"format version 99, from binstore 9\.0"):
            call()
