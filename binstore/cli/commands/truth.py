from typing import Any

import click

from binstore.cli.messages import say
from binstore.cli.options import named, with_store
from binstore.errors import counted
from binstore.ingest.alignments import Rule, truth
from binstore.store import Store


@click.command("truth", context_settings={"show_default": True})
@named("dataset", "The plasmid dataset; it is created if need be.", required=True)
@click.argument("hits", type=click.Path())
@click.option("--contigs", type=click.Path(), help="BLAST's queries: FASTA, or a table of lengths.")
@click.option("--references", type=click.Path(), help="BLAST's subjects, likewise.")
@named("sample", "The sample that the files belong to.")
@click.option("--run", metavar="LABEL", help="Store a run: the sequences are a tool's plasmids.")
@click.option(
    "--min-identity",
    type=float,
    default=Rule.min_identity,
    metavar="PERCENT",
    help="Ignore hits that are less similar.",
)
@click.option(
    "--min-coverage",
    type=float,
    default=Rule.min_coverage,
    metavar="PERCENT",
    help="How much of a contig its hits on a plasmid must cover together.",
)
@click.option("--min-length", default=Rule.min_length, metavar="BP", help="Ignore shorter contigs.")
@click.option(
    "--max-plasmid-length",
    default=Rule.max_plasmid_length,
    metavar="BP",
    help="Longer references are chromosomes.",
)
@with_store
def command(store: Store, **options: Any) -> None:
    """Build a plasmid truth from alignments.

    HITS is from blastn -outfmt 6 or minimap2 -c -P, with the contigs as the query and the closed
    genome as the target. PAF holds all lengths; BLAST needs --references, and --contigs unless the
    assembly is ingested. All paths take {sample}.

    \b
    binstore truth --dataset ecoli 'hits/{sample}.paf'
    binstore truth --dataset ecoli blast.tsv --contigs draft.fasta --references closed.fasta
    binstore truth --dataset ecoli --run plasmidspades 'spades/{sample}.paf'
    """
    done = truth(store, **options)
    what = (
        counted(done.truths, "truth") if done.truths else counted(done.added + done.replaced, "run")
    )
    say(f"{done.dataset} ({done.kind}): {what} loaded")
