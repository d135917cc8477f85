"""The MAD filter of CLAME (Benavides et al.): drop outliers until a group looks normal."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray

from binstore.errors import BinstoreError

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

NORMAL_SCALE = 1.4826  # Makes the MAD of normal values their standard deviation.
CUT_STEP = 0.25  # How much lower the cut is in each later round.
MAX_CUT = 20  # Bounds the number of rounds.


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


@dataclass(frozen=True)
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

    def statistics(self) -> dict[str, object]:
        """Return the round under the names that SQL knows."""
        low, high = self.limits or (None, None)
        named = ("median", "mad", "mean", "sd", "p", "cut", "n_removed", "stop")
        shown = {"size": len(self.members), "cut_low": low, "cut_high": high}
        return shown | {name: getattr(self, name) for name in named}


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
    if not np.isfinite(values).all():
        raise ValueError("the MAD filter takes finite values; leave out the missing ones")
    rounds: list[Round] = []
    outliers = np.ones(len(values), bool)
    last_round = np.full(len(values), -1)
    playing, cut = np.arange(len(values)), rule.cut
    while len(playing):
        staying = np.zeros(len(values), bool)
        for members in split_by_label(playing, regroup(playing), 1 if rounds else rule.min_size):
            look = _describe(values[members], members)
            if (parent := int(last_round[members[0]])) >= 0:
                look = replace(look, parent=parent, limits=rounds[parent].limits)
            if stop := _reason_to_stop(look, rule, cut):
                look = replace(look, stop=stop)
                outliers[members] = not look.kept
            else:
                look, staying[members] = _cut(look, values[members], cut)
            last_round[members] = len(rounds)
            rounds.append(look)
        playing, cut = np.flatnonzero(staying), cut - CUT_STEP
    return Filtered(rounds, outliers)


def split_by_label(
    places: Indices, labels: NDArray[np.integer], min_size: int = 1
) -> list[Indices]:
    """Split places by label, leaving out small groups. Groups come in order of first place."""
    order = np.argsort(labels, kind="stable")
    starts = np.flatnonzero(np.diff(labels[order], prepend=labels[order[:1]] - 1))
    spans = np.column_stack([starts, starts + np.diff(starts, append=len(order))])[
        np.argsort(order[starts])
    ]
    return [places[order[start:stop]] for start, stop in spans[np.diff(spans)[:, 0] >= min_size]]


def _describe(values: Floats, members: Indices) -> Round:
    values = np.sort(values)  # So that rounding does not depend on their order.
    median, mean = float(np.median(values)), float(values.mean())
    mad = NORMAL_SCALE * float(np.median(np.abs(values - median)))
    sd = float(values.std(ddof=1)) if len(values) > 1 else None
    p = 3 * sd / mean if sd is not None and mean > 0 else None
    return Round(members, median, mad, mean, sd, p)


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


def _cut(look: Round, values: Floats, cut: float) -> tuple[Round, NDArray[np.bool_]]:
    """Return the round with its cut recorded, and which values stay."""
    low, high = look.median - cut * look.mad, look.median + cut * look.mad
    if look.limits:
        low, high = max(low, look.limits[0]), min(high, look.limits[1])
    inside = (low < values) & (values < high)
    return replace(look, cut=cut, limits=(low, high), n_removed=int((~inside).sum())), inside
