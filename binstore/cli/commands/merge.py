from pathlib import Path

import click

from binstore.cli.messages import say
from binstore.cli.options import FILE, with_store
from binstore.errors import counted
from binstore.operations.merge.run import merge
from binstore.store import Store


@click.command("merge")
@click.argument("others", nargs=-1, required=True, type=FILE, metavar="OTHER.duckdb...")
@with_store
def command(store: Store, others: tuple[Path, ...]) -> None:
    """Add other databases to this one, scores included.

    What both hold alike is kept once. A run, truth or scoring that differs under one name is
    refused, and then nothing changes.
    """
    say(f"{counted(merge(store, others), 'run')} added")
