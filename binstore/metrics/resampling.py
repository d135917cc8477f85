"""How sure a ranking is: bootstrap intervals of scores and places.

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
    offsets = np.arange(_BATCH)[:, None] * n_units
    for _ in range(N_RESAMPLES // _BATCH):
        draws = random.randint(n_units, size=(_BATCH, n_units)) + offsets
        counts = np.bincount(draws.ravel(), minlength=draws.size)
        yield counts.reshape(_BATCH, n_units).T.astype(float)


def places(scores: Floats) -> NDArray[np.intp]:
    """Count, in each column, the runs that beat each run.

    >>> places(np.array([[0.2], [0.9], [0.2]])).ravel().tolist()
    [1, 0, 1]
    """
    rounded = -np.round(scores, 12)  # Or the order of a sum could split a tie.
    order = np.argsort(rounded, axis=0)
    ordered = np.take_along_axis(rounded, order, axis=0)
    starts = np.zeros(scores.shape, dtype=np.intp)
    starts[1:] = (ordered[1:] != ordered[:-1]) * np.arange(1, len(scores))[:, None]
    found = np.empty_like(starts)
    np.put_along_axis(found, order, np.maximum.accumulate(starts), axis=0)
    return found


def interval(values: Floats, resampled: Floats) -> tuple[Floats, Floats]:
    """Return the ends of each row's percentile interval, widened if need be to hold its value."""
    ordered = np.sort(resampled, axis=1)
    n_outside = int(ordered.shape[1] * LEVEL / 2)
    return np.minimum(values, ordered[:, n_outside]), np.maximum(values, ordered[:, -1 - n_outside])
