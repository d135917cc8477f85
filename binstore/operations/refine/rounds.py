"""The MAD filter on many groups that cannot split, with each round taken by all of them at once."""

from itertools import count

import numpy as np

from binstore.metrics.arrays import Columns, Floats, divide
from binstore.metrics.mad import CUT_STEP, NORMAL_SCALE, Rule, Stop, reasons_to_stop
from binstore.operations.refine.groups import Groups

STOPS = (None, *Stop)
"""The column `stop` holds places in this."""


def filter_groups(groups: Groups, rule: Rule) -> tuple[Groups, Columns]:
    """Return what each group keeps, and the rounds, group by group.

    A round has its `group`, its `step` in that group from 0, its `stop` and the STATISTICS. NaN
    stands for None.
    """
    kept = Groups(groups.values, groups.starts.copy(), groups.sizes.copy())
    playing, cut, looks = np.arange(len(groups.sizes)), rule.cut, []
    low = high = np.full(len(playing), np.nan)
    for step in count():
        look, left = _look(kept.take(playing), low, high, rule, cut, is_first=not step)
        looks.append(look | {"group": playing, "step": np.full(len(playing), step)})
        kept.starts[playing], kept.sizes[playing] = left.starts, left.sizes
        going = np.flatnonzero((look["stop"] == 0) & (left.sizes > 0))
        playing, low, high = playing[going], look["cut_low"][going], look["cut_high"][going]
        cut -= CUT_STEP
        if not len(playing):
            break
    order = np.argsort(np.concatenate([look["group"] for look in looks]), kind="stable")
    names = [*looks[0]]
    return kept, {name: np.concatenate([look.pop(name) for look in looks])[order] for name in names}


def _look(
    groups: Groups, low: Floats, high: Floats, rule: Rule, cut: float, *, is_first: bool
) -> tuple[Columns, Groups]:
    """Describe each group, and either cut it or say why not. Earlier cuts left low to high."""
    size = groups.sizes
    median, deviation, mean, squares = groups.describe()
    mad, sd = NORMAL_SCALE * deviation, np.sqrt(divide(squares, size - 1))
    p = divide(3 * sd, np.maximum(mean, 0))
    reasons = reasons_to_stop(size, mad, p, rule, cut, is_first)
    stop = np.select([holds for _, holds in reasons], [STOPS.index(why) for why, _ in reasons])
    cuts = np.where(stop == 0, cut, np.nan)
    low, high = np.fmax(low, median - cuts * mad), np.fmin(high, median + cuts * mad)
    inside = groups.between(
        groups.n_below(np.nextafter(low, np.inf)), groups.n_below(np.fmin(high, np.inf))
    )
    look = {"size": size, "median": median, "mad": mad, "mean": mean, "sd": sd, "p": p}
    look |= {"cut": cuts, "cut_low": low, "cut_high": high, "n_removed": size - inside.sizes}
    left = inside._replace(sizes=inside.sizes * (stop != STOPS.index(Stop.TOO_SMALL)))
    return look | {"stop": stop}, left
