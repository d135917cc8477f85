"""Plasmids: what a dissimilarity is made of, and which bins were split and joined."""

from binstore.report.caveats import details_left_out, finished_only, first_rows
from binstore.report.drawings import draw
from binstore.report.figures import Figure, Listing, has_samples
from binstore.report.sections.common import GAP_SIGNS
from binstore.report.sources import Query, from_leaderboard

_PLASMID = ("plasmid",)
_PARTS = Query("plasmid-parts")
_ERRORS = ("splits", "joins", "extra", "missing", "dissimilarity", "proven")
_SPLITS_AND_JOINS = (
    "Base pairs that each bin shares with each plasmid. A split is a part that must leave its "
    "bin; a join is one that must be put with the rest of its plasmid. Shown for the highlighted "
    "runs, or else the leading ones."
)

ERRORS: list[Figure] = [
    Figure(
        "errors-by-run",
        "What the dissimilarity is made of",
        "Splits undo mixed bins and joins mend scattered plasmids. Extra contigs should not have "
        "been binned, and missing ones should. Means over the finished samples.",
        from_leaderboard(also=(*_ERRORS, "n_empty", "n_failed", "n_missing")),
        draw("plasmids.errors_by_run"),
        _PLASMID,
        caveats=(finished_only, first_rows),
        wide=True,
    ),
]

TRADE_OFFS: list[Figure] = [
    Figure(
        "f1-dissimilarity",
        "F1 against dissimilarity",
        "A point for each run and sample. F1 sees only each bin's best match.",
        Query("f1-dissimilarity"),
        draw("plasmids.f1_dissimilarity"),
        _PLASMID,
        opens=("sample",),
        caveats=(finished_only,),
    ),
]

SAMPLES: list[Figure] = [
    Figure(
        "errors-by-sample",
        "Errors in each sample",
        f"The samples keep their order from one run to the next. {GAP_SIGNS}",
        Query("errors-by-sample"),
        draw("plasmids.errors_by_sample"),
        _PLASMID,
        applies=has_samples,
        picks=("entry",),
        opens=("sample",),
        wide=True,
    ),
    Figure(
        "one-sample",
        "Which bins were split and joined",
        _SPLITS_AND_JOINS,
        _PARTS,
        draw("plasmids.one_sample"),
        _PLASMID,
        picks=("sample",),
        opens=("bin", "plasmid"),
        wide=True,
        is_listed=True,
        caveats=(details_left_out,),
    ),
]

_PART = ("error", "size_bp", "cost")

LISTINGS: list[Listing] = [
    Listing(
        "sample",
        "Which bins were split and joined",
        _PARTS,
        caption=_SPLITS_AND_JOINS,
        chart=draw("plasmids.one_sample"),
        opens=("bin", "plasmid"),
        kinds=_PLASMID,
    ),
    Listing("plasmid", "Where each run put it", _PARTS, ("entry", "bin", *_PART), kinds=_PLASMID),
    Listing("bin", "The plasmids in it", _PARTS, ("plasmid", *_PART), "-size_bp", kinds=_PLASMID),
    Listing(
        "run",
        "Its errors",
        _PARTS,
        ("sample", "bin", "plasmid", *_PART),
        "-cost",
        only="cost",
        kinds=_PLASMID,
    ),
]
