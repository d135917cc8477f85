"""Every metric, declared once. Tables, column comments, docs, terminal and page draw on this."""

from typing import Literal, NamedTuple

from binstore.metrics.quality import HIGH_QUALITY, MEDIUM_QUALITY

Better = Literal["higher", "lower"] | None


class Metric(NamedTuple):
    metric: str
    label: str
    definition: str
    better: Better = "higher"
    kinds: tuple[str, ...] = ("genome",)
    minimum: float = 0
    maximum: float | None = 1
    is_count: bool = False
    needs: Literal["truth", "estimates"] = "truth"
    when_nothing_to_find: float | None = None
    """What it counts as in a ranking where the run and the truth are both empty."""
    unproven_sign: str = ""
    """What to write before a value that rests on a matching which is not proven the best."""
    in_amber: str = ""
    """Its column in AMBER's results.tsv."""


def _weighted(*declared: Metric) -> list[Metric]:
    """Declare each metric twice: weighing a contig by its length, and counting it once."""
    return [
        metric._replace(
            metric=f"{metric.metric}_{suffix}",
            label=f"{metric.label} ({unit})",
            definition=f"{metric.definition} Counted in {unit}.",
            in_amber=metric.in_amber.format(suffix),
        )
        for metric in declared
        for suffix, unit in [("bp", "bp"), ("seq", "contigs")]
    ]


def _count(name: str, label: str, definition: str, better: Better = "higher") -> Metric:
    return Metric(name, label, definition, better, maximum=None, is_count=True)


def _estimate(name: str, label: str, definition: str, better: Better = "higher") -> Metric:
    return _count(name, label, definition, better)._replace(needs="estimates")


def _error(name: str, label: str, definition: str, unproven_sign: str = "") -> Metric:
    return Metric(name, label, definition, "lower", _PLASMID, unproven_sign=unproven_sign)


_BOTH = ("genome", "taxon")
_PLASMID = ("plasmid",)

# fmt: off
_RECOVERY = [
    Metric("recovery_bp", "Recovery",
           "How well each genome is matched by one bin, from 1 for a perfect bin to 0 for one "
           "that is half wrong or worse, averaged over the genomes by their size."),
    Metric("avg_recovery_bp", "Average recovery",
           "The same as recovery_bp, with every genome weighing alike."),
    Metric("lost_mixed_bp", "Lost by mixing",
           "The part of 1 - recovery_bp that is due to genomes sharing their bin with others.",
           None),
    Metric("lost_split_bp", "Lost by splitting",
           "The part that is due to genomes being spread over several bins.", None),
    Metric("lost_unbinned_bp", "Lost unbinned",
           "The part that is due to contigs being in no bin.", None),
    Metric("lost_unassembled_bp", "Lost unassembled",
           "The part that is due to stretches of the reference genomes being in no contig. "
           "It is 0 without reference genomes.", None),
    _count("high_quality_genomes", "High-quality genomes",
           f"Genomes with a bin that is {HIGH_QUALITY}, by bp."),
    _count("medium_quality_genomes", "Medium-quality genomes",
           f"Genomes with a bin that is {MEDIUM_QUALITY}, by bp. "
           "This includes the high-quality ones."),
]

_CAMI = _weighted(
    Metric("sample_f1", "F1", "Harmonic mean of purity and completeness.", kinds=_BOTH,
           in_amber="f1_score_per_{}"),
    Metric("purity", "Purity", "Of all that is binned, the share that belongs to the lead genome "
           "of its bin.", kinds=_BOTH, in_amber="precision_weighted_{}"),
    Metric("completeness", "Completeness", "Of all genomes together, the share that is in the "
           "best bin of its genome.", kinds=_BOTH, in_amber="recall_weighted_{}"),
    Metric("accuracy", "Accuracy", "Of all the truth's contigs, the share that is in a bin led by "
           "its own genome.", kinds=_BOTH, in_amber="accuracy_{}"),
    Metric("misclassification", "Misclassification", "1 - purity.", "lower", _BOTH,
           in_amber="misclassification_{}"),
    Metric("binned", "Binned", "Share of the truth's contigs that are in some bin.", kinds=_BOTH,
           in_amber="percentage_of_assigned_{}s"),
    Metric("overlap", "In several bins",
           "Of the truth's contigs that are binned, the share that is in several bins.", None),
    Metric("unlabelled", "Unlabelled",
           "Share of the run that the truth does not label, and no other score counts.", None),
    Metric("avg_f1", "Average F1", "Harmonic mean of avg_purity and avg_completeness.",
           kinds=_BOTH, in_amber="f1_score_{}"),
    Metric("avg_purity", "Average purity", "The share of each bin that belongs to its lead "
           "genome, averaged over the bins.", kinds=_BOTH, in_amber="precision_avg_{}"),
    Metric("avg_purity_sem", "Average purity, SEM", "Standard error of avg_purity.", None, _BOTH,
           in_amber="precision_avg_{}_sem"),
    Metric("avg_completeness", "Average completeness", "The share of each genome that is in its "
           "best bin, averaged over the genomes. An unbinned genome counts as 0.", kinds=_BOTH,
           in_amber="recall_avg_{}"),
    Metric("avg_completeness_sem", "Average completeness, SEM",
           "Standard error of avg_completeness.", None, _BOTH, in_amber="recall_avg_{}_sem"),
    Metric("cami1_f1", "CAMI I F1", "Harmonic mean of avg_purity and cami1_completeness.",
           in_amber="f1_score_{}_cami1"),
    Metric("cami1_completeness", "CAMI I completeness",
           "For each bin, the share of its lead genome that it holds. These are averaged, with a "
           "zero for each genome that leads no bin.", in_amber="recall_avg_{}_cami1"),
    Metric("cami1_completeness_sem", "CAMI I completeness, SEM",
           "Standard error of cami1_completeness.", None, in_amber="recall_avg_{}_sem_cami1"),
)

