from typing import Any

import click

from binstore.cli.messages import say
from binstore.cli.options import completing, named, with_store
from binstore.errors import counted
from binstore.operations.export import export
from binstore.operations.export_binnings import RUN_FORMATS
from binstore.sql.query import FILE_FORMATS
from binstore.store import Store


@click.command("export")
@click.option("-o", "--output", type=click.Path(), help="[default: standard output]")
@click.option(
    "--format",
    type=click.Choice([*RUN_FORMATS, *FILE_FORMATS]),
    help="[default: cami; for a view, as the file's name ends, else tsv]",
)
@named("dataset", "Only this dataset.")
@named("sample", "Only this sample.")
@named("assembly", "Only this assembly.")
@named("run", "Only this run.")
@click.option("--truth", is_flag=True, help="Write the truth instead of the runs.")
@click.option(
    "--view",
    metavar="NAME",
    shell_complete=completing("SHOW TABLES"),
    help="Write this view instead of the runs.",
)
@click.option("--force", is_flag=True, help="Replace files that exist.")
@with_store
def command(store: Store, **options: Any) -> None:
    """Write runs for other tools, or a view as a file.

    \b
    binstore export --dataset gut -o 'cami/{run}.binning'
    binstore export --dataset ecoli --format plaseval -o '{sample}/{run}.tsv'
    binstore export --view scores -o scores.parquet
    """
    if written := export(store, **options):
        say(f"wrote {written[0] if len(written) == 1 else counted(len(written), 'file')}")
