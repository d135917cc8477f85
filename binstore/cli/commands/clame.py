from typing import Any

import click

from binstore.cli.messages import say
from binstore.cli.options import FILE, named, with_store
from binstore.errors import counted
from binstore.operations.clame.run import clame
from binstore.store import Store


@click.command("clame")
@click.argument("reads", type=FILE, nargs=-1, required=True)
@named("dataset", "The dataset to add to; it is created if need be.", required=True)
@named("run", "The label to store the bins under.", required=True)
@named("sample", "The sample that the reads are.")
@click.option(
    "--min-size", type=int, metavar="N", help="The fewest reads in a bin.  [default: 1000]"
)
@click.option(
    "--overlap", default=70, show_default=True, metavar="B", help="Bases that must match exactly."
)
@click.option(
    "--preset",
    type=click.Choice(["default", "paper"]),
    default="default",
    help="The paper's method joins no pieces, ignores mates and mixes more genomes.",
)
@click.option("--cut", type=float, metavar="MADS", help="The first cut for outliers.  [default: 3]")
@click.option(
    "--tolerance",
    type=float,
    metavar="T",
    help="Stop once 3 sd / mean is at most 1 + T.  [default: -0.25; paper: 0.5]",
)
@click.option("--fasta", type=FILE, metavar="DIR", help="Also write a FASTA file per bin here.")
@click.option(
    "--fastq", type=FILE, metavar="DIR", help="Also write paired FASTQ files per bin here."
)
@with_store
def command(store: Store, **options: Any) -> None:
    """Bin reads by their exact overlaps, as CLAME does.

    READS are FASTA or FASTQ files: R1 and R2, several lanes, or interleaved. Mates are found by
    their names. READS may also be one ready graph: CLAME's .result, an edge list, PAF or GFA. The
    bins are stored as a run, and scored if the sample has a truth.

    \b
    binstore clame --dataset soil --run clame --fastq bins/ R1.fastq.gz R2.fastq.gz
    binstore sql "FROM mad_rounds WHERE run = 'clame'"
    """
    done = clame(store, **options)
    pairs = f" ({counted(done.n_pairs, 'pair')})" if done.n_pairs else ""
    say(
        f"{options['run']}: {counted(done.n_bins, 'bin')} with {done.n_binned:,} of "
        f"{counted(done.n_reads, 'read')}{pairs}, from {counted(done.n_edges, 'edge')}"
    )
