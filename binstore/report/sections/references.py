"""Datasets whose truth is whole reference genomes: what the assemblies allow, and what is lost."""

from binstore.report.caveats import finished_only, first_rows
from binstore.report.drawings import draw
from binstore.report.figures import Figure, is_scored
from binstore.report.sources import Query
from binstore.report.views import ReportView


def _has_references(view: ReportView) -> bool:
    return is_scored(view) and view.has_references


LOSSES: list[Figure] = [
    Figure(
        "reference-fates",
        "Where the references' bases end up",
        "Each position of each reference counts once. A genome's best bin is the one that covers "
        "most of it, whatever else that bin holds.",
        Query("reference-fates"),
        draw("references.fates"),
        kinds=("genome",),
        applies=_has_references,
        caveats=(finished_only, first_rows),
    ),
    Figure(
        "run-limits",
        "Each run against the limit of its assembly",
        "The limit is the recovery of pure bins that each hold all that was assembled of a genome. "
        "No binner can do better on those contigs.",
        Query("run-limits"),
        draw("references.against_limit"),
        kinds=("genome",),
        applies=_has_references,
        caveats=(finished_only, first_rows),
    ),
    Figure(
        "assembly-limits",
        "The best that any binner could reach",
        "For each assembly, the limits beside the best that one of its runs reaches.",
        Query("assembly-limits"),
        applies=_has_references,
        wide=True,
    ),
    Figure(
        "genome-fates",
        "Where each genome is lost",
        "The positions of each reference, in one sample and run.",
        Query("genome-fates"),
        draw("references.genome_fates"),
        kinds=("genome",),
        applies=_has_references,
        picks=("sample", "entry"),
        opens=("genome",),
        wide=True,
    ),
]
