"""The CAMI scores, from each bin's lead genome and each genome's best bin."""

from collections.abc import Sequence
from math import fsum, sqrt
from typing import NamedTuple

from binstore.metrics.clustering import harmonic_mean, ratio

Scores = dict[str, float | None]


class Matches(NamedTuple):
    """For each bin, or each genome: what it shares with its match, and its size."""

    shared: Sequence[int]
    sizes: Sequence[int]

    def shares(self) -> list[float]:
        return [part / size for part, size in zip(self.shared, self.sizes, strict=True) if size]


def cami_scores(bins: Matches, kept_bins: Matches, genomes: Matches) -> Scores:
    """Return the pooled and averaged scores, all in contigs or all in bases.

    ``kept_bins`` are the bins less the smallest ones, which only the average purity leaves out.

    >>> bins = Matches(shared=[8, 1], sizes=[10, 1])
    >>> scores = cami_scores(bins, bins, genomes=Matches(shared=[8, 2], sizes=[8, 12]))
    >>> scores["avg_purity"], scores["completeness"], scores["accuracy"]
    (0.9, 0.5, 0.45)
    """
    purity = ratio(sum(bins.shared), sum(bins.sizes))
    completeness = ratio(sum(genomes.shared), sum(genomes.sizes))
    averages = mean_and_sem("avg_purity", kept_bins.shares())
    averages |= mean_and_sem("avg_completeness", genomes.shares())
    return averages | {
        "purity": purity,
        "misclassification": None if purity is None else 1 - purity,
        "completeness": completeness,
        "accuracy": ratio(sum(bins.shared), sum(genomes.sizes)),
        "sample_f1": harmonic_mean(purity, completeness),
        "avg_f1": harmonic_mean(averages["avg_purity"], averages["avg_completeness"]),
    }


def mean_and_sem(name: str, values: Sequence[float]) -> Scores:
    """Return the mean and its standard error, as ``name`` and ``name_sem``, whatever the order."""
    n = len(values)
    mean = ratio(fsum(values), n)
    if mean is None or n == 1:
        return {name: mean, f"{name}_sem": None}
    return {name: mean, f"{name}_sem": sqrt(fsum([(x - mean) ** 2 for x in values]) / (n - 1) / n)}
