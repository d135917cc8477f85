"""A metric's value as text, alike in the terminal, in papers and on the page."""

from collections.abc import Callable

from binstore.metrics.catalog import METRICS, RANK_SUM, Metric
from binstore.store import Record


def declared(metric: str) -> Metric:
    return METRICS.get(metric, RANK_SUM)


def decimals(metric: str, is_mean: bool) -> int:
    """Counts are whole, and their means have one decimal."""
    return int(is_mean) if declared(metric).is_count else 3


def number(value: float | None, metric: str, is_mean: bool, *, signed: bool = False) -> str:
    """Format a value, or with ``signed`` a difference.

    >>> number(0.5, "ari_bp", False), number(2, "n_bins", True, signed=True)
    ('0.500', '+2.0')
    """
    sign = "+" if signed else ""
    return "" if value is None else f"{value:{sign}z.{decimals(metric, is_mean)}f}"


def bound(row: Record, metric: str) -> str:
    """Return the sign that goes before a row's value, if that rests on an unproven matching."""
    return declared(metric).unproven_sign if row.get("proven") is False else ""


def span(row: Record, name: str, show: Callable[[float], str], between: str = "-") -> str:
    """Format the interval in a row's columns ``{name}_low`` and ``{name}_high``."""
    low, high = row[f"{name}_low"], row[f"{name}_high"]
    if low is None:
        return ""
    return show(low) if show(low) == show(high) else f"{show(low)}{between}{show(high)}"


def has_gaps(row: Record) -> bool:
    """Say whether a run has samples that count as the worst possible."""
    return bool(row["n_failed"] or row["n_missing"])


def gaps(row: Record) -> str:
    counts = {status: row[f"n_{status}"] for status in ("empty", "failed", "missing")}
    return ", ".join(f"{n} {status}" for status, n in counts.items() if n)
