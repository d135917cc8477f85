"""The sections of the page and their figures, in order. One whose query finds nothing is absent."""

from collections.abc import Callable

from binstore.report.caveats import few_bold, few_named, finished_only
from binstore.report.charts import genomes, plasmids, runs, taxa
from binstore.report.figures import Figure, Section, from_leaderboard, query_file
from binstore.report.sheets import Sheet

_GENOME, _PLASMID, _TAXON, _CAMI = ("genome",), ("plasmid",), ("taxon",), ("genome", "taxon")
_BOXES = "Boxes span the middle half, around the median; whiskers the 5th to 95th percentile."
_POINTS, _LINES = (finished_only, few_named), (finished_only, few_bold)
_REFINED = "Each refined run against its parent, over the samples that both have."
_PLASMID_SCORES = "plasmid_f1_bp, plasmid_precision_bp, plasmid_recall_bp, dissimilarity"


def _always(_: Sheet) -> bool:
    return True


def _has_samples(sheet: Sheet) -> bool:
    return bool(sheet.board) and sheet.n_samples > 1


def _has(column: str) -> Callable[[Sheet], bool]:
    return lambda sheet: any(row[column] for row in sheet.board)


def _across_ranks(name: str, metric: str, title: str, caption: str) -> Figure:
    return Figure(name, title, caption, taxa.across_ranks, query_file("ranks"), _TAXON,
                  blanks={"value": metric}, caveats=_LINES)  # fmt: skip


# fmt: off
_RANKS = [
    _across_ranks("f1-by-rank", "sample_f1_bp", "F1 by rank",
                  "How far down the taxonomy each run stays right."),
    _across_ranks("binned-by-rank", "binned_bp", "Share assigned by rank",
                  "A cautious run stops at a high rank rather than guess."),
    _across_ranks("purity-by-rank", "avg_purity_bp", "Average purity by rank",
                  "Every assigned taxon counts alike, so many small false ones pull it down."),
    _across_ranks("completeness-by-rank", "avg_completeness_bp", "Average completeness by rank",
                  "Every true taxon counts alike, however rare."),
]

_TRADE_OFFS = [
    Figure("purity-completeness", "Purity against completeness",
           "Every base pair counts alike. The best runs lie toward the top right.",
           genomes.purity_completeness, from_leaderboard("completeness_bp", "purity_bp"), _CAMI,
           caveats=_POINTS),
    Figure("averages", "Average purity against average completeness",
           "Small and large count alike. The bars are one standard error.",
           genomes.averages,
           from_leaderboard("avg_completeness_bp", "avg_purity_bp",
                            "avg_completeness_sem_bp", "avg_purity_sem_bp"), _CAMI,
           caveats=_POINTS),
    Figure("ari-binned", "ARI against share binned",
           "The ARI judges only what is binned, so a run can raise it by binning less.",
           genomes.ari_binned, from_leaderboard("binned_bp", "ari_bp"), _CAMI, caveats=_POINTS),
    Figure("recovered", "Recovered genomes",
           "High: over 90% complete and under 5% contaminated. Medium: 50% and 10%.",
           genomes.recovered, kinds=_GENOME),
]

_ERRORS = [
    Figure("errors-by-run", "What the dissimilarity is made of",
           "Splits undo mixed bins and joins mend scattered plasmids. Extra contigs should not "
           "have been binned, and missing ones should. Means over the finished samples.",
           plasmids.errors_by_run, kinds=_PLASMID, wide=True),
    Figure("precision-recall", "Precision against recall",
           "Means over the samples. The best runs lie toward the top right.",
           plasmids.precision_recall,
           from_leaderboard("plasmid_recall_bp", "plasmid_precision_bp"), _PLASMID,
           caveats=_POINTS),
    Figure("f1-dissimilarity", "F1 against dissimilarity",
           "A point for each run and sample. F1 sees only each bin's best match.",
           plasmids.f1_dissimilarity, kinds=_PLASMID),
]

_SAMPLES = [
    Figure("samples-spread", "Spread over the finished samples", _BOXES, runs.sample_spread,
           query_file("spread"), applies=_has_samples, wide=True,
           blanks={"value": "{metric}", "source": "_store.ranked_score",
                   "condition": "taxon_rank IS NOT DISTINCT FROM $taxon_rank"}),
    Figure("samples-map", "Every run in every sample",
           "A cross marks a failed run, and a question mark one that is missing.",
           runs.sample_map, applies=_has_samples, wide=True),
    Figure("errors-by-sample", "Errors in each sample",
           "The samples keep their order, by the mean of all runs, from one run to the next.",
           plasmids.errors_by_sample, kinds=_PLASMID, applies=_has_samples, picks=("run",),
           wide=True),
    Figure("one-sample", "Which bins were split and joined",
           "Base pairs that each bin shares with each plasmid. A split is a part that must leave "
           "its bin; a join is one that must be put with the rest of its plasmid. Shown for "
           "the highlighted runs, or else the leading ones.",
           plasmids.one_sample, kinds=_PLASMID, picks=("sample",), wide=True),
]

