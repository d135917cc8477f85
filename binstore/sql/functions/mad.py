"""mad_filter(): an aggregate over a group's values."""

import math
from typing import Any

from binstore.store import Session

NAMES = ("mad_filter", "mad_filter_of_list")
_NUMBERS = "median DOUBLE, mad DOUBLE, mean DOUBLE, sd DOUBLE, p DOUBLE"
_LIMITS = "cut_low DOUBLE, cut_high DOUBLE"
_RESULT = f"""STRUCT(
    {_NUMBERS}, {_LIMITS}, outliers DOUBLE[], is_outlier BOOLEAN[],
    rounds STRUCT(size BIGINT, {_NUMBERS}, cut DOUBLE, {_LIMITS}, n_removed BIGINT, stop VARCHAR)[]
)"""


def _of_list(values: Any, cut: float | None, tolerance: float | None) -> dict[str, Any] | None:
    from binstore.metrics.mad import Rule, mad_filter

    known = [value for value in values or [] if value is not None]
    if not known or cut is None or tolerance is None:
        return None
    if not all(map(math.isfinite, known)):
        raise ValueError("mad_filter() takes finite values; turn the others into NULL")
    result = mad_filter(known, Rule(cut, tolerance))
    rounds = [each.statistics() for each in result.rounds]
    flags = iter(result.outliers.tolist())
    is_outlier = [None if value is None else next(flags) for value in values]
    return {
        **{name: rounds[0][name] for name in ("median", "mad", "mean", "sd", "p")},
        **{name: rounds[-1][name] for name in ("cut_low", "cut_high")},
        "outliers": sorted(value for value, out in zip(values, is_outlier, strict=True) if out),
        "is_outlier": is_outlier,
        "rounds": rounds,
    }


def register(session: Session) -> None:
    from binstore.metrics.mad import Rule

    session.define_function(
        "mad_filter_in_python", _of_list, ["DOUBLE[]", "DOUBLE", "DOUBLE"], _RESULT
    )
    settings = f"cut := {Rule.cut}, tolerance := {Rule.tolerance}"
    session.run(
        f"""CREATE TEMP MACRO mad_filter_of_list(xs, {settings}) AS
            mad_filter_in_python(xs::DOUBLE[], cut, tolerance);
        CREATE TEMP MACRO mad_filter(x, {settings}) AS
            mad_filter_in_python(list_sort(list(x::DOUBLE)), cut, tolerance)"""
    )
