"""The kinds of dataset, each with all that sets it apart."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from binstore.metrics.catalog import METRICS, RANKING_METRICS, TAXON_DEFINITIONS, Metric

KindName = Literal["genome", "plasmid", "taxon"]


class Kind(NamedTuple):
    name: str
    """Also what a true bin is called."""
    plural: str
    default_metric: str
    headline: Mapping[str, str]
    """The metrics that stand beside the ranking, by their short titles."""
    legend: str = ""
    other_rankings: tuple[str, ...] = ()
    """What else the field usually ranks by."""
    counts_copies: bool = False
    """A bin may list a contig several times, and runs are judged by their dissimilarity."""
    judges_unlabelled: bool = False
    """A contig that the truth lacks is chromosomal and so wrong, where otherwise it is unknown."""
    bins_are_taxa: bool = False

    @property
    def metrics(self) -> dict[str, Metric]:
        """Its metrics, each with the definition that holds for it."""
        own = TAXON_DEFINITIONS if self.bins_are_taxa else {}
        return {
            name: metric._replace(definition=own.get(name, metric.definition))
            for name, metric in METRICS.items()
            if self.name in metric.kinds
        }

    @property
    def rankable(self) -> list[str]:
        return [name for name, metric in RANKING_METRICS.items() if self.name in metric.kinds]


GENOME = Kind(
    "genome",
    "genomes",
    "recovery_bp",
    {
        "purity": "purity_bp",
        "compl.": "completeness_bp",
        "ARI": "ari_bp",
        "HQ": "high_quality_genomes",
    },
    legend="All by bp; HQ counts high-quality genomes.",
    other_rankings=("high_quality_genomes", "sample_f1_bp", "avg_f1_bp", "ari_bp", "rank_sum"),
)
PLASMID = Kind(
    "plasmid",
    "plasmids",
    "dissimilarity",
    {name: name for name in ("splits", "joins", "extra", "missing")} | {"F1": "plasmid_f1_bp"},
    other_rankings=("plasmid_f1_bp",),
    counts_copies=True,
    judges_unlabelled=True,
)
TAXON = Kind(
    "taxon",
    "taxa",
    "sample_f1_bp",
    {"purity": "purity_bp", "compl.": "completeness_bp", "UniFrac": "unifrac_bp"},
    legend="All by bp; UniFrac spans all ranks.",
    other_rankings=("avg_f1_bp", "accuracy_bp", "unifrac_bp"),
    bins_are_taxa=True,
)
KINDS = {kind.name: kind for kind in (GENOME, PLASMID, TAXON)}

BY_ESTIMATES = GENOME._replace(
    default_metric="high_quality_mags",
    headline={
        "high": "high_quality_mags",
        "medium": "medium_quality_mags",
        "species": "medium_quality_species",
        "bins": "estimated_bins",
    },
    legend="",
    other_rankings=("medium_quality_mags", "high_quality_species"),
)
"""How a genome dataset is ranked and shown where estimates stand in for a truth."""


def ranked_as(kind: str, metric: str) -> Kind:
    """Return the record that goes with a leaderboard of a kind of dataset, by a metric."""
    return BY_ESTIMATES if RANKING_METRICS[metric].needs == "estimates" else KINDS[kind]
