from typing import Any

import click

from binstore.cli.messages import say
from binstore.cli.options import FILE, named, with_store
from binstore.errors import counted
from binstore.formats.estimates import ESTIMATORS
from binstore.operations.score import score
from binstore.store import Store
from binstore.taxonomy.lineage import RANKS


@click.command("score")
@click.option("--name", required=True, metavar="SCORING", help="What to call these settings.")
@named("dataset", "Only this dataset.")
@click.option("--min-length", type=int, default=0, metavar="N", help="Leave out shorter contigs.")
@click.option(
    "--alpha",
    default=0.5,
    show_default=True,
    metavar="A",
    help="In the dissimilarity, a length weighs length^A.",
)
@click.option("--exclude-genomes", type=FILE, help="A file of genomes to leave out, one a line.")
@click.option("--only-genomes", type=FILE, help="A file of the genomes to keep, one a line.")
@click.option(
    "--drop-smallest",
    default=0.0,
    metavar="PERCENT",
    help="Drop the smallest bins, up to this share of the binned bp, from the average purity; "
    "in taxon datasets, from all scores.",
)
@click.option(
    "--min-bin-size",
    default=0,
    metavar="BP",
    help="Against a truth, count smaller bins as unbinned.",
)
@click.option("--min-bin-contigs", default=0, metavar="N", help="Likewise, bins of fewer contigs.")
@click.option(
    "--truth-rank",
    type=click.Choice(RANKS, case_sensitive=False),
    metavar="RANK",
    help="Count the true genomes of one taxon at this rank, such as species, as one.",
)
@click.option("--taxonomy", type=FILE, help="An NCBI dump for that, unless ingest had one.")
@click.option(
    "--high-quality",
    metavar="LIMITS",
    help="Estimated completeness and contamination of a high-quality MAG.  [default: '>90,<5']",
)
@click.option(
    "--medium-quality", metavar="LIMITS", help="The same for medium quality.  [default: '>50,<10']"
)
@click.option(
    "--estimates-from",
    type=click.Choice(ESTIMATORS, case_sensitive=False),
    help="The program whose estimates count.  [default: the one that covers most runs]",
)
@click.option("--require-gunc", is_flag=True, help="A good MAG must also pass GUNC.")
@with_store
def command(store: Store, **options: Any) -> None:
    """Score the stored runs under other settings.

    No file is read again, and later runs get this scoring too.

    \b
    binstore score --name long --min-length 2500
    binstore leaderboard --scoring long
    binstore score --name strict --high-quality '>=95,<=2' --require-gunc
    """
    say(f"{options['name']}: {counted(score(store, **options), 'run')} scored")
