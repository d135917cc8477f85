"""mad_filter(): an aggregate over a group's values."""

from functools import lru_cache
from math import isfinite

lazy import numpy as np

from binstore.store import Session
lazy from binstore.metrics.mad import Round, Rule, filter_group

NAMES = ("mad_filter", "mad_filter_of_list")
_NUMBERS = "median DOUBLE, mad DOUBLE, mean DOUBLE, sd DOUBLE, p DOUBLE"
_LIMITS = "cut_low DOUBLE, cut_high DOUBLE"
_RESULT = f"""STRUCT(
    {_NUMBERS}, {_LIMITS}, outliers DOUBLE[], is_outlier BOOLEAN[],
    rounds STRUCT(size BIGINT, {_NUMBERS}, cut DOUBLE, {_LIMITS}, n_removed BIGINT, stop VARCHAR)[]
)"""


def register(session: Session) -> None:
    rule_of = lru_cache(Rule)

    def of_list(
        values: list[float | None] | None, cut: float | None, tolerance: float | None
    ) -> tuple[object, ...] | None:
        """Return a _RESULT. DuckDB takes tuples several times faster than dicts."""
        known = sorted([value for value in values or [] if value is not None])
        if not (values and known) or cut is None or tolerance is None:
            return None
        if not all(map(isfinite, known)):
            raise ValueError("mad_filter() takes finite values; turn the others into NULL")
        rounds: list[Round] = []
        kept = filter_group(known, np.arange(len(known)), rule_of(cut, tolerance), rounds)
        first, limits = rounds[0], rounds[-1].limits
        low, high = limits or (-np.inf, np.inf)
        return (
            *(first.median, first.mad, first.mean, first.sd, first.p),
            *(limits or (None, None)),
            known[: kept.start] + known[kept.stop :],
            [None if value is None else not low < value < high for value in values],
            [(*each.statistics(), each.stop and each.stop.value) for each in rounds],
        )

    session.define_function(
        "mad_filter_in_python", of_list, ["DOUBLE[]", "DOUBLE", "DOUBLE"], _RESULT
    )
    settings = f"cut := {Rule.cut}, tolerance := {Rule.tolerance}"
    session.run(
        f"""CREATE TEMP MACRO mad_filter_of_list(xs, {settings}) AS
            mad_filter_in_python(xs::DOUBLE[], cut, tolerance);
        CREATE TEMP MACRO mad_filter(x, {settings}) AS
            mad_filter_in_python(list_sort(list(x::DOUBLE)), cut, tolerance)"""
    )
