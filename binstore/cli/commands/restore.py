from pathlib import Path

import click

from binstore.cli.messages import say
from binstore.cli.options import FILE, with_store
from binstore.operations.archive import restore
from binstore.store import Store


@click.command("restore")
@click.argument("folder", type=FILE)
@with_store
def command(store: Store, folder: Path) -> None:
    """Create a database from a folder that dump wrote."""
    restore(store, folder)
    say(f"wrote {store.path}")
