"""Runs as named points on two axes."""

from collections.abc import Iterator
from itertools import islice, pairwise, zip_longest
from math import ceil, floor, inf, log10
from typing import NamedTuple

from binstore.metrics.catalog import METRICS
from binstore.report.charts.labels import CORNERS, MAX_CHARACTERS, SIDES, Spot, place
from binstore.report.charts.parts import (
    Spec,
    doubt,
    emphasis,
    layer,
    number,
    run_colour,
    run_glyph,
    tips,
)
from binstore.report.sheets import Sheet
from binstore.report.tables import Table
from binstore.store import Record

_HEIGHT = 320
_WIDTHS = (220, 300, 400, 500)
"""Names are placed for plots of these widths, and a plot uses the widest that it can."""
_MAX_NAMED = 30


class Axis(NamedTuple):
    field: str
    error: str | None = None
    cost: str | None = None
    """The title of a field that is no metric but a cost, which gets a log scale."""


def scatter(sheet: Sheet, table: Table, x: Axis, y: Axis) -> Spec:
    by_run = {row["run"]: row for row in table.records()}
    rows = [by_run[run] for run in sheet.runs if run in by_run]
    domains = [_domain(rows, x), _domain(rows, y)]
    tooltip = tips("run", **{x.field: ",.3~f", y.field: ",.3~f"})
    # The better runs, which get their names first, are drawn last and so on top.
    glyphs = run_glyph(sheet) | {"tooltip": tooltip, "order": number("place", sort="descending")}
    points = layer("point", glyphs, filled=True, size=95)
    points["transform"] = [{"window": [{"op": "row_number", "as": "place"}]}]
    bars = [_error_bars(sheet, *axis) for axis in (("x", x), ("y", y)) if axis[1].error]
    return {
        "height": _HEIGHT,
        "encoding": {
            "x": _position(x, domains[0]),
            "y": _position(y, domains[1]),
            "opacity": emphasis(),
        },
        "layer": [*bars, points, _names(rows, (x, y), domains)],
    }


def _position(axis: Axis, domain: list[float]) -> Spec:
    scale = {"domain": domain, "type": "log" if axis.cost else "linear", "nice": False}
    if axis.cost:
        ticks: Spec = {"format": ",~r", "values": _log_ticks(*domain)}
        return number(axis.field, axis.cost, scale=scale, axis=ticks)
    metric = METRICS[axis.field]
    ticks = {"labelExpr": "datum.value > 1.001 ? '' : datum.label"} if metric.maximum else {}
    return number(axis.field, metric.label, scale=scale, axis=ticks)


def _log_ticks(low: float, high: float) -> list[float]:
    steps = (1, 2, 5) if high / low < 1000 else (1,)
    powers = range(floor(log10(low)), ceil(log10(high)) + 1)
    return [tick for n in powers for step in steps if low <= (tick := step * 10**n) <= high]


def _domain(rows: list[Record], axis: Axis) -> list[float]:
    """Frame the points and their error bars, with room for a name above the highest."""
    ends = [
        row[axis.field] + side * (row.get(axis.error or "") or 0)
        for row in rows
        for side in (-1, 1)
    ]
    low, high = min(ends), max(ends)
    if axis.cost:
        return [low / 1.7, high * 1.7]
    span = max(high - low, 0.1)
    room = span * max(0.08, 0.7 / len(rows))  # A few points would otherwise sit in the corners.
    ceiling = max(METRICS[axis.field].maximum or inf, high) + 0.08 * span
    return [max(low - room, min(low, 0)), min(high + room, ceiling)]


def _error_bars(sheet: Sheet, channel: str, axis: Axis) -> Spec:
    ends = [
        {"calculate": f"datum.{axis.field} {sign} datum.{axis.error}", "as": end}
        for end, sign in (("low", "-"), ("high", "+"))
    ]
    span = {channel: {"field": "low"}, f"{channel}2": {"field": "high"}}
    encoding = span | {"color": run_colour(sheet), "opacity": emphasis(0.45)}
    return layer("rule", encoding, clip=True) | {"transform": ends}


def _names(rows: list[Record], axes: tuple[Axis, Axis], domains: list[list[float]]) -> Spec:
    """Name the best runs wherever there is room, and a chosen run in any case."""
    places = [
        found | {"min_width": width, "max_width": next_width}
        for width, next_width in pairwise((*_WIDTHS, 10_000))
        for found in _places(rows, axes, domains, width)
    ]
    shown = (
        f"inrange(max(width, {_WIDTHS[0]}), [datum.min_width, datum.max_width], true, false)"
        " && (length(chosen) ? indexof(chosen, datum.run) >= 0 : datum.fits)"
    )
    colour = "hcl(scale('color', datum.run))"
    style = {key: f"datum.{key}" for key in Spot._fields} | {
        "text": f"truncate(datum.run, {MAX_CHARACTERS}, 'center') + {doubt(axes[1].field)}",
        "color": f"hcl({colour}.h, {colour}.c, min({colour}.l, 42)) + ''",  # Dark enough to read.
    }
    names = layer("text", {}, shown, **{key: {"expr": expr} for key, expr in style.items()})
    return names | {"data": {"values": places}}


def _places(
    rows: list[Record], axes: tuple[Axis, Axis], domains: list[list[float]], width: int
) -> Iterator[Record]:
    x, y = axes
    points = [
        (row["run"], _share(row, x, domains[0]) * width, (1 - _share(row, y, domains[1])) * _HEIGHT)
        for row in rows
    ]
    # Error bars would strike through a name at the side.
    spots = place(points, width, _HEIGHT, CORNERS + SIDES if x.error else SIDES + CORNERS)
    for row, point, spot in zip_longest(rows, points, islice(spots, _MAX_NAMED)):
        inward = SIDES[point[1] > width / 2]
        position = {key: row.get(key) for key in ("run", x.field, y.field, "proven")}
        yield position | (spot or inward)._asdict() | {"fits": spot is not None}


def _share(row: Record, axis: Axis, domain: list[float]) -> float:
    """Say how far along its axis a value lies, from 0 to 1."""
    value, low, high = map(log10 if axis.cost else float, (row[axis.field], *domain))
    return (value - low) / (high - low)