_PAIR_COUNTS = [
    _count("pairs_tp", "True positive pairs", "Contig pairs in one bin and one genome."),
    _count("pairs_fp", "False positive pairs", "Contig pairs in one bin and two genomes.", "lower"),
    _count("pairs_fn", "False negative pairs", "Contig pairs in two bins and one genome.", "lower"),
    _count("pairs_tn", "True negative pairs", "Contig pairs in two bins and two genomes."),
]

_CLUSTERING = _weighted(
    Metric("ari", "ARI", "Adjusted Rand index of what is both binned and labelled: "
           "1 for identical groupings, about 0 for random ones.", kinds=_BOTH, minimum=-0.5,
           in_amber="adjusted_rand_index_{}"),
    Metric("nmi", "NMI",
           "Twice the mutual information of bins and genomes, over their summed entropies."),
    Metric("rand", "Rand index", "Share of pairs on which bins and genomes agree.", kinds=_BOTH,
           in_amber="rand_index_{}"),
    Metric("f1", "F-score", "Harmonic mean of precision and recall."),
    Metric("precision", "Precision",
           "Sum of each bin's largest overlap with a genome, over all that is binned."),
    Metric("recall", "Recall",
           "Sum of each genome's largest overlap with a bin, over all that is binned."),
)

_ESTIMATES = [
    _estimate("high_quality_mags", "High-quality MAGs (estimated)",
              "Bins whose estimates pass the scoring's limits for high quality."),
    _estimate("medium_quality_mags", "Medium-quality MAGs (estimated)",
              "Bins whose estimates pass the limits for medium quality. "
              "This includes the high-quality ones."),
    _estimate("high_quality_species", "Species, high quality (estimated)",
              "Distinct GTDB species among the high-quality MAGs."),
    _estimate("medium_quality_species", "Species, medium quality (estimated)",
              "Distinct GTDB species among the MAGs of medium quality or better."),
    _estimate("high_quality_genera", "Genera, high quality (estimated)",
              "Distinct GTDB genera among the high-quality MAGs."),
    _estimate("medium_quality_genera", "Genera, medium quality (estimated)",
              "Distinct GTDB genera among the MAGs of medium quality or better."),
    _estimate("estimated_bins", "Bins with an estimate", "Bins that have an estimate.", None),
]

_PLASEVAL = [
    _error("dissimilarity", "Dissimilarity",
           "splits + joins + extra + missing, for the best matching of repeated contigs.", "≤"),
    Metric("dissimilarity_lower", "Dissimilarity, lower bound",
           "Proven lower bound; equal to the dissimilarity when that is proven.", None, _PLASMID),
    _error("splits", "Splits", "Cost of splitting the run's bins where they mix plasmids.", "~"),
    _error("joins", "Joins",
           "Cost of joining the parts of each plasmid that the run scattered.", "~"),
    _error("extra", "Extra", "Cost of the contig copies that only the run has."),
    _error("missing", "Missing", "Cost of the contig copies that the run lacks."),
    _error("surplus", "Surplus",
           "The part of extra + missing that comes from contigs present on both sides."),
    *_weighted(
        Metric("plasmid_f1", "F1", "Harmonic mean of plasmid_precision and plasmid_recall.",
               kinds=_PLASMID, when_nothing_to_find=1),
        Metric("plasmid_precision", "Precision",
               "Sum of each bin's largest overlap with a plasmid, over the bins' total.",
               kinds=_PLASMID, when_nothing_to_find=1),
        Metric("plasmid_recall", "Recall",
               "Sum of each plasmid's largest overlap with a bin, over the plasmids' total.",
               kinds=_PLASMID, when_nothing_to_find=1),
    ),
]

_OTHER = [
    *_weighted(
        Metric("unifrac", "UniFrac", "Earth mover's distance on the rank tree between the true "
               "profile and that of the correctly assigned mass.", "lower", ("taxon",), 0, None),
    ),
    _count("n_bins", "Bins", "Number of bins.", None)._replace(kinds=(*_BOTH, *_PLASMID)),
]
# fmt: on

METRICS = {
    metric.metric: metric
    for group in (_RECOVERY, _CAMI, _CLUSTERING, _PAIR_COUNTS, _ESTIMATES, _PLASEVAL, _OTHER)
    for metric in group
}
PAIR_COUNTS = [metric.metric for metric in _PAIR_COUNTS]

TAXON_DEFINITIONS = {
    metric.metric: metric.definition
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
"""How the metrics read for taxa, where a bin has no lead genome."""

RANK_SUM_OF = ("cami1_completeness_bp", "avg_purity_bp", "ari_bp", "binned_bp")
RANK_SUM = Metric(
    "rank_sum",
    "CAMI's rank sum",
    f"CAMI II's ranking: a run's places, from 0, by {', '.join(RANK_SUM_OF)}, added up.",
    "lower",
    maximum=None,
    is_count=True,
)
"""It depends on the other runs, so it is a column of the leaderboard and of no run's scores."""

RANKING_METRICS = {name: metric for name, metric in METRICS.items() if metric.better} | {
    RANK_SUM.metric: RANK_SUM
}
