"""Taxa: how the runs do at each rank, and which taxa they find, miss and make up."""

from binstore.report.caveats import few_bold, finished_only, first_rows
from binstore.report.drawings import draw
from binstore.report.figures import Figure, Listing
from binstore.report.sources import Query

_TAXON = ("taxon",)


def _by_rank(name: str, metric: str, title: str, caption: str) -> Figure:
    chart = draw("taxa.across_ranks", metric)
    caveats = (finished_only, few_bold)
    return Figure(
        f"{name}-by-rank",
        f"{title} by rank",
        caption,
        Query("ranks"),
        chart,
        _TAXON,
        caveats=caveats,
    )


RANKS: list[Figure] = [
    _by_rank("f1", "sample_f1_bp", "F1", "How far down the taxonomy each run stays right."),
    _by_rank(
        "binned",
        "binned_bp",
        "Share assigned",
        "A cautious run stops at a high rank rather than guess.",
    ),
    _by_rank(
        "purity", "purity_bp", "Purity", "Of the bp that a run assigns, the share that is right."
    ),
    _by_rank(
        "completeness",
        "completeness_bp",
        "Completeness",
        "Of all bp, the share that gets the right taxon.",
    ),
    _by_rank(
        "average-purity",
        "avg_purity_bp",
        "Average purity",
        "Unlike in the leaderboard's purity, every assigned taxon counts alike, so many small "
        "false ones pull it down.",
    ),
    _by_rank(
        "average-completeness",
        "avg_completeness_bp",
        "Average completeness",
        "Every true taxon counts alike, however rare.",
    ),
]

TAXA: list[Figure] = [
    Figure(
        "assignments",
        "Right, wrong and unassigned",
        "What becomes of the bp that have a true taxon at this rank.",
        Query("assignments"),
        draw("taxa.assignments"),
        _TAXON,
        caveats=(finished_only, first_rows),
        wide=True,
    ),
    Figure(
        "taxa-map",
        "Which run found which taxon",
        "The share of each taxon's bp that a run assigns to it. Darker is better.",
        Query("taxa-map"),
        draw("taxa.taxa_map"),
        _TAXON,
        opens=("taxon",),
        caveats=(first_rows,),
        wide=True,
    ),
    Figure(
        "false-taxa",
        "Taxa that a run reports and the sample lacks",
        "They take bp from the true taxa, and pull down the average purity.",
        Query("false-taxa"),
        kinds=_TAXON,
        wide=True,
    ),
    Figure(
        "unknown-ids",
        "Ids that the taxonomy lacks",
        "Contigs with such an id count as unassigned.",
        Query("unknown-ids"),
        kinds=_TAXON,
        wide=True,
    ),
]

_TAXA = Query("taxon-details")
_RESULT = ("true_bp", "assigned_bp", "completeness", "purity")

LISTINGS: list[Listing] = [
    Listing("taxon", "", _TAXA, ("taxid",), kinds=_TAXON),
    Listing("taxon", "How each run did", _TAXA, ("entry", "sample", *_RESULT), kinds=_TAXON),
    Listing(
        "run",
        "Taxa that it reports and the sample lacks",
        _TAXA,
        ("taxon", "sample", "assigned_bp"),
        "-assigned_bp",
        only="is_false",
        kinds=_TAXON,
    ),
    *(
        Listing(
            subject,
            "True taxa",
            _TAXA,
            ("taxon", "sample", "entry", *_RESULT),
            "-true_bp",
            only="is_true",
            kinds=_TAXON,
        )
        for subject in ("run", "sample")
    ),
]
