"""Branch and bound over the matchings of one group of repeats, many branches at a time.

Copies are placed in a fixed order, one per level of the tree. A *path* lists the choice made at
each level so far. A cell's *value* is its size ** alpha, and a matching costs twice the sum of the
values less the largest value of each bin. In every array the last axis runs over paths.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from binstore.metrics.arrays import Floats, Indices
from binstore.metrics.matching_few import ROUNDING
from binstore.metrics.repeats import Bin, Cell, Repeat

Paths = NDArray[np.uint32]

FIRST_WIDTH, MAX_WIDTH = 32, 512  # Paths extended at once.
MAX_BATCH_VALUES = 8_000_000
MAX_WAITING_CHOICES = 50_000_000
STEPS_PER_REPEAT = 40_000
STEPS_PER_VALUE = 25


class Grid(NamedTuple):
    """A repeat's choices: a row per copy on its scarcer side, a column per bin on the other."""

    repeat: Repeat
    cells: Indices
    room: Indices  # Copies in each column's bin.
    first_level: int
    relaxed: Indices  # One row per bin, and a column per copy that those rows could use.


class Search:
    """The best matching so far of one group of repeats, and the branches that might beat it."""

    def __init__(
        self,
        repeats: Sequence[Repeat],
        fixed_bp: Counter[Cell],
        largest_bp: Counter[Bin],
        alpha: float,
    ) -> None:
        self.alpha = alpha
        self.cells = sorted({cell for repeat in repeats for cell in repeat.cells()})
        self.grids = list(_grids(repeats, self.cells, alpha))
        # For each level: its repeat's number, and the cell of each choice.
        self.levels = [(i, row) for i, grid in enumerate(self.grids) for row in grid.cells]
        self.choices = np.concatenate([row for _, row in self.levels])
        self.offsets = np.cumsum([0] + [len(row) for _, row in self.levels])[:, None]
        self.last_levels = np.zeros(len(self.cells), np.intp)
        for level, (_, row) in enumerate(self.levels):
            self.last_levels[row] = level
        self.lengths = np.array([self.grids[i].repeat.length_bp for i, _ in self.levels], float)
        self.fixed_bp = np.array([fixed_bp[cell] for cell in self.cells], float)[:, None]

        bins = sorted({bin_ for cell in self.cells for bin_ in enumerate(cell)})
        number = {bin_: i for i, bin_ in enumerate(bins)}
        self.ends = np.array([[number[side, c[side]] for c in self.cells] for side in (0, 1)])
        by_bin = np.argsort(self.ends, axis=None, kind="stable")
        self.cells_by_bin = by_bin % len(self.cells)
        self.bin_starts = np.searchsorted(self.ends.ravel()[by_bin], range(len(bins)))
        self.floors = self._value(np.array([largest_bp[bin_] for bin_ in bins], float)[:, None])

        self.best_cost = self.dropped_bound = inf
        self._offer(self._greedy())
        root = np.empty((0, 1), np.uint32)
        values = self._values(root)
        self.waiting = {0: (root, self._bounds(values, self._tops(values), 0))}

    def matching(self) -> Iterator[tuple[Repeat, list[Cell]]]:
        """Yield each repeat with the cells of its copies in the best matching."""
        chosen = self.choices[self.best_path + self.offsets[:-1]].ravel().tolist()
        for grid in self.grids:
            own = chosen[grid.first_level : grid.first_level + len(grid.cells)]
            yield grid.repeat, [self.cells[cell] for cell in own]

    def gap(self) -> float:
        """Return the most that another matching could save: 0 once the best one is proven."""
        lower = min([self.dropped_bound, *(bounds[0] for _, bounds in self.waiting.values())])
        return float(self.best_cost - lower) if lower < self.cutoff else 0.0

    def run(self) -> Iterator[int]:
        """Sweep down the tree again and again, extending the most promising paths of each level.

        Yields the work of each step; the search may be left after any of them.
        """
        widest = MAX_BATCH_VALUES // len(self.choices) // max(len(g.room) for g in self.grids)
        width = min(FIRST_WIDTH, widest)
        while self.waiting and width:
            for level in range(len(self.levels)):
                if (paths := self._take(level, width)) is not None:
                    yield self._extend(*paths)
            width = min(8 * width, MAX_WIDTH, widest)

    def _take(self, level: int, width: int) -> tuple[Paths, Floats] | None:
        if level not in self.waiting:
            return None
        paths, bounds = self.waiting.pop(level)
        n_open = int(np.searchsorted(bounds, self.cutoff))
        if n_open > width:
            self.waiting[level] = paths[:, width:n_open], bounds[width:n_open]
        n_taken = min(n_open, width)
        return (paths[:, :n_taken], bounds[:n_taken]) if n_taken else None

    def _put(self, paths: Paths, bounds: Floats) -> None:
        """Queue paths, lowest bound first. Those that memory cannot hold leave only their bound."""
        level = len(paths)
        if level in self.waiting:
            older, older_bounds = self.waiting[level]
            paths, bounds = np.hstack([older, paths]), np.hstack([older_bounds, bounds])
        order = np.argsort(bounds, kind="stable")
        limit = 1 + MAX_WAITING_CHOICES // len(self.levels) ** 2
        if len(order) > limit:
            self.dropped_bound = min(self.dropped_bound, bounds[order[limit]])
        self.waiting[level] = paths[:, order[:limit]], bounds[order[:limit]]

    def _extend(self, paths: Paths, bounds: Floats) -> int:
        """Place the next copy in every possible way, and return the work that it took."""
        index, _ = self.levels[len(paths)]
        grid = self.grids[index]
        columns = np.arange(len(grid.room))[:, None, None]
        room = grid.room[:, None] - (paths[grid.first_level :] == columns).sum(axis=1)
        choice, parent = np.nonzero(room)
        paths, bounds = np.vstack([paths.take(parent, 1), choice.astype(np.uint32)]), bounds[parent]
        work = 4 * STEPS_PER_REPEAT + STEPS_PER_VALUE * len(bounds) * (len(self.cells) + len(paths))
        if len(paths) == len(self.levels):
            self._offer(paths)
            return work
        values = self._values(paths)
        tops = self._tops(values)
        # The future of a path rests on the cells that can still grow, and on their bins' tops.
        is_open = self.last_levels >= len(paths)
        state = [values[is_open], tops[np.unique(self.ends[:, is_open])]]
        if len(paths) < grid.first_level + len(grid.cells):
            state.append(room[:, parent] - (choice == columns[:, 0]))
        kept = _cheapest_of_equals(np.vstack(state), _costs(values, tops))
        # Unlike an index, take leaves the rows contiguous.
        paths = paths.take(kept, -1)
        bounds, values, tops = (each.take(kept, -1) for each in (bounds, values, tops))
        # A few paths are quicker to extend than to bound.
        ahead = index + 1 if len(bounds) > FIRST_WIDTH else len(self.grids)
        self._put(paths, np.maximum(bounds, self._bounds(values, tops, ahead)))
        sizes = [grid.relaxed.size for grid in self.grids[ahead:]]
        return work + STEPS_PER_REPEAT * len(sizes) + STEPS_PER_VALUE * len(bounds) * sum(sizes)

    def _bounds(self, values: Floats, tops: Floats, first_grid: int) -> Floats:
        """Return what paths with these cell values must cost once the later repeats are placed.

        For any cap, a bin costs at least the sum of its values, each cut at the cap, less the cap.
        That frees cells from one another. Each repeat then pays for its cheapest choice, and every
        cell that it could use is raised by that much. Costs are concave, so a raised cell is
        cheaper for the next repeat, by enough that no set of repeats is ever overcharged.
        """
        caps = np.maximum(tops, self.runners_up)
        paid, bounds = _costs(values, tops), _costs(values, caps)
        cap_a, cap_b = caps[self.ends]
        low, high = np.minimum(cap_a, cap_b), np.maximum(cap_a, cap_b)
        inverse = 1 / self.alpha if self.alpha else 1
        # Shortest first: they gain the most from the steep start of a cell's cost.
        for grid in reversed(self.grids[first_grid:]):
            now = values.take(grid.relaxed, axis=0)
            grown = (now**inverse + grid.repeat.length_bp) ** self.alpha
            rise = np.minimum(grown, high.take(grid.relaxed, axis=0)) - now
            doubled = np.maximum(low.take(grid.relaxed, axis=0) - now, 0.0)
            price, charges = _assignment_prices(rise + np.minimum(rise, doubled))
            bounds += price
            now += np.maximum(charges * 0.5, charges - doubled)
            values[grid.relaxed] = np.minimum(now, grown)
        return np.maximum(bounds, paid)

    def _offer(self, paths: Paths) -> None:
        """Keep the cheapest of these whole paths if it beats the best so far."""
        values = self._values(paths)
        tops = self._tops(values)
        costs = _costs(values, tops)
        best = costs.argmin()
        if costs[best] < self.best_cost:
            self.best_cost, self.best_path = costs[best], paths[:, [best]]
            self.cutoff = self.best_cost - ROUNDING * (values[:, best].sum() + tops[:, best].sum())
            # The caps that would make the bound exact for this matching.
            by_bin = np.split(values[self.cells_by_bin, best], self.bin_starts[1:])
            self.runners_up = np.array([[sorted([0, *own])[-2]] for own in by_bin])

    def _greedy(self) -> Paths:
        """Give each copy in turn its cheapest choice."""
        sizes, tops = self.fixed_bp.ravel().tolist(), self.floors.ravel().tolist()
        ends, path = self.ends.T.tolist(), []

        def price(cell: int, length: int) -> float:
            grown = (sizes[cell] + length) ** self.alpha
            now = sizes[cell] and sizes[cell] ** self.alpha
            return float(sum(min(grown, tops[end]) - now for end in ends[cell]))

        for grid in self.grids:
            room, length = grid.room.tolist(), grid.repeat.length_bp
            for row in grid.cells.tolist():
                _, choice = min((price(cell, length), j) for j, cell in enumerate(row) if room[j])
                path.append([choice])
                room[choice] -= 1
                sizes[row[choice]] += length
                for end in ends[row[choice]]:
                    tops[end] = max(tops[end], sizes[row[choice]] ** self.alpha)
        return np.array(path, np.uint32)

    def _values(self, paths: Paths) -> Floats:
        n_levels, n_paths = paths.shape
        places = self.choices[paths + self.offsets[:n_levels]] * n_paths + np.arange(n_paths)
        lengths = self.lengths[:n_levels].repeat(n_paths)
        added = np.bincount(places.ravel(), lengths, minlength=len(self.cells) * n_paths)
        return self._value(self.fixed_bp + added.reshape(-1, n_paths))

    def _value(self, sizes_bp: Floats) -> Floats:
        return sizes_bp**self.alpha if self.alpha else np.sign(sizes_bp)

    def _tops(self, values: Floats) -> Floats:
        tops = np.maximum.reduceat(values[self.cells_by_bin], self.bin_starts)
        return np.maximum(tops, self.floors)


