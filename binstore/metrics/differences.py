"""Whether two runs differ by more than chance: paired tests. Arrays have a row per run."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from binstore.metrics.arrays import Array, divide, running_sums
from binstore.metrics.resampling import LEVEL


class Differences(NamedTuple):
    """A paired t-test of each two runs. Pairs are in the order of ``np.triu_indices``."""

    difference: Array
    """The first run's score less the second's."""
    error: Array
    df: Array
    n_differing: Array
    """The samples, or the bins of genomes, in which the two runs differ at all."""

    def p(self) -> Array:
        """Return the two-sided p, but no less than the chance that coin tosses all favour one run.

        Without that limit, two samples with the same small lead would count as proof.
        """
        p: Array = np.maximum(self._t_test(), np.minimum(1, 2.0 ** (1 - self.n_differing)))
        return p

    def margin(self) -> Array:
        """Return half the width of each difference's 95% interval."""
        margin = np.full(len(self.df), np.nan)
        for df, pairs in self._by_df():
            angles, tail = _t_tail(df)
            critical_t = np.sqrt(df) * np.tan(np.interp(-LEVEL, -tail, angles))
            margin[pairs] = critical_t * self.error[pairs]
        return margin

    def are_tied(self) -> Array:
        """Say which pairs the tests cannot tell apart, with Holm's correction over all of them."""
        p = self._t_test()
        order = np.argsort(p, kind="stable")
        tied = np.empty(len(p), dtype=bool)
        tied[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)) >= LEVEL
        return tied | (self.p() >= LEVEL)

    def with_replicates(self, variances: Array, df: Array) -> Differences:
        """Add the variance of each group's mean over its replicates, as Welch's test does."""
        sides = np.triu_indices(len(variances), 1)
        parts = [(self.error**2, self.df), *((variances[s], df[s]) for s in sides)]
        variance = np.sum([part for part, _ in parts], axis=0)
        spread = np.sum([part**2 / np.maximum(own_df, 1) for part, own_df in parts], axis=0)
        joint = np.divide(variance**2, spread, out=self.df.astype(float), where=spread > 0)
        return self._replace(error=np.sqrt(variance), df=np.floor(joint + 1e-9))

    def _t_test(self) -> Array:
        p = np.ones(len(self.df))
        for df, pairs in self._by_df():
            p[pairs] = t_test_p(np.abs(self.difference[pairs].round(12)), self.error[pairs], df)
        return p

    def _by_df(self) -> Iterator[tuple[int, Array]]:
        return ((int(df), self.df == df) for df in set(self.df.tolist()) if df > 0)


def differences_of_means(values: Array, counts: Array | None = None) -> Differences:
    """Test the runs' means. With ``counts``, a pair has only the columns that count for both."""
    counts = np.ones(values.shape, dtype=bool) if counts is None else counts
    parts = []
    for run in range(len(values)):
        shared = counts[run] & counts[run + 1 :]
        n = shared.sum(axis=1)
        each = (values[run] - values[run + 1 :]) * shared
        mean = divide(each.sum(axis=1), n)
        squares = ((each - np.nan_to_num(mean)[:, None]) ** 2 * shared).sum(axis=1)
        error = np.sqrt(divide(squares, n * (n - 1), undefined=0))
        parts.append((mean, error, n - 1, (np.abs(each) > 1e-12).sum(axis=1)))
    return Differences(*map(np.concatenate, zip(*parts, strict=True)))


class GenomeParts(NamedTuple):
    """What each genome does to each run's score in one sample."""

    influence: Array
    """How far the score would fall without the genome."""
    outcome: Array
    """A number that is the same for two runs just if they did the same with the genome."""
    bin_id: Array
    """The bin that holds most of it. Each unbinned genome has a number of its own."""


def differences_over_genomes(scores: Array, resampled: Array, parts: GenomeParts) -> Differences:
    """Test the scores of one sample, given their values when its genomes are drawn one by one.

    Genomes that share a bin fail together, so the covariance within either run's bins widens a
    pair's variance, and at least twofold, as a misplaced contig counts against two genomes. A few
    large genomes may decide it all, so the variance is at least that of the jackknife, and its
    degrees of freedom are Satterthwaite's.
    """
    n_runs, n_genomes = parts.influence.shape
    influence = parts.influence - parts.influence.mean(axis=1, keepdims=True)
    squares, fourths, together = np.zeros((3, n_runs, n_runs))
    n_events = np.zeros((n_runs, n_runs), dtype=int)
    for run in range(n_runs):
        order, starts = _blocks(parts.bin_id[run])
        change = (influence[run] - influence)[:, order]
        differs = ~np.isclose(parts.outcome[run], parts.outcome, rtol=1e-12, atol=0)[:, order]
        each = change * change
        squares[run], fourths[run] = each.sum(axis=1), (each * each).sum(axis=1)
        # What all changed genomes have in common is the difference itself, and no covariance.
        common = divide((change * differs).sum(axis=1), differs.sum(axis=1), undefined=0)
        own = (change - common[:, None]) * differs
        blocks = np.add.reduceat(own, starts, axis=1)
        together[run] = (blocks * blocks).sum(axis=1) - (own * own).sum(axis=1)
        n_events[run] = np.logical_or.reduceat(differs, starts, axis=1).sum(axis=1)
    widening = np.maximum(2, 1 + divide(together + together.T, squares, undefined=0))
    df = divide(squares**2, fourths, undefined=n_genomes - 1)
    covariance = np.atleast_2d(np.cov(resampled)) * n_genomes / (n_genomes - 1)
    variance = np.add.outer(*[covariance.diagonal()] * 2) - 2 * covariance
    pairs = np.triu_indices(n_runs, 1)
    return Differences(
        np.subtract.outer(scores, scores)[pairs],
        np.sqrt(np.maximum(variance, squares) * widening)[pairs],
        np.clip(df, min(4, n_genomes - 1), n_genomes - 1).round()[pairs],
        np.minimum(n_events, n_events.T)[pairs],
    )


def _blocks(bin_id: Array) -> tuple[Array, Array]:
    """Order the genomes by bin, and say where each bin starts.

    A bin counts as several if it has more than a tenth of the genomes, or else a run that puts
    everything into one bin could not be told from any other.
    """
    order = np.argsort(bin_id, kind="stable")
    place = running_sums(bin_id[order], np.ones_like(order)) - 1
    return order, np.flatnonzero(place % max(1, len(order) // 10) == 0)


def t_test_p(difference: Array, error: Array, df: int) -> Array:
    """Return the two-sided p of Student's t = difference / error; 1 for 0 / 0.

    >>> round(float(t_test_p(np.array([2.228]), np.array([1.0]), df=10)[0]), 4)
    0.05
    """
    p: Array = np.interp(np.arctan2(difference, error * np.sqrt(df)), *_t_tail(df))
    return p


@lru_cache(maxsize=64)
def _t_tail(df: int) -> tuple[Array, Array]:
    # Over the angle atan(t / sqrt(df)) the density is cos^(df - 1). Summing it takes a
    # millisecond, where importing scipy would take longer than a whole ingest.
    angles = np.linspace(0, np.pi / 2, 8001)
    density = np.exp((df - 1) * np.log(np.cos((angles[1:] + angles[:-1]) / 2)))
    tail = np.append(np.cumsum(density[::-1])[::-1], 0)
    return angles, tail / tail[0]
