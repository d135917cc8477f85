"""What all commands share: the database options, completion, and errors without a traceback."""

import errno
import functools
import signal
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import click
import duckdb

from binstore.cli.messages import messages_shown, printable
from binstore.errors import BinstoreError
from binstore.metrics.catalog import RANKING_METRICS
from binstore.ranking.refresh import ScoredStore
from binstore.store.session import TABLE_OF_NAMES

Callback = Callable[..., None]
FILE = click.Path(path_type=Path)
"""Completes file names, and leaves the checks to the library."""


def with_store(callback: Callback) -> Callback:
    """Give a command --db, --threads and --memory, and pass it the ``Store`` first."""

    @click.option(
        "--db",
        type=FILE,
        metavar="FILE",
        help="The database.  [default: $BINSTORE_DB, else binstore.duckdb]",
    )
    @click.option("--threads", type=click.IntRange(min=1), metavar="N", help="Cores to use.")
    @click.option("--memory", metavar="SIZE", help="Memory to use, such as 4GB.")
    @functools.wraps(callback)
    def run(db: Path | None, threads: int | None, memory: str | None, **options: Any) -> None:
        # A scheduler's request to stop then ends workers and scratch files, as Ctrl-C does.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            with messages_shown():
                callback(ScoredStore(db, threads=threads, memory=memory), **options)
        except (BinstoreError, duckdb.Error, OSError, MemoryError) as error:
            if getattr(error, "errno", None) == errno.EPIPE:
                raise  # click ends quietly when the reader of the output has had enough.
            lines = (str(error) or "out of memory").split("\n")
            label = click.style("error:", fg="red", bold=True)
            click.echo(f"{label} " + "\n".join(map(printable, lines)), err=True)
            raise SystemExit(1) from error
        except RuntimeError as error:
            if "interrupted" in str(error):  # DuckDB's form of Ctrl-C
                raise KeyboardInterrupt from error
            raise

    return run


def completing(query: str) -> Callable[[click.Context, click.Parameter, str], list[str]]:
    """Complete an option with the names that a query finds in the database."""

    def complete(ctx: click.Context, _: click.Parameter, start: str) -> list[str]:
        with (
            suppress(BinstoreError, duckdb.Error),
            ScoredStore(ctx.params.get("db")).read() as session,
        ):
            return sorted({name for name in session.column(query) if name.startswith(start)})
        return []

    return complete


def named(what: str, help: str, **settings: Any) -> Callable[[Callback], Callback]:
    """Add --dataset, --sample, --assembly, --run or --scoring, completed from the database."""
    return click.option(
        f"--{what}",
        metavar="NAME",
        help=help,
        shell_complete=completing(
            f"SELECT {what} FROM {TABLE_OF_NAMES[what]} WHERE {what} NOTNULL"
        ),
        **settings,
    )


rank_by_option = click.option(
    "--rank-by",
    metavar="METRIC",
    shell_complete=lambda _ctx, _param, start: [m for m in RANKING_METRICS if m.startswith(start)],
    help="Any metric, or CAMI II's rank_sum.  [default: the dataset's own, such as recovery_bp]",
)
