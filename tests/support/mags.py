"""Small quality reports."""

from tests.support.basics import table


def checkm2(*bins):
    """A report of (name, completeness, contamination), or with the size and contigs after them."""
    titles = "Name Completeness Contamination Genome_Size Total_Contigs".split()  # noqa: SIM905
    return table(" ".join(titles[: len(bins[0]) if bins else 3]), bins)


def gtdbtk(**species):
    """A summary that gives each bin a species, written as 'Genus name'."""
    lineages = [
        (name, f"d__Bacteria;p__P;c__C;o__O;f__F;g__{taxon.split()[0]};s__{taxon}")
        for name, taxon in species.items()
    ]
    return table("user_genome classification", lineages)
