from pathlib import Path

import click

from binstore.cli.leaderboards import print_leaderboard
from binstore.cli.messages import say
from binstore.cli.options import FILE, with_store
from binstore.demo.run import demo
from binstore.ranking.selection import Selection
from binstore.store import Store


@click.command("demo")
@click.option(
    "--folder",
    type=FILE,
    default="binstore-demo",
    show_default=True,
    help="Where to put the simulated files and the page.",
)
@click.option("--seed", default=1, show_default=True, help="Seed of the simulation.")
@with_store
def command(store: Store, folder: Path, seed: int) -> None:
    """Simulate four small benchmarks, load them and write their page."""
    page = demo(store, folder, seed=seed)
    print_leaderboard(store, Selection(scoring="default"))
    say(
        f"\nOpen {page} in a browser, or ask {store.path}:\n"
        '  binstore sql "SELECT run, avg(ari_bp) FROM scores GROUP BY run"\n'
        "To clear the demo away: binstore remove --dataset NAME, for each of the four."
    )
