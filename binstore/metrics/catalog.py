"""Every metric, declared once. Column comments, docs, terminal and page draw on this."""

from typing import Literal, NamedTuple

Better = Literal["higher", "lower"] | None


class Metric(NamedTuple):
    metric: str
    label: str
    definition: str
    better: Better = "higher"
    kinds: tuple[str, ...] = ("genome",)
    minimum: float = 0
    maximum: float | None = 1


def _weighted(*declared: Metric) -> list[Metric]:
    """Declare each metric twice: weighing a contig by its length, and counting it once."""
    return [
        metric._replace(
            metric=f"{metric.metric}_{suffix}",
            label=f"{metric.label} ({unit})",
            definition=f"{metric.definition} Counted in {unit}.",
        )
        for metric in declared
        for suffix, unit in [("bp", "bp"), ("seq", "contigs")]
    ]


def _count(name: str, label: str, definition: str, better: Better) -> Metric:
    return Metric(name, label, definition, better, maximum=None)


def _error(name: str, label: str, definition: str) -> Metric:
    return Metric(name, label, definition, "lower", _PLASMID)


_BOTH = ("genome", "taxon")
_PLASMID = ("plasmid",)

# fmt: off
_CAMI = [
    *_weighted(
        Metric("sample_f1", "F1", "Harmonic mean of purity and completeness.", kinds=_BOTH),
        Metric("purity", "Purity", "Sum of the bins' lead-genome parts, over the bins' total.",
               kinds=_BOTH),
        Metric("completeness", "Completeness",
               "Sum of the genomes' best-bin parts, over the genomes' total.", kinds=_BOTH),
        Metric("accuracy", "Accuracy",
               "Sum of the bins' lead-genome parts, over the genomes' total.", kinds=_BOTH),
        Metric("misclassification", "Misclassification", "1 - purity.", "lower", _BOTH),
        Metric("binned", "Binned", "Share of the truth's contigs that are in some bin.",
               kinds=_BOTH),
        Metric("unlabelled", "Unlabelled",
               "Share of the run that the truth does not label, and no other score counts.", None),
    ),
    _count("high_quality_genomes", "High-quality genomes",
           "Genomes that lead a bin over 90% complete and under 5% contaminated, by bp.", "higher"),
    _count("medium_quality_genomes", "Medium-quality genomes",
           "Genomes that lead a bin over 50% complete and under 10% contaminated, by bp. "
           "Includes the high-quality ones.", "higher"),
    *_weighted(
        Metric("avg_f1", "Average F1", "Harmonic mean of avg_purity and avg_completeness.",
               kinds=_BOTH),
        Metric("avg_purity", "Average purity",
               "Mean over bins of the lead-genome part over the bin.", kinds=_BOTH),
        Metric("avg_purity_sem", "Average purity, SEM", "Standard error of avg_purity.", None,
               _BOTH),
        Metric("avg_completeness", "Average completeness",
               "Mean over genomes of the best-bin part over the genome; 0 if it is unbinned.",
               kinds=_BOTH),
        Metric("avg_completeness_sem", "Average completeness, SEM",
               "Standard error of avg_completeness.", None, _BOTH),
        Metric("cami1_f1", "CAMI I F1", "Harmonic mean of avg_purity and cami1_completeness."),
        Metric("cami1_completeness", "CAMI I completeness",
               "Mean over bins of the lead-genome part over that genome, "
               "with one more 0 for each genome that leads no bin."),
        Metric("cami1_completeness_sem", "CAMI I completeness, SEM",
               "Standard error of cami1_completeness.", None),
    ),
]

