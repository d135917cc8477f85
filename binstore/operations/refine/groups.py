"""Many groups of sorted values, on which numpy works at once. Bins may be too many for a loop."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from binstore.metrics.arrays import Counts, Flags, Floats, Integers, ranges


class Groups(NamedTuple):
    """Stretches of one array, each in rising order. They may overlap."""

    values: Floats
    starts: Counts
    sizes: Counts

    @classmethod
    def of(cls, groups: Sequence[Floats]) -> Groups:
        sizes = np.array([*map(len, groups)], np.int64)
        values = np.concatenate([np.empty(0), *map(np.sort, groups)])
        return cls(values, sizes.cumsum() - sizes, sizes)

    def take(self, groups: Integers | Flags) -> Groups:
        return Groups(self.values, self.starts[groups], self.sizes[groups])

    def between(self, first: Counts, stop: Counts) -> Groups:
        """Return each group's values from one place to before another."""
        return Groups(self.values, self.starts + first, np.maximum(stop - first, 0))

    def at(self, places: Counts | int) -> Floats:
        return self.values.take(self.starts + places, mode="clip")

    def n_below(self, limits: Floats) -> Counts:
        """Count each group's values that are under its limit, by bisection."""
        counts = np.zeros_like(self.sizes)
        for bit in reversed(range(int(self.sizes.max(initial=0)).bit_length())):
            more = counts + (1 << bit)
            counts = np.where((more <= self.sizes) & (self.at(more - 1) < limits), more, counts)
        return counts

    def describe(self) -> tuple[Floats, Floats, Floats, Floats]:
        """Return the median, the median distance from it, the mean and the sum of squares about it.

        No group may be empty.
        """
        lower, upper = (self.sizes - 1) // 2, self.sizes // 2
        median = (self.at(lower) + self.at(upper)) / 2
        deviation = (self._distance(median, lower) + self._distance(median, upper)) / 2
        values = self.values.take(ranges(self.starts, self.sizes))
        # Summed from the median, equal values have exactly no spread.
        mean = median + _reduce(np.add, values - median.repeat(self.sizes), self.sizes) / self.sizes
        squares = _reduce(np.add, np.square(values - mean.repeat(self.sizes)), self.sizes)
        return median, deviation, mean, squares

    def _distance(self, centres: Floats, ranks: Counts) -> Floats:
        """Return the distance from each group's centre that has a rank, with 0 for the least."""
        # The nearest values are neighbours, so trying each run of that many saves a sort.
        n_runs = self.sizes - ranks
        centres = centres.repeat(n_runs)
        below = centres - self.values.take(ranges(self.starts, n_runs))
        above = self.values.take(ranges(self.starts + ranks, n_runs)) - centres
        return _reduce(np.minimum, np.maximum(below, above), n_runs)


def _reduce(function: np.ufunc, values: Floats, sizes: Counts) -> Floats:
    results: Floats = function.reduceat(values, sizes.cumsum() - sizes)
    return results
