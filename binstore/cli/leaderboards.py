"""The leaderboard on standard output."""

import click

from binstore.cli.messages import printable, say
from binstore.cli.tables import MAX_ROWS, print_table, show
from binstore.display.markup import MARKUPS
from binstore.display.summary import summaries
from binstore.ranking.leaderboard import select_leaderboard
from binstore.sql.query import FILE_FORMATS
from binstore.store import Store


def print_leaderboard(store: Store, output_format: str, **choice: str | None) -> None:
    with store.read() as session:
        select_leaderboard(session, **choice)
        if output_format in FILE_FORMATS:
            show(session, session.connection.table("chosen"), output_format)
            return
        rows = session.records(
            """FROM chosen
            QUALIFY row_number() OVER (PARTITION BY dataset, scoring, taxon_rank ORDER BY rowid)
                <= $n
            ORDER BY rowid""",
            n=MAX_ROWS,
        )
        if len(rows) < session.value("SELECT count(*) FROM chosen"):
            say(f"These are the best {MAX_ROWS:,} runs. For all of them, add --format tsv.")
    tables = summaries(rows)
    if not tables:
        say(
            "There is nothing to rank: no run has a truth. Add one with ingest --truth, or compare."
        )
    for n, table in enumerate(tables):
        click.echo("\n" * bool(n), nl=False)
        if output_format in MARKUPS:
            click.echo(MARKUPS[output_format](table))
        else:
            click.secho(printable(table.title) + "\n", bold=True)
            print_table(table.columns, table.rows)
            click.secho("".join(f"\n{line}" for line in table.legend), dim=True)