_CLUSTERING = [
    *_weighted(
        Metric("ari", "ARI", "Adjusted Rand index of what is both binned and labelled: "
               "1 for identical groupings, about 0 for random ones.", kinds=_BOTH, minimum=-0.5),
        Metric("nmi", "NMI",
               "Twice the mutual information of bins and genomes, over their summed entropies."),
        Metric("rand", "Rand index", "Share of pairs on which bins and genomes agree.",
               kinds=_BOTH),
        Metric("f1", "F-score", "Harmonic mean of precision and recall."),
        Metric("precision", "Precision",
               "Sum of each bin's largest overlap with a genome, over all that is binned."),
        Metric("recall", "Recall",
               "Sum of each genome's largest overlap with a bin, over all that is binned."),
    ),
    _count("pairs_tp", "True positive pairs", "Contig pairs in one bin and one genome.", "higher"),
    _count("pairs_fp", "False positive pairs", "Contig pairs in one bin and two genomes.", "lower"),
    _count("pairs_fn", "False negative pairs", "Contig pairs in two bins and one genome.", "lower"),
    _count("pairs_tn", "True negative pairs", "Contig pairs in two bins and two genomes.",
           "higher"),
]

_PLASEVAL = [
    _error("dissimilarity", "Dissimilarity",
           "splits + joins + extra + missing, for the best matching of repeated contigs."),
    Metric("dissimilarity_lower", "Dissimilarity, lower bound",
           "Proven lower bound; equal to the dissimilarity when that is proven.", None, _PLASMID),
    _error("splits", "Splits", "Cost of splitting the run's bins where they mix plasmids."),
    _error("joins", "Joins", "Cost of joining the parts of each plasmid that the run scattered."),
    _error("extra", "Extra", "Cost of the contig copies that only the run has."),
    _error("missing", "Missing", "Cost of the contig copies that the run lacks."),
    _error("surplus", "Surplus",
           "The part of extra + missing that comes from contigs present on both sides."),
    *_weighted(
        Metric("plasmid_f1", "F1", "Harmonic mean of plasmid_precision and plasmid_recall.",
               kinds=_PLASMID),
        Metric("plasmid_precision", "Precision",
               "Sum of each bin's largest overlap with a plasmid, over the bins' total.",
               kinds=_PLASMID),
        Metric("plasmid_recall", "Recall",
               "Sum of each plasmid's largest overlap with a bin, over the plasmids' total.",
               kinds=_PLASMID),
    ),
]

_OTHER = [
    *_weighted(
        Metric("unifrac", "UniFrac", "Earth mover's distance on the rank tree between the true "
               "profile and that of the correctly assigned mass.", "lower", ("taxon",), 0, None),
    ),
    Metric("n_bins", "Bins", "Number of bins.", None, (*_BOTH, *_PLASMID), maximum=None),
]
# fmt: on

METRICS = {metric.metric: metric for metric in [*_CAMI, *_CLUSTERING, *_PLASEVAL, *_OTHER]}

_OF_TAXA = {
    metric.metric: METRICS[metric.metric]._replace(definition=metric.definition)
    for name, definition in {
        "purity": "What is assigned to its true taxon at the rank, over all that is assigned.",
        "completeness": "What is assigned to its true taxon at the rank, over all that has one.",
        "accuracy": "The same as completeness.",
        "binned": "What is assigned to a taxon at the rank, over all that has a true one.",
        "avg_purity": "Mean over the assigned taxa of the correct part over the assigned.",
        "avg_completeness": "Mean over the true taxa of the correct part over the taxon.",
        "rand": "Share of pairs on which assigned and true taxa agree.",
    }.items()
    for metric in _weighted(Metric(name, "", definition))
}


def metrics_of(kind: str) -> dict[str, Metric]:
    """Return the metrics as they are defined for a kind of dataset. Taxa have no lead genome."""
    return METRICS | _OF_TAXA if kind == "taxon" else METRICS


KINDS = ("genome", "plasmid", "taxon")

DEFAULT_RANKING = {"genome": "sample_f1_bp", "plasmid": "dissimilarity", "taxon": "sample_f1_bp"}

RANK_SUM = "rank_sum"
"""CAMI II's ranking: a run's places, from 0, by each of these metrics, added up."""
RANK_SUM_OF = ("cami1_completeness_bp", "avg_purity_bp", "ari_bp", "binned_bp")
