"""What every kind of dataset has: samples, agreement, refinement, costs and provenance."""

from binstore.report.caveats import few_named, finished_only, first_rows
from binstore.report.differences import TEST
from binstore.report.drawings import METRIC, draw
from binstore.report.figures import (
    HEADLINE,
    Figure,
    Listing,
    always,
    has_column,
    has_samples,
    holds,
    is_ranked,
)
from binstore.report.labels import scatter_layout
from binstore.report.sources import (
    DifferencesAnew,
    LeaderboardColumns,
    LeaderboardMap,
    Query,
    from_leaderboard,
)
from binstore.report.views import ReportView

BOXES = "Boxes span the middle half, around the median; whiskers the 5th to 95th percentile."
GAP_SIGNS = (
    "\N{MULTIPLICATION SIGN} marks a failed run, ? a missing one, "
    "and \N{WHITE CIRCLE} one that finished without a bin."
)


def _against_cost(name: str, cost: str, caption: str) -> Figure:
    return Figure(
        name,
        f"Quality against {name}",
        caption,
        from_leaderboard(cost, METRIC, also=("proven",), positive=cost),
        draw("scatter.named_runs", cost, METRIC),
        applies=has_column(cost),
        caveats=(finished_only, few_named),
        parameters=scatter_layout,
    )


OTHER_RANKINGS: list[Figure] = [
    Figure(
        "other-rankings",
        "Places under the other usual rankings",
        "Each run's place by another metric, in the order of the leaderboard. Darker is better.",
        LeaderboardMap("other_ranks", "metric", "rank"),
        draw("runs.places"),
        applies=lambda view: len(view.leaderboard) > 1,
        caveats=(first_rows,),
    ),
]

SAMPLES: list[Figure] = [
    Figure(
        "samples-spread",
        "Spread over the finished samples",
        BOXES,
        Query(
            "spread",
            {"value": METRIC, "source": "_store.ranked_score", "proven": "bool_and(proven)"},
        ),
        draw("forms.spread", METRIC),
        applies=has_samples,
        caveats=(finished_only, first_rows),
        wide=True,
    ),
    Figure(
        "samples-map",
        "Every run in every sample",
        f"Darker is better. {GAP_SIGNS}",
        Query("samples-map"),
        draw("runs.sample_map", METRIC),
        applies=has_samples,
        opens=("sample",),
        caveats=(first_rows,),
        wide=True,
    ),
]

FILTERING: list[Figure] = [
    Figure(
        "refinement",
        "What refining gained and cost",
        "Each refined run against its parent, over the samples that both have.",
        Query("refinement"),
        kinds=("genome", "plasmid"),
        applies=lambda view: view.has_truth and has_column("parent")(view),
        wide=True,
    ),
    Figure(
        "histogram",
        "A bin before and after the MAD filter",
        "Values beyond the cut left the bin. The outer bars hold all that lies past them.",
        Query("histogram"),
        draw("runs.mad_histogram"),
        applies=holds("histograms"),
        picks=("entry", "sample", "bin"),
        opens=(),
        wide=True,
    ),
]

AGREEMENT: list[Figure] = [
    Figure(
        "agreement",
        "How far the runs agree with each other",
        f"{caption} Darker is more alike. Runs that are not compared yet, or that share nothing, "
        "have no cell.",
        Query("agreement", {"value": metric}),
        draw("runs.agreement", metric),
        kinds=(kind,),
        applies=holds("comparisons"),
        opens=("pair",),
        caveats=(first_rows,),
        wide=True,
        if_absent="The runs have not been compared under this scoring. "
        "To add that, run binstore compare with its name as --scoring.",
    )
    for kind, metric, caption in [
        ("genome", "ari_seq", "ARI of the contigs that both runs bin."),
        ("plasmid", "dissimilarity", "Mean dissimilarity of two runs."),
    ]
]

COSTS: list[Figure] = [
    Figure(
        "parameters",
        "Along a parameter",
        "A line joins the means of a tool's runs. Its band spans all replicates and samples. "
        "The values are in order, but not to scale.",
        Query("parameters"),
        draw("runs.along_parameter", METRIC),
        applies=holds("parameters", is_ranked),
        picks=("parameter",),
        caveats=(finished_only,),
        wide=True,
    ),
    _against_cost("time", "wall_seconds", "Mean elapsed time for a sample."),
    _against_cost("memory", "memory_mib", "The peak over all samples."),
]

PROVENANCE: list[Figure] = [
    Figure(
        "versions",
        "Tools, versions and parameters",
        "",
        Query("versions"),
        applies=always,
        wide=True,
    ),
    Figure(
        "settings", "Settings of the scorings", "", Query("settings"), applies=always, wide=True
    ),
    Figure(
        "inputs",
        "Inputs",
        "The hash of a single file is the one that sha256sum gives.",
        Query("inputs"),
        applies=always,
        wide=True,
        in_print=False,
    ),
]

_SCORES = Query("sample-details")
_ABOUT = ("n_bins", "tool", "version", "parent", "wall_seconds", "memory_mib")


def _has_stored_tests(view: ReportView) -> bool:
    return is_ranked(view) and not view.is_ranked_anew


def _needs_new_tests(view: ReportView) -> bool:
    return is_ranked(view) and view.is_ranked_anew


LISTINGS: list[Listing] = [
    Listing("run", "", LeaderboardColumns(), ("rank", HEADLINE, *_ABOUT), applies=is_ranked),
    Listing("run", "In each sample", _SCORES, applies=has_samples),
    Listing("sample", "How each run did", _SCORES, applies=has_samples),
    Listing("pair", "", Query("run-differences"), TEST, applies=_has_stored_tests),
    Listing("pair", "", DifferencesAnew(), TEST, applies=_needs_new_tests),
    Listing("pair", "In each sample", _SCORES, compares=METRIC, applies=has_samples),
]
