import sys
from pathlib import Path

import click

from binstore.cli.options import FILE, with_store
from binstore.cli.tables import MARKUP_FORMATS, show
from binstore.sql.query import FILE_FORMATS, ask, explained
from binstore.store import Store


@click.command("sql")
@click.argument("query")
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", *MARKUP_FORMATS, *FILE_FORMATS]),
    default="table",
    show_default=True,
)
@click.option("--allow", multiple=True, type=FILE, help="A file or folder that the query may use.")
@with_store
def command(store: Store, query: str, output_format: str, allow: tuple[Path, ...]) -> None:
    """Answer a query in DuckDB's SQL; - reads it from standard input.

    \b
    binstore sql "SHOW TABLES"
    binstore sql "SELECT run, ari_bp, nmi_seq FROM scores ORDER BY ari_bp DESC"
    binstore sql --format markdown "SELECT run, round(score, 3) AS score FROM leaderboard"
    binstore sql "SELECT dataset, sample, assembly, run, scoring,
        ari(bin, genome, shared_bp) AS ari FROM contingency GROUP BY ALL"
    """
    query = sys.stdin.read() if query == "-" else query
    with store.read(allow=allow) as session, explained():
        if (result := ask(session, query)) is not None:
            show(session, result, output_format)
