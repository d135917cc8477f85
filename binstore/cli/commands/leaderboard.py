import click

from binstore.cli.messages import printable, say
from binstore.cli.options import named, with_store
from binstore.cli.tables import print_table, show
from binstore.query import FILE_FORMATS
from binstore.ranking import rankable, select_leaderboard
from binstore.ranking.markup import MARKUPS
from binstore.ranking.summary import summaries
from binstore.store import Store


@click.command("leaderboard")
@named("dataset", "Only this dataset.")
@named("scoring", "The scoring to show.", default="default", show_default=True)
@click.option(
    "--rank-by",
    metavar="METRIC",
    shell_complete=lambda _ctx, _param, start: [m for m in rankable() if m.startswith(start)],
    help="Any metric, or CAMI II's rank_sum.  [default: sample_f1_bp, or dissimilarity]",
)
@click.option("--rank", "taxon_rank", metavar="RANK", help="For taxon datasets: only this rank.")
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", *MARKUPS, *FILE_FORMATS]),
    default="table",
    show_default=True,
    help="The file formats have every column.",
)
@with_store
def command(store: Store, output_format: str, **choice: str | None) -> None:
    """Rank the runs, and say how sure the ranking is."""
    with store.read() as session:
        select_leaderboard(session, **choice)
        if output_format in FILE_FORMATS:
            show(session, session.connection.table("chosen"), output_format)
            return
        tables = summaries(session.records("FROM chosen"))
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
