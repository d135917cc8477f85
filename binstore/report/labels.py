"""Laying out a scatter plot of runs, so that no name covers or seems to belong to another run."""

from collections.abc import Iterator, Sequence
from math import ceil, dist, floor, hypot, inf, log10
from typing import NamedTuple

from binstore.metrics.catalog import METRICS
from binstore.report.tables import Table
from binstore.report.views import ReportView
from binstore.store import Record

WIDTHS, HEIGHT = (280, 410), 320
"""The plot has one of two widths in pixels, and the names are placed for each."""
MAX_CHARACTERS = 28
COSTS = ("wall_seconds", "memory_mib")
"""These get a logarithmic axis."""

_MAX_NAMED = 30
_LINE, _RADIUS, _REACH = 13, 5, 45
_SIDES = [(8, 0), (-8, 0), (0, -13), (0, 13)]
_CORNERS = [(6, -9), (-6, -9), (6, 9), (-6, 9)]
_APART = [(dx * side, dy) for dx in (18, 34) for dy in (0, -14, 14, -28, 28) for side in (1, -1)]

Point = tuple[float, float]


class Spot(NamedTuple):
    """Where a name stands, in pixels from its point. It runs on away from the point."""

    dx: int
    dy: int
    has_leader: bool


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def meets(self, other: Box) -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom

    def distance(self, point: Point) -> float:
        x, y = point
        return hypot(max(self.left - x, 0, x - self.right), max(self.top - y, 0, y - self.bottom))


def scatter_layout(view: ReportView, table: Table) -> Record:
    """Give the parameters of ``charts.scatter``. The table has entry, x and y, then any errors."""
    _, x, y, *others = table.columns
    errors = [name for name in others if name != "proven"] or ["", ""]
    rows = table.records()
    x_domain, y_domain = _domain(rows, x, errors[0]), _domain(rows, y, errors[1])
    names = [row["entry"] for row in rows]
    shares = [(_share(row[x], x, x_domain), _share(row[y], y, y_domain)) for row in rows]
    spots = []
    for width in WIDTHS:
        points = [(across * width, (1 - up) * HEIGHT) for across, up in shares]
        found = place(names[:_MAX_NAMED], points, (width, HEIGHT), has_error_bars=any(errors))
        placed = dict(zip(names, found, strict=False))
        spots.append([placed.get(entry) for entry in view.entries])
    return _axis("x", x, x_domain) | _axis("y", y, y_domain) | {"spots": spots}


def _axis(channel: str, field: str, domain: list[float]) -> Record:
    ticks = _ticks(field, *domain)
    decimals = max((len(f"{tick:f}".rstrip("0").partition(".")[2]) for tick in ticks), default=0)
    axis = {
        "domain": domain,
        "ticks": ticks,
        "format": ",~r" if field in COSTS else f",.{decimals}f",
    }
    return {f"{channel}_{name}": value for name, value in axis.items()}


def place(
    names: Sequence[str], points: Sequence[Point], size: Point, *, has_error_bars: bool = False
) -> Iterator[Spot | None]:
    """Give the name of each of the first points the nearest free spot in the plot, or None.

    >>> [spot.dx for spot in place("ab", [(10, 50), (95, 50)], (100, 100))]
    [8, -8]
    """
    width, height = size
    # Error bars would strike through a name at the side.
    beside = _CORNERS + _SIDES if has_error_bars else _SIDES + _CORNERS
    taken: list[Box] = []
    for n, name in enumerate(names):
        point = points[n]
        near = [p for m, p in enumerate(points) if m != n and abs(p[1] - point[1]) < _REACH]
        near.sort(key=lambda other: dist(other, point))
        width_of_name = text_width(name)
        for dx, dy in beside + _APART:
            area = box(width_of_name, point, dx, dy)
            if area.left < 0 or area.right > width + 8 or area.top < -8 or area.bottom > height:
                continue
            has_leader = (dx, dy) in _APART
            # Without a line to its point, a name must be clearly nearer to it than to any other.
            clearance = _RADIUS + (1 if has_leader else area.distance(point) + 2)
            is_clear = all(area.distance(other) > clearance for other in near)
            if is_clear and not any(map(area.meets, taken)):
                taken.append(area)
                yield Spot(dx, dy, has_leader)
                break
        else:
            yield None


def box(width: float, point: Point, dx: int, dy: int) -> Box:
    left = point[0] + dx - (0 if dx > 0 else width if dx < 0 else width / 2)
    return Box(left, point[1] + dy - _LINE / 2, left + width, point[1] + dy + _LINE / 2)


def text_width(name: str) -> float:
    return sum(map(_width, name[:MAX_CHARACTERS])) + 3


def _width(character: str) -> float:
    """Estimate a character's width in 11-pixel Helvetica, on the wide side."""
    if character in "MWmw@%" or not character.isascii():
        return 10.5
    return 3.7 if character in "fijlrtI.,:-()[]/ " else 7.9 if character.isupper() else 6.2


def _domain(rows: list[Record], field: str, error: str) -> list[float]:
    """Frame the points and their error bars, with room for a name above the highest."""
    ends = [row[field] + side * (row.get(error) or 0) for row in rows for side in (-1, 1)]
    low, high = min(ends), max(ends)
    if field in COSTS:
        return [low / 1.7, high * 1.7]
    span = max(high - low, 0.1)
    room = span * max(0.08, 0.7 / len(rows))  # A few points would otherwise sit in the corners.
    ceiling = max(METRICS[field].maximum or inf, high) + 0.08 * span
    return [max(low - room, min(low, 0) - 0.02 * span), min(high + room, ceiling)]


def _ticks(field: str, low: float, high: float) -> list[float]:
    """Choose round values, none of them beyond what the field can take."""
    if field in COSTS:
        steps = (1, 2, 5) if high / low < 1000 else (1,)
        powers = range(floor(log10(low)), ceil(log10(high)) + 1)
        return [tick for n in powers for step in steps if low <= (tick := step * 10**n) <= high]
    power = 10 ** floor(log10((high - low) / 6))
    step = next(power * n for n in (1, 2, 5, 10) if power * n * 6 >= high - low)
    high = min(high, METRICS[field].maximum or inf)
    return [round(n * step, 9) for n in range(ceil(low / step), floor(high / step + 1e-9) + 1)]


def _share(value: float, field: str, domain: list[float]) -> float:
    """Say how far along its axis a value lies, from 0 to 1."""
    value, low, high = map(log10 if field in COSTS else float, (value, *domain))
    return (value - low) / (high - low)
