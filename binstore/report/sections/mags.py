"""MAGs by their estimates: how many, of which taxa, what each run adds, and how far they hold."""

from binstore.report.caveats import assembled_only, by_estimates, first_rows
from binstore.report.drawings import draw
from binstore.report.figures import Figure, Listing, Subject
from binstore.report.sources import Query
from binstore.report.views import ReportView

_MAX_LISTED_MAGS = 20_000


def _is_by_estimates(view: ReportView) -> bool:
    return bool(view.leaderboard) and view.metric.needs == "estimates"


def _has_taxa(view: ReportView) -> bool:
    return "gtdbtk" in view.programs


def has_groups(view: ReportView) -> bool:
    can_match = view.has_memberships or "drep" in view.programs
    return bool(view.criteria) and can_match and view.n_entries > 1


def _has_both(view: ReportView) -> bool:
    return view.has_truth and bool(view.criteria)


def _has_room_for_mags(view: ReportView) -> bool:
    per_sample = sum(row["medium_quality_mags"] or 0 for row in view.leaderboard)
    return _is_by_estimates(view) and per_sample * view.n_samples <= _MAX_LISTED_MAGS


def _among_all(view: ReportView) -> str:
    is_part = view.omits_runs or view.samples
    return "This takes in all runs and samples of the dataset, shown or not." if is_part else ""


COUNTS: list[Figure] = [
    Figure(
        "estimated",
        "MAGs by estimated quality",
        "Over all samples. A gap is a sample in which the run failed or has no report, so its bar "
        "is shorter than it might be.",
        Query("mags"),
        draw("mags.by_quality"),
        kinds=("genome",),
        applies=lambda view: _is_by_estimates(view) or _has_both(view),
        caveats=(by_estimates, first_rows),
    ),
    Figure(
        "mags-by-sample",
        "MAGs in one sample",
        "By estimated quality.",
        Query("mags", {"by_sample": "yes"}),
        draw("mags.by_quality"),
        kinds=("genome",),
        applies=lambda view: _is_by_estimates(view) and view.n_samples > 1,
        picks=("sample",),
        caveats=(first_rows,),
    ),
    Figure(
        "mag-estimates",
        "Estimated completeness against contamination",
        "Each dot is a bin. The shaded corners hold the MAGs of medium and of high quality. "
        "Bins with over 50% contamination lie on the top edge.",
        Query("mag-estimates"),
        draw("mags.estimates"),
        kinds=("genome",),
        applies=_is_by_estimates,
        picks=("entry",),
        opens=("mag", "sample"),
        wide=True,
    ),
]

ADDITIONS: list[Figure] = [
    Figure(
        "mag-taxa",
        "Distinct taxa of each run",
        "GTDB taxa over all samples, each counted once, by the run's best MAG of it. "
        "A gap is a sample in which the run lacks estimates or a report of GTDB-Tk.",
        Query("mag-taxa"),
        draw("mags.by_quality", "Distinct taxa"),
        kinds=("genome",),
        applies=lambda view: _has_taxa(view) and view.criteria,
        picks=("level",),
        caveats=(by_estimates, first_rows),
    ),
    Figure(
        "classified-taxa",
        "Distinct taxa of each run",
        "GTDB taxa over all samples, each counted once.",
        Query("mag-taxa"),
        draw("mags.classified_taxa"),
        kinds=("genome",),
        applies=lambda view: _has_taxa(view) and not view.criteria,
        picks=("level",),
        caveats=(first_rows,),
    ),
    Figure(
        "unique-mags",
        "MAGs that only one run has",
        "No other run has a version of medium quality or better in that sample. "
        "Where a run has a gap, MAGs of the others may only seem to be unique.",
        Query("unique-mags"),
        draw("mags.by_quality"),
        kinds=("genome",),
        applies=has_groups,
        caveats=(by_estimates, first_rows),
    ),
    Figure(
        "mag-taxa-map",
        "Which run has which genus",
        "Counts the MAGs of medium quality or better. If there are no estimates, all bins count.",
        Query("mag-taxa-map"),
        draw("mags.taxa_map"),
        kinds=("genome",),
        applies=_has_taxa,
        caveats=(first_rows,),
        wide=True,
    ),
    Figure(
        "unique-taxa",
        "Species and genera that only one tool has",
        "In any sample. The run is named if it is the tool's only one that has the taxon.",
        Query("unique-taxa"),
        applies=lambda view: _has_taxa(view) and view.n_entries > 1,
        caveats=(_among_all,),
        wide=True,
    ),
    Figure(
        "run-sets",
        "What a second or third run would add",
        "The best sets of each size. Versions of one genome count once, by their estimates.",
        Query("run-sets"),
        applies=has_groups,
        caveats=(_among_all,),
        wide=True,
    ),
    Figure(
        "best-versions",
        "The best version of each genome",
        "Of the MAGs that match across runs, the one of the best estimated quality, and then "
        "with the highest completeness less five times the contamination.",
        Query("best-versions"),
        applies=has_groups,
        wide=True,
        in_print=False,
    ),
]

AGAINST_TRUTH: list[Figure] = [
    *(
        Figure(
            f"estimated-{name}",
            f"Estimated against true {name}",
            f"Each dot is a bin. {caption}",
            Query("estimated-against-true", {"name": name}),
            draw("mags.against_truth", name),
            kinds=("genome",),
            applies=_has_both,
            opens=("bin",),
            caveats=(assembled_only,) if name == "completeness" else (),
        )
        for name, caption in [
            ("completeness", "Above the line, the estimate is too high."),
            (
                "contamination",
                "Below the line, the estimate overlooks some. The truth is the bin's foreign "
                "share, and the estimate is relative to one genome. Both are cut at 50%.",
            ),
        ]
    ),
    Figure(
        "estimate-ranks",
        "Would the estimates rank the runs as the truth does?",
        "By high-quality MAGs and by high-quality genomes, in the samples that have both.",
        Query("estimate-ranks"),
        applies=_has_both,
        caveats=(by_estimates, _among_all),
        wide=True,
    ),
]

PROVENANCE: list[Figure] = [
    Figure(
        "reports",
        "Reports on the bins",
        "The hash is that of the table in the file.",
        Query("reports"),
        applies=lambda view: view.programs,
        wide=True,
        in_print=False,
    ),
]

_MAGS = Query("mag-details")
_ABOUT = ("estimated_quality", "estimated_completeness", "estimated_contamination", "species")
_BESIDE: dict[Subject, str] = {"run": "sample", "sample": "entry"}

LISTINGS: list[Listing] = [
    Listing(
        subject,
        "MAGs of medium quality or better",
        _MAGS,
        ("mag", other, *_ABOUT, "size_bp"),
        sort="-estimated_completeness",
        applies=_has_room_for_mags,
    )
    for subject, other in _BESIDE.items()
] + [Listing("mag", "", _MAGS, ("entry", "sample", *_ABOUT, "size_bp"), applies=_has_room_for_mags)]
