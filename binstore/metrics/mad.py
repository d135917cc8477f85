"""The MAD filter of CLAME (Benavides et al.): drop outliers until a group looks normal."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

NORMAL_SCALE = 1.4826  # Makes the MAD of normal values their standard deviation.
CUT_STEP = 0.25  # How much lower the cut is in each later round.


@dataclass(frozen=True)
class Rule:
    """When a value is an outlier and when a group is finished. The defaults are the paper's."""

    cut: float = 3.0  # In scaled MADs from the median, for the first round.
    tolerance: float = 0.5  # A group is finished once p is at most 1 + tolerance.
    min_size: int = 1


PAPER_RULE = Rule()


class Stop(StrEnum):
    """Why a group was not filtered again. Only a group that is too small is dropped."""

    NORMAL = "p within tolerance"
    NO_SPREAD = "MAD is 0"
    NO_P = "p undefined"
    NO_CUT = "cut reached 0"
    TOO_SMALL = "too small"


@dataclass(frozen=True)
class Round:
    """One look at one group. Its statistics describe the group before the outliers left."""

    parent: int | None  # The place, among all rounds, of the one that left this group.
    members: Indices
    median: float
    mad: float  # Scaled by NORMAL_SCALE.
    mean: float
    sd: float | None  # Of a sample, so None for a single value.
    p: float | None  # 3 sd / mean; None unless the mean is positive.
    cut: float | None = None  # Values this many MADs from the median, or more, were removed.
    n_removed: int = 0
    stop: Stop | None = None

    @property
    def kept(self) -> bool:
        """Whether the group ends here, as part of the result."""
        return self.stop not in (None, Stop.TOO_SMALL)


@dataclass(frozen=True)
class Filtered:
    """Every round, parents before their children, and a flag for each value that was not kept."""

    rounds: list[Round]
    outliers: NDArray[np.bool_]


def mad_filter(
    values: ArrayLike,
    rule: Rule = PAPER_RULE,
    regroup: Callable[[Indices], NDArray[np.integer]] = np.zeros_like,
) -> Filtered:
    """Remove outliers from each group of finite values, round by round, until it is finished.

    regroup is given the places of the values still in play and labels them by group. It may split
    groups as values leave, but not join them. By default all values are one group. A group's first
    round always cuts. Groups that start below the minimum size are dropped without a round.

    >>> result = mad_filter([3, 4, 2, 3, 5, 3, 8, 2, 3, 4, 3, 4, 2, 2, 4, 3, 3])
    >>> np.flatnonzero(result.outliers).tolist(), [round(each.p, 2) for each in result.rounds]
    ([6], [1.28, 0.85])
    """
    values = np.asarray(values, np.float64)
    rounds: list[Round] = []
    outliers = np.ones(len(values), bool)
    last_round = np.full(len(values), -1)
    playing, cut = np.arange(len(values)), rule.cut
    while len(playing):
        staying = np.zeros(len(values), bool)
        for members in _groups(playing, regroup(playing), 1 if rounds else rule.min_size):
            look = _describe(values[members], members, int(last_round[members[0]]))
            last_round[members] = len(rounds)
            if stop := _reason_to_stop(look, rule, cut):
                outliers[members] = stop is Stop.TOO_SMALL
                rounds.append(replace(look, stop=stop))
            else:
                inside = np.abs(values[members] - look.median) < cut * look.mad
                staying[members] = inside
                rounds.append(replace(look, cut=cut, n_removed=int(np.count_nonzero(~inside))))
        playing, cut = np.flatnonzero(staying), cut - CUT_STEP
    return Filtered(rounds, outliers)


def _groups(places: Indices, labels: NDArray[np.integer], min_size: int) -> list[Indices]:
    """Split places by label, leaving out small groups. Groups come in order of first place."""
    order = np.argsort(labels, kind="stable")
    starts = np.flatnonzero(np.diff(labels[order], prepend=labels.min() - 1))
    spans = np.column_stack([starts, np.append(starts[1:], len(order))])[np.argsort(order[starts])]
    return [places[order[start:stop]] for start, stop in spans[np.diff(spans)[:, 0] >= min_size]]


def _describe(values: Floats, members: Indices, parent: int) -> Round:
    values = np.sort(values)  # So that rounding does not depend on their order.
    median, mean = float(np.median(values)), float(values.mean())
    mad = NORMAL_SCALE * float(np.median(np.abs(values - median)))
    sd = float(values.std(ddof=1)) if len(values) > 1 else None
    p = 3 * sd / mean if sd is not None and mean > 0 else None
    return Round(parent if parent >= 0 else None, members, median, mad, mean, sd, p)


def _reason_to_stop(look: Round, rule: Rule, cut: float) -> Stop | None:
    if len(look.members) < rule.min_size:
        return Stop.TOO_SMALL
    if look.parent is not None:
        if look.p is None:
            return Stop.NO_P
        if look.p <= 1 + rule.tolerance:
            return Stop.NORMAL
    if look.mad == 0:
        return Stop.NO_SPREAD
    return Stop.NO_CUT if cut <= 0 else None
