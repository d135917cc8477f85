"""How much of each genome one bin recovers, and where the rest was lost.

Purity and completeness are asked of the same bin, so recovery cannot be won without binning.
"""

from collections.abc import Mapping

import numpy as np

from binstore.metrics.arrays import NONE, Array, Columns, best_by, divide, running_sums, take

LOSSES = ("mixed", "split", "unbinned", "unassembled")


def stays(contig: Array, bin_row: Array, bin_bp: Array, n_genomes: Array) -> Array:
    """Say which memberships count: a contig stays in its largest bins, one for each genome of it.

    The arrays have a row for each bin of a contig, and bin rows follow the bins' names.
    """
    order = np.lexsort((bin_row, -bin_bp, contig))
    place = np.empty_like(order)
    place[order] = running_sums(contig[order], np.ones_like(order))
    return place <= np.maximum(n_genomes, 1)


def match_score(purity: Array, completeness: Array) -> Array:
    """Return right bases less foreign and missing ones, over all three; at least 0.

    >>> match_score(np.array([1, 1, 1, 0.9]), np.array([1, 0.75, 0.5, 0])).tolist()
    [1.0, 0.5, 0.0, 0.0]
    """
    both = purity * completeness
    jaccard = divide(both, purity + completeness - both, undefined=0)
    # Without rounding, a bin that is exactly half wrong could recover 1e-16.
    score: Array = np.maximum(0, 2 * jaccard - 1).round(13)
    return score


def recover(fits: Mapping[str, Array], binned: Array, assembled: Array) -> Columns:
    """Return each genome's ``recovery``, the row of its ``recovery_bin``, and its losses.

    ``fits`` has the ``purity`` and ``completeness`` of each ``bin`` and ``genome`` that overlap,
    in that order. ``binned`` and ``assembled`` are the shares of each genome that are.
    """
    n_genomes = len(binned)
    score = match_score(fits["purity"], fits["completeness"])
    chosen = best_by(fits["bin"], score, fits["bin"].max(initial=NONE) + 1)
    counts = np.zeros(len(score), dtype=bool)
    counts[chosen[chosen != NONE]] = True
    score *= counts
    # A genome that no bin recovers is judged by the bin that holds most of it.
    best = best_by(fits["genome"], np.where(score > 0, 1 + score, fits["completeness"]), n_genomes)
    recovery = take(score, best)
    losses = _losses(
        take(fits["purity"], best), take(fits["completeness"], best), binned, assembled
    )
    return {
        "recovery": recovery,
        "recovery_bin": take(fits["bin"], np.where(recovery > 0, best, NONE), NONE),
        **{f"lost_{name}": share * (1 - recovery) for name, share in losses.items()},
    }


def _losses(purity: Array, completeness: Array, binned: Array, assembled: Array) -> Columns:
    """Share out a genome's loss by what became of its bases."""
    faults = np.maximum(
        0, [completeness * (1 - purity), binned - completeness, assembled - binned, 1 - assembled]
    )
    # A faultless bin fails a genome only by counting for an identical one.
    faults[0, faults.sum(axis=0) == 0] = 1
    return dict(zip(LOSSES, faults / faults.sum(axis=0), strict=True))
