"""Histograms of the values of many bins, before and after the MAD filter."""

import numpy as np

from binstore.metrics.arrays import Array, Columns, Floats
from binstore.operations.refine.groups import Groups

N_BARS = 30


def histograms(before: Groups, after: Groups, cut_low: Floats, cut_high: Floats) -> Columns:
    """Return the bars that are not empty, each with its `group`. A group without a cut has NaN."""
    layout = _layout(before, cut_low, cut_high)
    groups = np.arange(len(before.sizes))
    bars: list[tuple[Array, ...]] = []
    while not bars or len(groups):  # Each group leaps from one bar with values to the next.
        low, high, limit = _bar_of(before.at(0), *layout[:, groups])
        n_before, n_after = before.n_below(limit), after.n_below(limit)
        bars.append((groups, low, high, n_before, n_after))
        going = np.flatnonzero(n_before < before.sizes)
        groups = groups[going]
        before = before.between(n_before, before.sizes).take(going)
        after = after.between(n_after, after.sizes).take(going)
    names = "group", "bar_low", "bar_high", "n_before", "n_after"
    return dict(zip(names, map(np.concatenate, zip(*bars, strict=True)), strict=True))


def _layout(groups: Groups, cut_low: Floats, cut_high: Floats) -> Floats:
    """Return three rows: where the first bar starts, the width of a bar, and the number of bars.

    They span the values, but not so far beyond the cut that an extreme one flattens the rest.
    """
    margin = 2 * (cut_high - cut_low)
    low = np.fmax(groups.at(0), cut_low - margin)
    high = np.fmin(groups.at(groups.sizes - 1), cut_high + margin)
    width = np.select([high > low, low != 0], [high - low, np.abs(low)], N_BARS) / N_BARS
    # Whole numbers would fall unevenly into bars of a fractional width.
    n_fractions = np.append(0, np.cumsum(groups.values != np.floor(groups.values)))
    is_whole = n_fractions[groups.starts] == n_fractions[groups.starts + groups.sizes]
    width = np.where(is_whole, (high - np.floor(low)) // N_BARS + 1, width)
    low = np.where(is_whole, np.floor(low) - 0.5, low)
    return np.stack([low, width, np.maximum(np.ceil((high - low) / width), 1)])


def _bar_of(
    values: Floats, low: Floats, width: Floats, n_bars: Floats
) -> tuple[Floats, Floats, Floats]:
    """Return both ends of each value's bar, and the limit under which the bar takes values."""
    bar = np.floor((values - low) / width)
    # Rounding may have put a value one bar off.
    bar -= values < low + bar * width
    bar += values >= low + (bar + 1) * width
    bar = np.clip(bar, 0, n_bars - 1)
    end = low + (bar + 1) * width
    limit = np.where(bar < n_bars - 1, np.maximum(end, np.nextafter(values, np.inf)), np.inf)
    return low + bar * width, end, limit
