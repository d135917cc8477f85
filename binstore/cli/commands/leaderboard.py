import click

from binstore.cli.leaderboards import print_leaderboard
from binstore.cli.options import named, rank_by_option, with_store
from binstore.display.markup import MARKUPS
from binstore.ranking.selection import Selection
from binstore.sql.query import FILE_FORMATS
from binstore.store import Store


@click.command("leaderboard")
@named("dataset", "Only this dataset. May be repeated.", multiple=True)
@named("sample", "Rank on this sample only. May be repeated.", multiple=True)
@named("run", "Only this run, or those that fit a pattern such as 'metabat*'.", multiple=True)
@named("scoring", "The scoring to show.", default="default", show_default=True)
@rank_by_option
@click.option("--rank", metavar="RANK", help="For taxon datasets: only this rank.")
@click.option(
    "--group-by",
    multiple=True,
    metavar="NAME",
    help="Rank groups of runs that agree in tool, version or a parameter. May be repeated.",
)
@click.option("--overall", is_flag=True, help="Rank over the datasets, each weighing alike.")
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", *MARKUPS, *FILE_FORMATS]),
    default="table",
    show_default=True,
    help="The file formats have every column.",
)
@with_store
def command(
    store: Store,
    dataset: tuple[str, ...],
    sample: tuple[str, ...],
    run: tuple[str, ...],
    scoring: str,
    rank_by: str | None,
    rank: str | None,
    group_by: tuple[str, ...],
    overall: bool,
    output_format: str,
) -> None:
    """Rank the runs, and say how sure the ranking is."""
    selection = Selection(dataset, scoring, rank, rank_by, sample, run, group_by)
    print_leaderboard(store, selection, output_format, overall=overall)
