"""How sure a ranking is: bootstrap intervals, and paired tests between runs.

Arrays have a row per run, and higher values are better.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
N_RESAMPLES = 1000
LEVEL = 0.05
_BATCH = 100


def resample_weights(n_units: int) -> Iterator[Floats]:
    """Yield, in batches of columns, how often each unit is drawn in each resample."""
    random = np.random.RandomState(0)  # The one generator whose stream numpy never changes.
    for _ in range(N_RESAMPLES // _BATCH):
        draws = random.randint(n_units, size=(_BATCH, n_units))
        yield np.array([np.bincount(row, minlength=n_units) for row in draws], dtype=float).T


def places(scores: Floats) -> NDArray[np.intp]:
    """Count, in each column, the runs that beat each run.

    >>> places(np.array([[0.2], [0.9], [0.2]])).ravel().tolist()
    [1, 0, 1]
    """
    # Rounding keeps the order of a sum from splitting a tie.
    columns = -np.round(scores, 12).T
    return np.array([np.searchsorted(np.sort(column), column) for column in columns]).T


def interval(resampled: Floats) -> tuple[Floats, Floats]:
    """Return the ends of each row's percentile interval, which are values of the row."""
    ordered = np.sort(resampled, axis=1)
    n_outside = int(ordered.shape[1] * LEVEL / 2)
    return ordered[:, n_outside], ordered[:, -1 - n_outside]


def indistinguishable(scores: Floats, resampled: Floats, n_units: int) -> NDArray[np.bool_]:
    """Say for each pair of runs whether a paired t-test with Holm's correction finds no difference.

    The standard error of a difference comes from the resamples, which all runs share.
    """
    first, second = np.triu_indices(len(scores), 1)
    covariance = np.atleast_2d(np.cov(resampled)) * n_units / (n_units - 1)
    variance = covariance[first, first] + covariance[second, second] - 2 * covariance[first, second]
    difference = np.abs(np.round(scores[first] - scores[second], 12))
    p = t_test_p(difference, np.sqrt(np.maximum(variance, 0)), n_units - 1)
    order = np.argsort(p, kind="stable")
    is_kept = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)) >= LEVEL
    tied = np.zeros((len(scores), len(scores)), dtype=bool)
    tied[first[order], second[order]] = is_kept
    return tied | tied.T


def t_test_p(difference: Floats, error: Floats, df: int) -> Floats:
    """Return the two-sided p of Student's t = difference / error; 1 for 0 / 0.

    >>> round(float(t_test_p(np.array([2.228]), np.array([1.0]), df=10)[0]), 4)
    0.05
    """
    # Over the angle atan(t / sqrt(df)) the density is cos^(df - 1). Summing it takes a
    # millisecond, where importing scipy would take longer than a whole ingest.
    edges = np.linspace(0, np.pi / 2, 20_001)
    density = np.cos((edges[1:] + edges[:-1]) / 2) ** (df - 1)
    tail = np.append(np.cumsum(density[::-1])[::-1], 0)
    p: Floats = np.interp(np.arctan2(difference, error * np.sqrt(df)), edges, tail / tail[0])
    return p
