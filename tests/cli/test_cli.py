import inspect
import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

from binstore.api import Database
from binstore.cli import main
from tests.support.basics import BINSTORE, ROOT, RUN, TRUTH, rows


def test_from_files_to_a_leaderboard(cli, write):
    write("truth.tsv", TRUTH)
    write("runs/one.tsv", RUN)
    done = cli("ingest", "--dataset", "d", "--truth", "truth.tsv", "runs/{run}.tsv")
    assert (done.stdout, done.stderr) == ("", "d (genome): 1 run added, 1 truth loaded\n")
    title, _, header, _, row, *_ = cli("leaderboard").stdout.splitlines()
    assert title == "d, 1 sample"
    assert (header.split()[:3], row.split()[:3]) == (
        ["rank", "run", "recovery_bp"],
        ["1", "one", "0.726"],
    )


def test_sql_in_every_format(small, cli):
    query = "SELECT run, purity_bp, NULL AS nothing, 2::HUGEINT << 70 AS big FROM scores"

    def answer(name):
        return cli("sql", query, "--format", name).stdout_bytes

    assert answer("table").splitlines()[2].split()[:2] == [b"one", b"0.9333"]
    assert answer("tsv") == f"run\tpurity_bp\tnothing\tbig\none\t{14 / 15}\t\t{2 << 70}\n".encode()
    assert answer("csv") == answer("tsv").replace(b"\t", b",")
    assert json.loads(answer("json"))[0]["purity_bp"] == 14 / 15
    Path("out.parquet").write_bytes(answer("parquet"))
    assert duckdb.sql("FROM 'out.parquet'").fetchall() == [("one", 14 / 15, None, 2 << 70)]
    assert cli("sql", "-", "--format", "tsv", input="SELECT 1; SELECT 2 AS n").stdout == "n\n2\n"


def test_text_stays_text_in_spreadsheets_and_terminals(small, cli):
    query = r"SELECT '=1+1' AS a, '-1' AS b, -1 AS c, chr(27) || '[2J' AS d"
    assert cli("sql", query, "--format", "csv").stdout.splitlines()[1].startswith("'=1+1,-1,-1,")
    assert r"\x1b[2J" in cli("sql", query).stdout


def test_a_long_table_says_that_it_is_cut(small, cli):
    done = cli("sql", "FROM range(5000)")
    assert len(done.stdout.splitlines()) == 1002 and "--format tsv" in done.stderr


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["sql", "SELECT ari_pb FROM scores"], "ari_bp"),
        (["sql", "FROM scores", "--db", "gone.duckdb"], "there is no database at gone.duckdb"),
        (["sql", "SELECT 1", "--memory", "much"], "no amount of memory"),
        (["leaderboard", "--scoring", "defualt"], "Did you mean 'default'?"),
        (["ingest", "--dataset", "d", "gone.tsv"], "gone.tsv: no such file or folder\n  Check"),
        (["ingest", "--dataset", "d", "one.tsv", "--rename", "(", ""], "--rename"),
        (["ingest", "--dataset", "d", "one.tsv", "--db", "no/db.duckdb"], "there is no folder"),
        (["demo", "--folder", "."], "holds other files"),
    ],
)
def test_errors_come_without_a_traceback(small, cli, command, message):
    done = cli(*command, status=1)
    assert done.stderr.startswith("error: ") and message in done.stderr and not done.stdout


def test_the_database_can_be_named_in_the_environment(small, cli, monkeypatch):
    small.path.rename("other.duckdb")
    monkeypatch.setenv("BINSTORE_DB", "other.duckdb")
    assert "one" in cli("leaderboard").stdout


def test_names_are_completed_from_the_database(small, cli):
    assert "_BINSTORE_COMPLETE" in cli("completion", "bash").stdout
    words = {"COMP_WORDS": "binstore remove --run o", "COMP_CWORD": "3"}
    done = cli(prog_name="binstore", env={"_BINSTORE_COMPLETE": "bash_complete", **words})
    assert done.stdout == "plain,one\n"


def test_a_terminal_is_shown_progress(write):
    write("truth.tsv", TRUTH)
    ours, theirs = pty.openpty()
    subprocess.run([*BINSTORE, "ingest", "--dataset", "d", "--truth", "truth.tsv"], stderr=theirs)
    shown = os.read(ours, 4000).decode()
    os.close(ours), os.close(theirs)
    assert "reading 1 of 1: truth.tsv" in shown


def test_quick_commands_load_nothing_heavy(small):
    code = """import sys; from binstore.cli import main
for words in ("leaderboard", "sql select(1)", "ingest --dataset d one.tsv"):
    main(words.split(), standalone_mode=False)
sys.exit(" ".join({"numpy", "pandas", "altair", "scipy"} & sys.modules.keys()) or None)"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_python_loads_pandas_only_to_make_a_frame(small):
    code = """import sys, binstore