def _costs(values: Floats, tops: Floats) -> Floats:
    costs: Floats = 2 * values.sum(axis=0) - tops.sum(axis=0)
    return costs


def _grids(repeats: Sequence[Repeat], cells: Sequence[Cell], alpha: float) -> Iterator[Grid]:
    """Lay out the repeats in the order of the search."""
    number = {cell: i for i, cell in enumerate(cells)}
    level = 0
    for repeat in sorted(repeats, key=lambda repeat: _urgency(repeat, alpha), reverse=True):
        _, bins_a, bins_b = repeat
        if len(bins_a) <= len(bins_b):
            scarce, room = bins_a, Counter(bins_b)
            grid = np.array([[number[a, b] for b in room] for a in scarce])
        else:
            scarce, room = bins_b, Counter(bins_a)
            grid = np.array([[number[a, b] for a in room] for b in scarce])
        rows = list({bin_: i for i, bin_ in enumerate(scarce)}.values())
        copies = np.array(list(room.values()))
        relaxed = grid[rows].repeat(np.minimum(copies, len(rows)), axis=1)
        yield Grid(repeat, grid, copies, level, relaxed)
        level += len(scarce)


def _urgency(repeat: Repeat, alpha: float) -> tuple[float, int]:
    """Long repeats come first; the less length matters, the more those with few choices do."""
    fewer, more = sorted((len(repeat.bins_a), len(repeat.bins_b)))
    return repeat.length_bp**alpha / more ** max(0, 1 - 2 * alpha), fewer - more


def _assignment_prices(costs: Floats) -> tuple[Floats, Floats]:
    """Bound the cost of giving each row its own column, and say what each entry is charged."""
    cheapest = np.minimum.reduce(costs, axis=1, keepdims=True)
    n_rows = len(costs)
    if n_rows == 1:
        return cheapest[0, 0], cheapest
    # Every row pays its minimum, and some n_rows columns each add the least that is left in them.
    left = (costs - cheapest).min(axis=0)
    least = np.sort(left, axis=0)[:n_rows]
    return cheapest.sum(axis=(0, 1)) + least.sum(axis=0), cheapest + np.minimum(left, least[-1])


def _cheapest_of_equals(states: Floats, costs: Floats) -> Indices:
    """Return the cheapest of each set of equal columns, or the first of the cheapest."""
    keys = np.ascontiguousarray(states.T).view(f"V{states.itemsize * len(states)}").ravel()
    order = np.argsort(costs, kind="stable")[::-1]
    best = dict(zip(keys[order].tolist(), order.tolist(), strict=True))
    return np.sort(np.fromiter(best.values(), np.intp, len(best)))
