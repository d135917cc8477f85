from typing import Any

import click

from binstore.cli.messages import printable, say
from binstore.cli.options import FILE, named, with_store
from binstore.cli.tables import print_table
from binstore.errors import counted
from binstore.store import Store
lazy from binstore.operations.refine.run import refine

_COMPARED = (
    "purity_bp", "completeness_bp", "sample_f1_bp", "avg_purity_bp", "recovery_bp",
    "high_quality_genomes", "plasmid_precision_bp", "plasmid_recall_bp", "dissimilarity",
)  # fmt: skip


@click.command("refine")
@named("dataset", "The dataset of the run.", required=True)
@named("run", "The run whose bins to filter.", required=True)
@named("sample", "Only this sample.")
@named("assembly", "Only this assembly.")
@click.option(
    "--by",
    default="coverage",
    show_default=True,
    metavar="VARIABLE",
    help="coverage, gc, length, degree, or the title of a column of --values.",
)
@click.option("--name", metavar="LABEL", help="The new run.  [default: RUN-mad-VARIABLE]")
@click.option("--values", type=FILE, help="A table of contigs with a column for the variable.")
@click.option("--graph", type=FILE, help="For degree: GFA, PAF, an edge list, or reads to overlap.")
@click.option(
    "--cut", default=3.0, show_default=True, metavar="MADS", help="The first cut for outliers."
)
@click.option(
    "--tolerance",
    default=0.5,
    show_default=True,
    metavar="T",
    help="Stop once 3 sd / mean is at most 1 + T.",
)
@with_store
def command(store: Store, **options: Any) -> None:
    """Remove outliers from the bins of a run, and store the result as a new run.

    Outliers lie several median absolute deviations (MADs) from their bin's median. Paths take
    {sample} and {assembly}.

    \b
    binstore refine --dataset gut --run metabat --by coverage
    binstore refine --dataset gut --run metabat --by coding_density --values genes.tsv
    """
    done = refine(store, **options)
    say(
        printable(f"{done.run}: {done.n_removed:,} of {counted(done.n_filtered, 'contig')} removed")
    )
    if changes := _changes(store, options, done.run):
        print_table(["metric", "before", "after", "change"], changes)


def _changes(store: Store, options: dict[str, Any], run: str) -> list[tuple[object, ...]]:
    """Compare the two runs' mean scores over the samples that were just refined."""
    with store.read() as session:
        means = session.records(
            f"""SELECT bool_and(proven) AS proven, favg(COLUMNS({list(_COMPARED)}))
            FROM (
                FROM scores
                WHERE dataset = $dataset AND scoring = 'default' AND run IN ($parent, $run)
                    AND ($sample IS NULL OR sample = $sample)
                    AND ($assembly IS NULL OR assembly = $assembly)
                QUALIFY count(*) OVER (PARTITION BY sample, assembly) = 2
            )
            GROUP BY run ORDER BY run = $run""",
            dataset=options["dataset"],
            sample=options["sample"],
            assembly=options["assembly"],
            parent=options["run"],
            run=run,
        )
    if any(mean["proven"] is False for mean in means):
        say("The dissimilarities are unproven upper bounds; compare --budget can improve them.")
    pairs = ((name, means[0][name], means[1][name]) for name in _COMPARED if means)
    return [(name, old, new, new - old) for name, old, new in pairs if None not in (old, new)]
