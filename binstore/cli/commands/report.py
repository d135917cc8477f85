from typing import Any

import click

from binstore.cli.messages import say
from binstore.cli.options import FILE, named, rank_by_option, with_store
from binstore.report.run import report
from binstore.store import Store


@click.command("report")
@click.option(
    "-o",
    "--output",
    type=FILE,
    metavar="FILE",
    default="leaderboard.html",
    show_default=True,
    help="The page. It replaces only an earlier page.",
)
@named("dataset", "Only this dataset. May be repeated.", multiple=True)
@named("sample", "Only this sample. May be repeated.", multiple=True)
@named("run", "Only this run, or those that fit a pattern such as 'metabat*'.", multiple=True)
@named("scoring", "Only this scoring.")
@rank_by_option
@click.option("--title", metavar="TEXT", help="The heading of the page.")
@click.option("--description", metavar="TEXT", help="Plain text to put under the heading.")
@click.option(
    "--section",
    "sections",
    type=FILE,
    metavar="FILE",
    multiple=True,
    help="A file with one SQL query, to add as a table. Its first comment is the title.",
)
@click.option(
    "--templates", type=FILE, metavar="DIR", help="Templates that replace the built-in ones."
)
@with_store
def command(store: Store, **options: Any) -> None:
    """Write the leaderboard and its charts as one HTML page that opens offline.

    \b
    binstore report -o leaderboard.html --title "Gut binning benchmark"
    """
    say(f"wrote {report(store, **options)}")
