from typing import Any

import click

from binstore.cli.messages import say
from binstore.cli.options import named, with_store
from binstore.errors import counted
from binstore.ingest.alignments import truth
from binstore.ingest.references.rule import Rule
from binstore.store import Store


@click.command("truth", context_settings={"show_default": True})
@named("dataset", "The dataset; it is created if need be.", required=True)
@click.argument("hits", type=click.Path(), required=False)
@click.option(
    "--kind",
    type=click.Choice(["genome", "plasmid"], case_sensitive=False),
    help="What the bins stand for.  [default: the dataset's kind; for a new one, genome if the "
    "references are a folder or there are no hits]",
)
@click.option(
    "--references",
    type=click.Path(),
    help="A folder or pattern with a FASTA file per genome. For plasmids, BLAST's subjects.",
)
@click.option("--contigs", type=click.Path(), help="The assembly to align, or BLAST's queries.")
@click.option(
    "--genome-info", type=click.Path(), help="A table of the genomes' lineages or groups."
)
@named("sample", "The sample that the files belong to.")
@named("assembly", "The assembly, where a sample has several.")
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
    help="How much of a contig its hits on a genome or plasmid must cover for a label.",
)
@click.option(
    "--margin",
    type=float,
    default=Rule.margin,
    metavar="POINTS",
    help="Ignore a hit that lies under one to another genome whose identity is higher by more.",
)
@click.option(
    "--min-length",
    default=Rule.min_length,
    metavar="BP",
    help="For plasmids, ignore shorter contigs.",
)
@click.option(
    "--max-plasmid-length",
    default=Rule.max_plasmid_length,
    metavar="BP",
    help="For plasmids, longer references are chromosomes.",
)
@with_store
def command(store: Store, **options: Any) -> None:
    """Build a truth from reference genomes.

    HITS is from minimap2 -c -P or blastn -outfmt 6, with the contigs as the query. For genomes it
    may be left out: minimap2 then aligns --contigs. BLAST gives no lengths, so it needs
    --references, and --contigs unless the assembly is ingested. All paths take {sample}, and
    those of hits and contigs {assembly}.

    \b
    binstore truth --dataset mock --kind genome --references genomes --contigs contigs.fa
    binstore truth --dataset mock --kind genome --references genomes 'hits/{sample}/{assembly}.paf'
    binstore truth --dataset ecoli --kind plasmid 'hits/{sample}.paf'
    binstore truth --dataset ecoli --run plasmidspades 'spades/{sample}.paf'
    """
    done = truth(store, **options)
    counts = {"truth": done.truths, "run": done.added + done.replaced}
    loaded = [f"{counted(n, what)} loaded" for what, n in counts.items() if n]
    if options["genome_info"]:
        loaded.append("genomes described")
    say(f"{done.dataset} ({done.kind}): {', '.join(loaded) or 'nothing changed'}")
