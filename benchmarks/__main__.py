"""Run the suites, and write each one's table into docs/performance.md."""

import os
import platform
import re
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.harness import Bench, Row, Timing
from docs.generate import fill

SUITES = (
    "genomes",
    "references",
    "plasmids",
    "taxa",
    "mags",
    "clame",
    "reading",
    "commands",
    "page",
)
PAGE = Path(__file__).parent.parent / "docs/performance.md"
PATH = click.Path(exists=True, path_type=Path)


@click.command()
@click.argument("suites", nargs=-1, type=click.Choice(SUITES))
@click.option("--data", type=PATH, envvar="BINSTORE_REFERENCE_DATA", help="The public data.")
@click.option("--amber", type=PATH, help="AMBER's amber.py, with its Python beside it.")
@click.option("--binbencher", type=PATH, help="A Julia environment with BinBencherBackend.")
@click.option("--plaseval", type=PATH, help="A Python that has PlasEval 2.1.")
@click.option("--clame", type=PATH, help="A CLAME binary.")
@click.option("--full", is_flag=True, help="Include the jobs that take minutes or gigabytes.")
def main(suites: Sequence[str], full: bool, **paths: Path | None) -> None:
    """Time SUITES, or all of them."""
    absolute = {name: path and path.absolute() for name, path in paths.items()}
    for suite in suites or SUITES:
        with TemporaryDirectory(prefix="binstore-bench-") as work:
            lines = ["| Job | binstore | Peer | Peer takes | Ratio | Note |", "|---" * 6 + "|"]
            bench = Bench(Path(work), full=full, **absolute)
            for row in import_module(f"benchmarks.{suite}").measure(bench):
                lines.append(_line(row))
                click.echo(lines[-1])
        if len(lines) > 2:
            _replace(suite, "\n".join(lines))
    _replace("machine", _machine())


def _line(row: Row) -> str:
    theirs, ratio = row.theirs, ""
    if theirs:
        ratio = f"{theirs.seconds / row.ours.seconds:.{1 + (theirs < row.ours)}f}"
    cells = row.job, _cost(row.ours), row.peer if theirs else "", _cost(theirs), ratio, row.note
    return f"| {' | '.join(cells)} |"


def _cost(timing: Timing | None) -> str:
    if timing is None:
        return ""
    return f"{timing.seconds:.{2 if timing.seconds < 10 else 1}f} s, {timing.peak_mb:,.0f} MB"


def _machine() -> str:
    cpu = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", cpu.read_text()) if cpu.exists() else None
    return (
        f"Measured on {os.cpu_count()} cores ({model[1] if model else platform.machine()}), "
        f"{platform.system()}, Python {platform.python_version()} and DuckDB {version('duckdb')}."
    )


def _replace(name: str, text: str) -> None:
    PAGE.write_text(fill(PAGE.read_text(), name, text))


main()
