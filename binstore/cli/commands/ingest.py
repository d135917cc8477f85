from typing import Any

import click

from binstore.cli.messages import say
from binstore.cli.options import FILE, named, with_store
from binstore.errors import counted
from binstore.ingest.parts import RUN_FORMATS
from binstore.ingest.run import ingest
from binstore.metrics.catalog import KINDS
from binstore.store import Store
from binstore.taxonomy.lineage import RANKS


@click.command("ingest")
@named("dataset", "The dataset to add to; it is created if need be.", required=True)
@click.argument("runs", nargs=-1, type=click.Path(), metavar="[RUN]...")
@click.option("--truth", multiple=True, type=click.Path(), help="The true binning.")
@click.option(
    "--contigs",
    multiple=True,
    type=click.Path(),
    help="The assembly, as FASTA, FASTQ, GFA, .fai, or a table of depths or lengths.",
)
@click.option("--sheet", type=FILE, help="A table of runs: run, path, and any other columns.")
@click.option("--kind", type=click.Choice(KINDS), help="[default: genome, unless the files tell]")
@click.option("--taxonomy", type=FILE, help="An NCBI dump, as folder or archive, for taxon ids.")
@click.option(
    "--truth-rank",
    type=click.Choice(RANKS, case_sensitive=False),
    metavar="RANK",
    help="The truth is taxonomic labels: take their taxa at this rank as the genomes.",
)
@named("sample", "The sample of the files. With patterns: only these samples.", multiple=True)
@click.option(
    "--format",
    type=click.Choice(RUN_FORMATS),
    metavar="FORMAT",
    help="The format of the runs, if their content leaves doubt: contig-bin, bin-contig, "
    "or a tool such as metabat2.",
)
@click.option("--unbinned", multiple=True, metavar="LABEL", help="A label that is no bin.")
@click.option(
    "--rename",
    nargs=2,
    metavar="REGEX TEXT",
    help="Replace a part of the contig names in the runs, such as a sample prefix.",
)
@click.option(
    "--costs",
    multiple=True,
    type=click.Path(),
    help="Time and memory of runs: Snakemake benchmarks, output of time -v, or a Nextflow trace.",
)
@click.option("--quality", multiple=True, type=click.Path(), help="CheckM or CheckM2 reports.")
@click.option("--genome-info", type=FILE, help="A table of genome, group and other columns.")
@click.option("--sample-info", type=FILE, help="A table of sample and other columns.")
@with_store
def command(store: Store, **options: Any) -> None:
    """Load binnings and score them.

    A RUN is a table, a folder of FASTA bins, LABEL=PATH, or a quoted pattern with {run} and
    {sample}. So are --costs and --quality; --truth and --contigs take {sample}.
    Unchanged files are skipped, and bad input changes nothing.

    \b
    binstore ingest --dataset gut --truth truth.binning metabat=metabat/bins vamb=clusters.tsv
    binstore ingest --dataset ecoli --truth 'truth/{sample}.tsv' 'out/{sample}/{run}_bins.tsv'
    """
    done = ingest(store, **options)
    parts = [f"{counted(done.added, 'run')} added"]
    parts += [f"{done.replaced:,} replaced"] * bool(done.replaced)
    parts += [f"{done.unchanged:,} unchanged"] * bool(done.unchanged)
    parts += [f"{counted(done.truths, 'truth')} loaded"] * bool(done.truths)
    say(f"{done.dataset} ({done.kind}): {', '.join(parts)}")
