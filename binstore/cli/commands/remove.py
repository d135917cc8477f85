from typing import Any

import click

from binstore.cli.messages import say
from binstore.cli.options import named, with_store
from binstore.errors import counted
from binstore.operations.remove import remove
from binstore.store import Store


@click.command("remove")
@named("dataset", "The dataset. It goes whole unless you name something in it.")
@named("sample", "Only this sample.")
@named("assembly", "Only this assembly.")
@named("run", "Only this run.")
@named("scoring", "Only this scoring.")
@with_store
def command(store: Store, **options: Any) -> None:
    """Take out a run, sample, assembly, dataset or scoring."""
    n_runs = counted(remove(store, **options), "run")
    say(f"removed the scoring from {n_runs}" if options["scoring"] else f"removed {n_runs}")
