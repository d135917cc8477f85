from typing import Any

import click

from binstore.cli.messages import say
from binstore.cli.options import FILE, named, with_store
from binstore.report import report
from binstore.store import Store


@click.command("report")
@click.option(
    "-o", "--output", type=FILE, default="leaderboard.html", show_default=True, help="The page."
)
@named("dataset", "Only this dataset.")
@click.option("--title", metavar="TEXT", help="The heading of the page.")
@click.option("--description", metavar="TEXT", help="What the benchmark is about.")
@with_store
def command(store: Store, **options: Any) -> None:
    """Write the leaderboard as one HTML page that opens offline."""
    say(f"wrote {report(store, **options)}")
