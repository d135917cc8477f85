"""Genomes and bins: which were recovered, which were lost, and what a bin mixes."""

from binstore.metrics.quality import HIGH_QUALITY, MEDIUM_QUALITY
from binstore.report.caveats import assembled_only, few_bold, finished_only, first_rows, summed
from binstore.report.drawings import Drawing, draw
from binstore.report.figures import Figure, Listing, holds, is_scored
from binstore.report.sections.common import BOXES
from binstore.report.sources import Query, from_leaderboard

_GENOME = ("genome",)
_LOSSES = ("recovery_bp", "lost_mixed_bp", "lost_split_bp", "lost_unbinned_bp")


def _along(name: str, title: str, caption: str, chart: Drawing, needs: str = "") -> Figure:
    applies = holds(needs, is_scored) if needs else is_scored
    caveats = (finished_only, assembled_only, few_bold)
    return Figure(name, title, caption, Query(name), chart, _GENOME, applies, caveats=caveats)


RECOVERY: list[Figure] = [
    Figure(
        "losses",
        "What each run recovers and loses",
        "A genome is lost by sharing its bin with others, by being split over several bins, by "
        "being left unbinned, or by never being assembled.",
        from_leaderboard(*_LOSSES, "lost_unassembled_bp"),
        draw("genomes.losses"),
        _GENOME,
        caveats=(finished_only, first_rows),
    ),
    Figure(
        "recovered",
        "Recovered genomes",
        f"High quality is {HIGH_QUALITY}. Medium quality is {MEDIUM_QUALITY}.",
        Query("recovered"),
        draw("genomes.by_quality", "Genomes"),
        _GENOME,
        caveats=(summed, assembled_only, first_rows),
    ),
]

GENOMES: list[Figure] = [
    Figure(
        "recovery-map",
        "Which run recovered which genome",
        "Orange marks a genome that no other tool recovered in that sample.",
        Query("recovery-map"),
        draw("genomes.recovery_map"),
        _GENOME,
        opens=("genome",),
        caveats=(first_rows,),
        wide=True,
    ),
    Figure(
        "never-recovered",
        "Genomes that no run recovers",
        "No run has them in a bin of medium quality or better. Each is shown with the bin that "
        "comes closest.",
        Query("never-recovered"),
        kinds=_GENOME,
        caveats=(assembled_only,),
        wide=True,
    ),
    Figure(
        "one-tool-only",
        "Genomes that only one tool recovers",
        "In that sample, only this tool has them in a bin of medium quality or better. A run "
        "whose tool is not named counts on its own.",
        Query("one-tool-only"),
        kinds=_GENOME,
        wide=True,
    ),
    Figure(
        "genome-completeness",
        "Completeness of the genomes",
        BOXES,
        Query(
            "spread",
            {
                "value": "coalesce({completeness}, 0)",
                "source": "genomes",
                "condition": "NOT excluded",
            },
        ),
        draw("forms.spread", "completeness_bp"),
        _GENOME,
        caveats=(assembled_only, first_rows),
    ),
    _along(
        "completeness-by-size",
        "Completeness against genome size",
        "Genomes in up to six classes of about equal number, each at its median.",
        draw("genomes.completeness_along", "size_mbp"),
    ),
    _along(
        "completeness-by-coverage",
        "Completeness against coverage",
        "Genomes in up to six classes of about equal number, by the mean depth of their contigs.",
        draw("genomes.completeness_along", "coverage"),
        needs="coverage",
    ),
    _along(
        "completeness-by-group",
        "Completeness by group of genomes",
        "The mean over the genomes of each group.",
        draw("genomes.completeness_by_group"),
        needs="genome_groups",
    ),
]

BINS: list[Figure] = [
    Figure(
        "contents",
        "What each run binned",
        "Over all samples.",
        Query("contents"),
        applies=lambda view: view.has_memberships and not view.leaderboard,
        wide=True,
    ),
    Figure(
        "bins",
        "The bins of a run",
        "The shaded corners hold the bins of medium and of high quality.",
        Query("bins"),
        draw("genomes.bin_scatter"),
        _GENOME,
        picks=("entry",),
        opens=("bin",),
        caveats=(assembled_only,),
    ),
    Figure(
        "bin-purity",
        "Purity of the bins",
        BOXES,
        Query(
            "spread",
            {
                "value": "{purity}",
                "source": "_store.scored_bin",
                "condition": "quality IS NOT NULL",
            },
        ),
        draw("forms.spread", "purity_bp"),
        _GENOME,
        caveats=(first_rows,),
    ),
    Figure(
        "contingency",
        "Bins against genomes",
        "A pure bin has one dark blue cell, and a split genome has several cells in its column. "
        "The orange column counts a bin's other genomes. Open a bin to see them all.",
        Query("contingency"),
        draw("genomes.contingency"),
        _GENOME,
        picks=("sample", "entry"),
        opens=("bin",),
        wide=True,
    ),
]

_GENOMES, _BINS, _OVERLAPS = Query("genome-details"), Query("bin-details"), Query("overlaps")
_NAMES = (_BINS, Query("overlap-genomes"))
_SHARES = {"share_of_bin": ("shared_bp", "judged_bp"), "share_of_genome": ("shared_bp", "size_bp")}
_RESULT = ("recovery", "quality", "bin", "completeness", "purity")
_BIN = ("size_bp", "size_seq", "genome", "quality", "completeness", "purity")

LISTINGS: list[Listing] = [
    Listing("genome", "", _GENOMES, ("sample", "size_bp", "genome_group"), kinds=_GENOME),
    Listing(
        "genome",
        "How each run did",
        _GENOMES,
        ("entry", *_RESULT, "main_loss"),
        sort="-recovery",
        caption="The bin is the one that holds most of the genome.",
        kinds=_GENOME,
    ),
    Listing(
        "genome",
        "The bins that hold it",
        _OVERLAPS,
        ("entry", "bin", "shared_bp", "share_of_genome", "share_of_bin"),
        sort="-shared_bp",
        kinds=_GENOME,
        lookups=_NAMES,
        shares=_SHARES,
    ),
    Listing("bin", "", _BINS, ("entry", "sample", *_BIN), kinds=_GENOME),
    Listing(
        "bin",
        "The genomes in it",
        _OVERLAPS,
        ("genome", "shared_bp", "share_of_bin", "share_of_genome"),
        sort="-shared_bp",
        kinds=_GENOME,
        lookups=_NAMES,
        shares=_SHARES,
    ),
    Listing("run", "Genomes", _GENOMES, ("genome", "sample", *_RESULT), "-recovery", kinds=_GENOME),
    Listing("run", "Bins", _BINS, ("bin", "sample", *_BIN), "-size_bp", kinds=_GENOME),
    Listing(
        "sample", "Genomes", _GENOMES, ("genome", "entry", *_RESULT), "-recovery", kinds=_GENOME
    ),
    Listing(
        "pair",
        "Genomes gained and lost",
        _GENOMES,
        compares="recovery",
        caption="Only samples that both runs finished count. The reason is the loss by which the "
        "worse run falls behind most.",
        kinds=_GENOME,
    ),
]
