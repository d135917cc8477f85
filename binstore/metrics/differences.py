"""Whether two runs differ by more than chance: paired tests. Arrays have a row per run."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from binstore.metrics.arrays import Array
from binstore.metrics.resampling import LEVEL


class Differences(NamedTuple):
    """A paired t-test of each two runs. Pairs are in the order of ``np.triu_indices``."""

    difference: Array
    """The first run's score less the second's."""
    error: Array
    df: Array
    n_differing: Array
    """The samples or genomes on which the two runs differ at all."""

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

    def with_replicates(self, variances: Array, n_replicates: Array) -> "Differences":
        """Add the variance of each group's mean over its replicates, as Welch's test does."""
        sides = np.triu_indices(len(variances), 1)
        parts = [(self.error**2, self.df), *((variances[s], n_replicates[s] - 1) for s in sides)]
        variance = np.sum([part for part, _ in parts], axis=0)
        spread = np.sum([part**2 / np.maximum(df, 1) for part, df in parts], axis=0)
        df = np.divide(variance**2, spread, out=self.df.astype(float), where=spread > 0)
        return self._replace(error=np.sqrt(variance), df=np.floor(df + 1e-9))

    def _t_test(self) -> Array:
        p = np.ones(len(self.df))
        for df, pairs in self._by_df():
            p[pairs] = t_test_p(np.abs(self.difference[pairs].round(12)), self.error[pairs], df)
        return p

    def _by_df(self) -> Iterator[tuple[int, Array]]:
        return ((int(df), self.df == df) for df in set(self.df.tolist()) if df > 0)


def differences_of_means(values: Array, tried: Array) -> Differences:
    """Test the runs' means. Each pair is tested on the columns where either run was tried."""
    parts = []
    for run in range(len(values)):
        counts = tried[run] | tried[run + 1 :]
        n = np.maximum(counts.sum(axis=1), 1)
        each = (values[run] - values[run + 1 :]) * counts
        mean = each.sum(axis=1) / n
        squares = ((each - mean[:, None]) ** 2 * counts).sum(axis=1)
        error = np.sqrt(squares / np.maximum(n - 1, 1) / n)
        parts.append((mean, error, n - 1, _n_differing(values, run)))
    return Differences(*map(np.concatenate, zip(*parts, strict=True)))


def differences_of_resamples(scores: Array, resampled: Array, each: Array) -> Differences:
    """Test scores that are no means. ``each`` has the runs' scores on each single unit."""
    first, second = np.triu_indices(len(scores), 1)
    n_units = each.shape[1]
    covariance = np.atleast_2d(np.cov(resampled)) * n_units / (n_units - 1)
    variance = covariance[first, first] + covariance[second, second] - 2 * covariance[first, second]
    return Differences(
        scores[first] - scores[second],
        np.sqrt(np.maximum(variance, 0)),
        np.full(len(first), n_units - 1),
        np.concatenate([_n_differing(each, run) for run in range(len(each))]),
    )


def _n_differing(values: Array, run: int) -> Array:
    """Count the columns in which a run differs from each later one."""
    counts: Array = (np.abs(values[run] - values[run + 1 :]) > 1e-12).sum(axis=1)
    return counts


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
    angles = np.linspace(0, np.pi / 2, 20_001)
    density = np.cos((angles[1:] + angles[:-1]) / 2) ** (df - 1)
    tail = np.append(np.cumsum(density[::-1])[::-1], 0)
    return angles, tail / tail[0]
