import click

from binstore.cli.messages import say
from binstore.cli.options import with_store
from binstore.store import Store


@click.command("compact")
@with_store
def command(store: Store) -> None:
    """Shrink the file after runs were removed or replaced."""
    saved = max(0, store.compact())
    say(f"{store.path}: {store.path.stat().st_size / 1e6:.1f} MB, {saved / 1e6:.1f} MB less")
