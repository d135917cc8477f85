import click

from binstore.cli.leaderboards import print_leaderboard
from binstore.cli.options import named, with_store
from binstore.display.markup import MARKUPS
from binstore.ranking.leaderboard import rankable
from binstore.sql.query import FILE_FORMATS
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
    print_leaderboard(store, output_format, **choice)