binstore.connect().ingest("d", "one.tsv")
sys.exit("pandas" in sys.modules)"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_python_has_every_command_with_every_option():
    of_the_terminal = {"db", "threads", "memory", "output_format", "compare", "report"}
    in_python = {("diff", "margin"): "fail_if_worse"}
    lacking = {}
    for name in set(main.list_commands(None)) - {"completion"}:
        method = getattr(Database, "save_chart" if name == "chart" else name)
        options = {param.name for param in main.get_command(None, name).params} - of_the_terminal
        known = inspect.signature(method).parameters
        assert inspect.getdoc(method)
        assert name == "sql" or all(each.kind != each.VAR_KEYWORD for each in known.values())
        lacking[name] = {in_python.get((name, option), option) for option in options} - known.keys()
    assert {name: options for name, options in lacking.items() if options} == {}


def test_ingest_can_compare_and_write_the_page_too(write, cli):
    command = [
        "ingest",
        "--dataset",
        "d",
        "--truth",
        write("truth.tsv", TRUTH),
        write("a.tsv", RUN),
    ]
    cli(*command, "--report", "truth.tsv", status=1)
    cli(*command, "--report", "page.html", "--dry-run")
    assert not Path("binstore.duckdb").exists() and not Path("page.html").exists()
    done = cli(*command, write("b.tsv", RUN), "--compare", "--report", "page.html")
    assert "1 new pair compared" in done.stderr
    cli("report", "-o", "apart.html")
    assert Path("page.html").read_text() == Path("apart.html").read_text()
    before = Path("binstore.duckdb").read_bytes()
    cli(*command, "--report", "page.html")
    assert Path("binstore.duckdb").read_bytes() == before


@pytest.mark.parametrize(
    ("fault", "message"), [(MemoryError, "out of memory"), (KeyboardInterrupt, "Aborted")]
)
def test_a_page_that_fails_does_not_undo_its_ingest(cli, db, write, monkeypatch, fault, message):
    def fail(*_):
        raise fault

    monkeypatch.setattr("binstore.report.run.build_page", fail)
    done = cli("ingest", "--dataset", "d", write("a.tsv", RUN), "--report", "page.html", status=1)
    assert "1 run added" in done.stderr and message in done.stderr
    assert rows(db, "SELECT run FROM runs") == [("a",)]


def test_python_takes_values_and_frames(small):
    mine = small.sql("SELECT 'one' AS run, 7 AS votes")
    found = small.sql(
        "SELECT votes FROM scores JOIN mine USING (run) WHERE run = ?", ["one"], mine=mine
    )
    assert found.votes.tolist() == [7]


def test_make_takes_the_routes_without_a_truth_table(db, reference, tmp_path, write):
    write("venv/.runtime", "")
    (tmp_path / "venv/bin").symlink_to(Path(sys.executable).parent)
    study = reference / "mini-study"
    for settings in (
        f"DATASET=mock REFERENCES={study}/references HITS={study}/hits/S2/k83.paf.gz "
        f"RUNS={study}/runs/S2/k83/{{run}}.tsv",
        f"DATASET=real QUALITY={reference}/real-mags/fairy-gut/SRR19064410/{{run}}/*.tsv",
    ):
        own = f"VENV={tmp_path}/venv", f"DB={db.path}"
        subprocess.run(["make", "-sC", ROOT, "ingest", *own, *settings.split()], check=True)
    assert rows(
        db, "SELECT dataset, metric, count(*) FROM leaderboard GROUP BY ALL ORDER BY 1"
    ) == [
        ("mock", "recovery_bp", 4),
        ("real", "high_quality_mags", 10),
    ]


def test_make_rebuilds_only_what_changed_and_runs_no_text(db, write, tmp_path):
    write("my runs/one.tsv", RUN)
    write("venv/.runtime", "")
    (tmp_path / "venv/bin").symlink_to(Path(sys.executable).parent)
    settings = {
        "VENV": tmp_path / "venv",
        "DB": db.path,
        "REPORT": tmp_path / "the page.html",
        "DATASET": "it's $(shell false) `false`; $HOME",
        "TRUTH": write("truth.tsv", TRUTH),
        "RUNS": f"'{tmp_path}/my runs/{{run}}.tsv'",
    }

    def make(*targets):
        words = [f"{name}={value}" for name, value in settings.items()]
        command = ["make", "-sj4", "-C", ROOT, *targets, *words]
        return subprocess.run(command, check=True, capture_output=True, text=True)

    assert "up to date" not in make("ingest", "report").stderr
    assert rows(db, "SELECT dataset FROM scores") == [(settings["DATASET"],)]
    assert "up to date" in make("report").stderr
    write("my runs/two.tsv", RUN)
    assert "up to date" not in make("report").stderr
    assert "$1 * two" in make("sql", "QUERY=SELECT '$1 * ' || max(run) FROM scores").stdout
    assert "make bench" in make("help").stdout