_GENOMES = [
    Figure("recovery-map", "Which run recovered which genome",
           "Orange marks a genome that no other tool recovered.",
           genomes.recovery_map, kinds=_GENOME, wide=True),
    Figure("one-tool-only", "What only one tool found",
           "Genomes of medium quality or better, in any run of the tool and in no other.",
           kinds=_GENOME, wide=True),
    Figure("genome-completeness", "Completeness of the genomes", _BOXES,
           genomes.genome_completeness, query_file("spread"), _GENOME,
           blanks={"value": "completeness_bp", "source": "genomes", "condition": "NOT excluded"}),
    Figure("completeness-by-size", "Completeness against genome size",
           "Genomes in six classes of equal number, each at its median.",
           genomes.by_size, kinds=_GENOME, caveats=_LINES),
    Figure("completeness-by-coverage", "Completeness against coverage",
           "Genomes in six classes of equal number, by the mean depth of their contigs.",
           genomes.by_coverage, kinds=_GENOME, caveats=_LINES),
    Figure("completeness-by-group", "Completeness by group of genomes",
           "The mean over the genomes of each group.", genomes.by_group, kinds=_GENOME,
           caveats=_LINES),
]

_TAXA = [
    Figure("taxa-map", "Which run found which taxon",
           "The share of each taxon's bp that a run assigns to it.",
           taxa.taxa_map, kinds=_TAXON, wide=True),
    Figure("unknown-ids", "Ids that the taxonomy lacks",
           "Contigs with such an id count as unassigned.", kinds=_TAXON, wide=True),
]

_BINS = [
    Figure("contents", "What each run binned", "Over all samples.",
           applies=lambda sheet: not sheet.board, wide=True),
    Figure("bins", "The bins of a run",
           "The shaded corners hold the bins of medium and of high quality.",
           genomes.bin_scatter, kinds=_GENOME, picks=("run",)),
    Figure("bin-purity", "Purity of the bins", _BOXES, genomes.bin_purity, query_file("spread"),
           _GENOME,
           blanks={"value": "purity_bp", "source": "bins", "condition": "quality IS NOT NULL"}),
    Figure("contingency", "Bins against genomes",
           "A row without one dark cell is a mixed bin; a column with several is a split genome.",
           genomes.contingency, kinds=_GENOME, picks=("sample", "run"), wide=True),
    Figure("estimated", "Bins by estimated quality",
           "According to CheckM, which does not know the truth.",
           genomes.estimated, kinds=_GENOME, applies=_always),
]

_FILTERING = [
    Figure("refinement", "What refining gained and cost", _REFINED,
           kinds=_GENOME, applies=_has("parent"), wide=True,
           blanks={"columns": "sample_f1_bp, purity_bp, completeness_bp, binned_bp, ari_bp, "
                              "high_quality_genomes"}),
    Figure("refinement", "What refining gained and cost", _REFINED,
           kinds=_PLASMID, applies=_has("parent"), wide=True,
           blanks={"columns": _PLASMID_SCORES}),
    Figure("histogram", "A bin before and after the MAD filter",
           "Values beyond the cut left the bin. The outer bars hold all that lies past them.",
           runs.mad_histogram, applies=_always, picks=("run", "sample", "bin"), wide=True),
]

_AGREEMENT = [
    Figure("agreement", "How far the runs agree with each other", caption, runs.agreement,
           kinds=kinds, applies=_always, wide=True, blanks={"value": metric})
    for kinds, metric, caption in [
        (_GENOME, "ari_seq", "ARI of the contigs that both runs bin. Darker is more alike."),
        (_PLASMID, "dissimilarity", "Mean dissimilarity of two runs. Darker is more alike."),
    ]
]

_COSTS = [
    Figure("parameters", "Along a parameter",
           "A line joins the means of a tool's runs. Its band spans all replicates and samples. "
           "The values are in order, but not to scale.",
           runs.along_parameter, picks=("parameter",), wide=True, caveats=(finished_only,)),
    Figure("time", "Quality against time", "Mean elapsed time for a sample.", runs.against_time,
           from_leaderboard("wall_seconds", "{metric}", "proven", condition="> 0"),
           applies=_has("wall_seconds"), caveats=_POINTS),
    Figure("memory", "Quality against memory", "The peak over all samples.", runs.against_memory,
           from_leaderboard("memory_mib", "{metric}", "proven", condition="> 0"),
           applies=_has("memory_mib"), caveats=_POINTS),
]

PROVENANCE = [
    Figure("versions", "Tools, versions and parameters", "", applies=_always, wide=True),
    Figure("settings", "Settings of the scorings", "", applies=_always, wide=True),
    Figure("inputs", "Inputs", "The hash of a single file is the one that sha256sum gives.",
           applies=_always, wide=True),
]
# fmt: on

SECTIONS = [
    Section("Across ranks", _RANKS),
    Section("Trade-offs", _TRADE_OFFS),
    Section("Errors", _ERRORS),
    Section("Samples", _SAMPLES),
    Section("Genomes", _GENOMES),
    Section("Taxa", _TAXA),
    Section("Bins", _BINS),
    Section("Filtering", _FILTERING),
    Section("Agreement", _AGREEMENT),
    Section("Parameters and cost", _COSTS),
]
