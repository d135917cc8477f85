"""The MAD filter of CLAME (Benavides et al.): drop outliers until a group looks normal."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from math import fsum, nan, sqrt
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from binstore.errors import BinstoreError
from binstore.metrics.arrays import Flags, Floats, Indices, Integers

Ordered = list[float] | Floats
"""Values in rising order."""

NORMAL_SCALE = 1.4826  # Makes the MAD of normal values their standard deviation.
CUT_STEP = 0.25  # How much lower the cut is in each later round.
MAX_CUT = 20  # Bounds the number of rounds.
_FEW = 200  # Up to this many values, plain Python is faster than numpy.


@dataclass(frozen=True)
class Rule:
    """When a value is an outlier and when a group is finished. The defaults are the paper's."""

    cut: float = 3.0  # In scaled MADs from the median, for the first round.
    tolerance: float = 0.5  # A group is finished once p is at most 1 + tolerance.
    min_size: int = 1

    def __post_init__(self) -> None:
        if not 0 < self.cut <= MAX_CUT:
            fix = "Count it in MADs from the median; 3 is usual."
            raise BinstoreError(f"the cut {self.cut} is not above 0 and at most {MAX_CUT}", fix)
        if not self.tolerance >= -1:
            fix = "Filtering stops once p, which is never negative, is at most 1 + tolerance."
            raise BinstoreError(f"the tolerance {self.tolerance} is not -1 or more", fix)
        if self.min_size < 1:
            raise BinstoreError(f"the minimum size {self.min_size} is under 1", "Raise it.")


PAPER_RULE = Rule()


class Stop(StrEnum):
    """Why a group was not filtered again. Only a group that is too small is dropped."""

    NORMAL = "p within tolerance"
    NO_SPREAD = "MAD is 0"
    NO_P = "p undefined"
    NO_CUT = "cut reached 0"
    TOO_SMALL = "too small"


STATISTICS = ("size", "median", "mad", "mean", "sd", "p", "cut", "cut_low", "cut_high", "n_removed")
"""What SQL calls the numbers of a round."""


@dataclass(slots=True)
class Round:
    """One look at one group. Its statistics describe the group before the outliers left."""

    members: Indices
    median: float
    mad: float  # Scaled by NORMAL_SCALE.
    mean: float
    sd: float | None  # Of a sample, so None for a single value.
    p: float | None  # 3 sd / mean; None unless the mean is positive.
    parent: int | None = None  # The place, among all rounds, of the one that left this group.
    cut: float | None = None  # Values this many MADs from the median, or more, were removed.
    limits: tuple[float, float] | None = None  # All cuts so far kept only values between these.
    n_removed: int = 0
    stop: Stop | None = None

    @property
    def kept(self) -> bool:
        """Whether the group ends here, as part of the result."""
        return self.stop not in (None, Stop.TOO_SMALL)

    def statistics(self) -> tuple[float | None, ...]:
        """Return the numbers that STATISTICS names."""
        low, high = self.limits or (None, None)
        spread = self.median, self.mad, self.mean, self.sd, self.p
        return len(self.members), *spread, self.cut, low, high, self.n_removed


@dataclass(frozen=True)
class Filtered:
    """Every round, parents before their children, and a flag for each value that was not kept."""

    rounds: list[Round]
    outliers: Flags


