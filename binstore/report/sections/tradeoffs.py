"""Pairs of scores that pull against each other, with the runs as named points."""

from binstore.report.caveats import by_contigs, few_named, finished_only, without_precision
from binstore.report.drawings import draw
from binstore.report.figures import Figure
from binstore.report.labels import scatter_layout
from binstore.report.sources import from_leaderboard


def _against(name: str, title: str, caption: str, *columns: str, kinds: tuple[str, ...]) -> Figure:
    of_contigs = [by_contigs] if "completeness" in columns[0] else []
    return Figure(
        name,
        title,
        caption,
        from_leaderboard(*columns[:2], also=columns[2:]),
        draw("scatter.named_runs", *columns),
        kinds,
        caveats=(finished_only, without_precision, *of_contigs, few_named),
        parameters=scatter_layout,
    )


FIGURES: list[Figure] = [
    _against(
        "purity-completeness",
        "Purity against completeness",
        "Every base pair counts alike. The best runs lie toward the top right.",
        *("completeness_bp", "purity_bp"),
        kinds=("genome", "taxon"),
    ),
    _against(
        "averages",
        "Average purity against average completeness",
        "Small and large count alike. The bars are one standard error.",
        *("avg_completeness_bp", "avg_purity_bp", "avg_completeness_sem_bp", "avg_purity_sem_bp"),
        kinds=("genome", "taxon"),
    ),
    _against(
        "ari-binned",
        "ARI against share binned",
        "The ARI judges only what is binned, so a run can raise it by binning less.",
        *("binned_bp", "ari_bp"),
        kinds=("genome", "taxon"),
    ),
    _against(
        "precision-recall",
        "Precision against recall",
        "Means over the samples. The best runs lie toward the top right.",
        *("plasmid_recall_bp", "plasmid_precision_bp"),
        kinds=("plasmid",),
    ),
]
