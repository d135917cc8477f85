from typing import Any

import click

from binstore.cli.messages import say
from binstore.cli.options import FILE, named, with_store
from binstore.errors import counted
from binstore.operations.constraints import constraints
from binstore.store import Store
from binstore.taxonomy.lineage import RANKS


@click.command("constraints")
@named("dataset", "The dataset that holds the labels.", required=True)
@named("sample", "The sample, if there are several.")
@named("assembly", "The assembly, if the sample has several.")
@named("run", "The taxonomic run to take them from.  [default: the truth]")
@click.option(
    "--rank",
    type=click.Choice(RANKS, case_sensitive=False),
    metavar="RANK",
    help="Link the contigs of one taxon at this rank.  [default: the labels' own, else species]",
)
@click.option("--min-length", type=int, default=0, metavar="N", help="Leave out shorter contigs.")
@click.option("--against", metavar="DATASET", help="Judge the pairs by this dataset's truth.")
@click.option("-o", "--output", type=FILE, help="The file to write.  [default: standard output]")
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
@with_store
def command(store: Store, **options: Any) -> None:
    """Write must-link constraints from taxonomic labels.

    The file is for SolidBin's --priori_ml_list. Where there is a truth, it tells their accuracy.

    \b
    binstore constraints --dataset taxa --run kraken2 --min-length 1000 -o links.csv
    """
    done = constraints(store, **options)
    taxa = f"{done.n_taxa:,} {'taxon' if done.n_taxa == 1 else 'taxa'}"
    say(f"{counted(done.n_pairs, 'pair')} of {counted(done.n_contigs, 'contig')} in {taxa}")
    if done.accuracy is not None:
        judged = counted(done.n_judged, "pair")
        say(
            f"accuracy {done.accuracy:.4f}, over the {judged} that the truth of {done.truth} labels"
        )
    elif done.truth:
        say(f"the truth of {done.truth} labels none of the pairs")