def mad_filter(
    values: ArrayLike,
    rule: Rule = PAPER_RULE,
    regroup: Callable[[Indices], Integers] = np.zeros_like,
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
    if not np.isfinite(values).all():
        raise ValueError("the MAD filter takes finite values; leave out the missing ones")
    rounds: list[Round] = []
    outliers = np.ones(len(values), bool)
    last_round = np.full(len(values), -1)
    playing, cut = np.arange(len(values)), rule.cut
    while len(playing):
        staying = np.zeros(len(values), bool)
        for members in split_by_label(playing, regroup(playing), 1 if rounds else rule.min_size):
            own, parent = values[members], int(last_round[members[0]])
            look = _look(
                _in_order(own), members, rule, cut, rounds, parent if parent >= 0 else None
            )
            if look.stop or not look.limits:
                outliers[members] = not look.kept
            else:
                staying[members] = (look.limits[0] < own) & (own < look.limits[1])
            last_round[members] = len(rounds)
            rounds.append(look)
        playing, cut = np.flatnonzero(staying), cut - CUT_STEP
    return Filtered(rounds, outliers)


def filter_group(ordered: Ordered, members: Indices, rule: Rule, rounds: list[Round]) -> slice:
    """Filter one group that cannot split, add its rounds to the list, and return the part kept.

    ``members`` has the place of each value. For many small groups, this is several times faster
    than ``mad_filter``, whose result it equals.
    """
    kept, cut, parent = slice(0, len(ordered)), rule.cut, None
    while kept.start < kept.stop:
        look = _look(ordered[kept], members[kept], rule, cut, rounds, parent)
        parent, cut = len(rounds), cut - CUT_STEP
        rounds.append(look)
        if look.stop or not look.limits:
            return kept if look.kept else slice(0, 0)
        kept = _between(ordered, *look.limits)
    return slice(0, 0)


def _in_order(values: Floats) -> Ordered:
    """Sort values into the form that is fastest for their number."""
    if len(values) > _FEW:
        return np.sort(values)
    return sorted(values.tolist())


def split_by_label(places: Indices, labels: Integers, min_size: int = 1) -> list[Indices]:
    """Split places by label, leaving out small groups. Groups come in order of first place."""
    order = np.argsort(labels, kind="stable")
    starts = np.flatnonzero(np.diff(labels[order], prepend=labels[order[:1]] - 1))
    spans = np.column_stack([starts, starts + np.diff(starts, append=len(order))])[
        np.argsort(order[starts])
    ]
    return [places[order[start:stop]] for start, stop in spans[np.diff(spans)[:, 0] >= min_size]]


def _look(
    ordered: Ordered,
    members: Indices,
    rule: Rule,
    cut: float,
    rounds: list[Round],
    parent: int | None,
) -> Round:
    """Describe a group, and either cut it or say why not. ``parent`` is a place in ``rounds``."""
    median, deviation, mean, squares = _describe(ordered)
    sd = sqrt(squares / (len(ordered) - 1)) if len(ordered) > 1 else None
    p = 3 * sd / mean if sd is not None and mean > 0 else None
    look = Round(members, median, NORMAL_SCALE * deviation, mean, sd, p, parent)
    look.limits = None if parent is None else rounds[parent].limits
    reasons = reasons_to_stop(
        len(members), look.mad, nan if p is None else p, rule, cut, parent is None
    )
    look.stop = next((why for why, holds in reasons if holds), None)
    if not look.stop:
        low, high = median - cut * look.mad, median + cut * look.mad
        if look.limits:
            low, high = max(low, look.limits[0]), min(high, look.limits[1])
        kept = _between(ordered, low, high)
        look.cut, look.limits = cut, (low, high)
        look.n_removed = len(ordered) - max(kept.stop - kept.start, 0)
    return look


def _describe(ordered: Ordered) -> tuple[float, float, float, float]:
    """Return the median, the median distance from it, the mean and the sum of squares about it."""
    median = _middle(ordered)
    if len(ordered) > _FEW:
        many = np.asarray(ordered)
        mean = float(many.mean())
        squares = float(np.square(many - mean).sum())
        return median, _middle(np.sort(np.abs(many - median))), mean, squares
    few = ordered if isinstance(ordered, list) else ordered.tolist()
    mean = fsum(few) / len(few)
    squares = fsum([(value - mean) * (value - mean) for value in few])
    return median, _middle(sorted([abs(value - median) for value in few])), mean, squares


def _middle(ordered: Ordered) -> float:
    return float(ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2


def _between(ordered: Ordered, low: float, high: float) -> slice:
    return slice(bisect_right(ordered, low), bisect_left(ordered, high))


def reasons_to_stop(
    size: Any, mad: Any, p: Any, rule: Rule, cut: float, is_first: bool
) -> list[tuple[Stop, Any]]:
    """List the reasons to stop, of which the first that holds counts, and whether each holds.

    It takes the numbers of one group, or arrays of them for many. An undefined p is NaN.
    """
    by_p = [] if is_first else [(Stop.NO_P, p != p), (Stop.NORMAL, p <= 1 + rule.tolerance)]
    return [
        (Stop.TOO_SMALL, size < rule.min_size),
        *by_p,
        (Stop.NO_SPREAD, mad == 0),
        (Stop.NO_CUT, cut <= 0),
    ]
