"""The best run's largest loss, in words."""

from typing import NamedTuple

from binstore.display.values import has_gaps, number
from binstore.report.views import ReportView
from binstore.store import Record

_NEGLIGIBLE, _NOTABLE = 0.0005, 0.02


class Loss(NamedTuple):
    share: float | None
    headline: str
    sentence: str
    """It has a place for the share."""


def weakness(view: ReportView) -> list[str]:
    """Return a headline, and sentences about it."""
    best = view.leaderboard[0]
    if view.is_overall:
        return _worst_dataset(view)
    losses = _losses(view, best)
    if not losses:
        return ["No bins", "It binned nothing that can be judged."]
    worst = max(losses, key=lambda headline: losses[headline].share or 0)
    share = losses[worst].share or 0
    if (best["n_failed"] + best["n_missing"]) / best["n_samples"] > share:
        return ["Samples without a result", "These cost it more than its errors do."]
    if share < _NEGLIGIBLE:
        return ["No fault found", "It loses nothing in the samples that it finished."]
    size = f"{share:.1%}"
    if view.kind.counts_copies:
        size = f"{'about ' if best['proven'] is False else ''}{share / best['dissimilarity']:.0%}"
    return [worst, losses[worst].sentence.format(size), *_rival(view, worst, share)]


def _losses(view: ReportView, row: Record) -> dict[str, Loss]:
    """Say how far from perfect a run is in each way that it can fail."""
    if view.metric.needs == "estimates":
        losses = _estimate_losses(row)
    elif view.kind.counts_copies:
        losses = _plasmid_losses(row)
    elif view.kind.bins_are_taxa:
        losses = _taxon_losses(row)
    else:
        losses = _genome_losses(row)
    return {loss.headline: loss for loss in losses if loss.share is not None}


def _genome_losses(row: Record) -> list[Loss]:
    return [
        Loss(row[f"lost_{name}_bp"], headline, f"It loses {{}} of a full recovery {how}.")
        for name, headline, how in [
            ("mixed", "Mixed bins", "by putting genomes in a bin with others"),
            ("split", "Split genomes", "by spreading genomes over several bins"),
            ("unbinned", "Unbinned contigs", "by leaving contigs out of every bin"),
            (
                "unassembled",
                "Unassembled genomes",
                "because the assembly lacks parts of the genomes",
            ),
        ]
    ]


def _plasmid_losses(row: Record) -> list[Loss]:
    return [
        Loss(row[name], headline, f"{cause} makes {{}} of its dissimilarity.")
        for name, headline, cause in [
            ("splits", "Mixed plasmids", "Splitting bins that mix plasmids"),
            ("joins", "Scattered plasmids", "Joining the parts of scattered plasmids"),
            ("extra", "Extra contigs", "Binning contigs that the plasmids lack"),
            ("missing", "Missing contigs", "Leaving out contigs of the plasmids"),
        ]
    ]


def _taxon_losses(row: Record) -> list[Loss]:
    if row["binned_bp"] is None:
        return []
    wrong, unassigned = row["binned_bp"] - row["completeness_bp"], 1 - row["binned_bp"]
    both = f"At this rank, {wrong:.1%} of the bp get a wrong taxon and {unassigned:.1%} get none."
    return [Loss(wrong, "Wrong taxa", both), Loss(unassigned, "Unassigned contigs", both)]


def _estimate_losses(row: Record) -> list[Loss]:
    if not (n_bins := row["estimated_bins"]):
        return []
    low = 1 - row["medium_quality_mags"] / n_bins
    medium = (row["medium_quality_mags"] - row["high_quality_mags"]) / n_bins
    return [
        Loss(low, "Bins of low quality", "By the estimates, {} of its bins miss medium quality."),
        Loss(
            medium,
            "Bins of medium quality",
            "By the estimates, {} of its bins are medium but not high.",
        ),
    ]


def _rival(view: ReportView, headline: str, share: float) -> list[str]:
    """Name the run of the better half that does best in this respect, if it is clearly better."""
    rivals = [
        (loss.share or 0, row["entry"])
        for row in view.leaderboard[1 : max(2, len(view.leaderboard) // 2)]
        if not has_gaps(row) and (loss := _losses(view, row).get(headline))
    ]
    least, rival = min(rivals, default=(share, ""))
    return [f"{rival} loses less in this way."] if share - least >= _NOTABLE else []


def _worst_dataset(view: ReportView) -> list[str]:
    best = view.leaderboard[0]
    scores = best["dataset_scores"]
    if absent := [name for name, score in scores.items() if score is None]:
        return [absent[0], "It has no score in this dataset."]
    worst = (min if view.metric.better == "higher" else max)(scores, key=scores.get)
    return [worst, f"Its worst score, {number(scores[worst], best['metric'], True)}, is here."]
