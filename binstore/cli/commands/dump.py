from pathlib import Path

import click

from binstore.cli.messages import say
from binstore.cli.options import FILE, with_store
from binstore.operations.archive import dump
from binstore.store import Store


@click.command("dump")
@click.argument("folder", type=FILE)
@with_store
def command(store: Store, folder: Path) -> None:
    """Write the whole database to a new folder, as Parquet."""
    say(f"wrote {len(dump(store, folder))} tables to {folder}")
