"""The leaderboard on standard output."""

from collections.abc import Sequence
from itertools import groupby, islice

import click

from binstore.cli.messages import printable, say
from binstore.cli.tables import MAX_ROWS, print_table, show
from binstore.display.markup import MARKUPS
from binstore.display.summary import Summary, overall_summaries, summaries
from binstore.display.values import declared
from binstore.ranking.leaderboard import leaderboard, leaderboard_table
from binstore.ranking.selection import Selection
from binstore.sql.query import FILE_FORMATS
from binstore.store import Record, Store


def print_leaderboard(
    store: Store, selection: Selection, output_format: str = "table", *, overall: bool = False
) -> None:
    with store.read() as session:
        if output_format in FILE_FORMATS:
            show(session, leaderboard_table(session, selection, overall=overall), output_format)
            return
        rows = leaderboard(session, selection, overall=overall)
        has_estimates = any(declared(row["metric"]).needs == "estimates" for row in rows)
        criteria = session.records("FROM mag_criteria") if has_estimates else []
    best = _best(rows)
    if len(best) < len(rows):
        say(f"These are the best {MAX_ROWS:,} runs. For all of them, add --format tsv.")
    if not rows:
        say(
            "There is nothing to rank: no run has a truth or estimates of completeness. "
            "Add them with ingest --truth or --quality, or compare the runs with one another."
        )
    by_board = {(row["dataset"], row["scoring"]): row for row in criteria}
    print_summaries((overall_summaries if overall else summaries)(best, by_board), output_format)


def print_summaries(tables: Sequence[Summary], output_format: str) -> None:
    for n, table in enumerate(tables):
        if n:
            click.echo()
        if output_format in MARKUPS:
            click.echo(MARKUPS[output_format](table))
        else:
            click.secho(printable(table.title) + "\n", bold=True)
            print_table(table.columns, table.rows)
            if table.legend:
                click.secho("".join(f"\n{printable(line)}" for line in table.legend), dim=True)


def _best(rows: list[Record]) -> list[Record]:
    keys = ("dataset", "kind", "scoring", "taxon_rank")
    boards = groupby(rows, lambda row: [row.get(key) for key in keys])
    return [row for _, board in boards for row in islice(board, MAX_ROWS)]
