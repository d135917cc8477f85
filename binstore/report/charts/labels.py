"""Placing names beside points, so that none covers another name or a point."""

from collections.abc import Iterator, Sequence
from math import dist
from typing import NamedTuple

MAX_CHARACTERS = 22
_HEIGHT, _GAP, _POINT = 12, 8, 5


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def meets(self, other: "Box") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom


class Spot(NamedTuple):
    """Where a name stands, in pixels from its point."""

    align: str
    dx: float
    dy: float


SIDES = [
    *(Spot("left", _GAP, 0), Spot("right", -_GAP, 0)),
    *(Spot("center", 0, -_HEIGHT), Spot("center", 0, _HEIGHT)),
]
CORNERS = [
    *(Spot("left", _POINT, -9), Spot("right", -_POINT, -9)),
    *(Spot("left", _POINT, 9), Spot("right", -_POINT, 9)),
]


def place(
    points: Sequence[tuple[str, float, float]], width: float, height: float, spots: list[Spot]
) -> Iterator[Spot | None]:
    """Give each named point, in turn, the first free spot inside the plot, or None.

    >>> [spot.align for spot in place([("a", 10, 50), ("b", 95, 50)], 100, 100, SIDES)]
    ['left', 'right']
    """
    taken = [Box(x - _POINT, y - _POINT, x + _POINT, y + _POINT) for _, x, y in points]
    for n, (text, x, y) in enumerate(points):
        others = taken[:n] + taken[n + 1 :]
        # A name beside a point that lies under an earlier one would seem to be that one's.
        is_hidden = any(dist((x, y), earlier[1:]) < _POINT for earlier in points[:n])
        for spot in [] if is_hidden else spots:
            area = box(text, x, y, spot)
            is_inside = (
                area.left >= 0 and area.right <= width and -8 <= area.top <= height - _HEIGHT
            )
            if is_inside and not any(map(area.meets, others)):
                taken.append(area)
                yield spot
                break
        else:
            yield None


def box(text: str, x: float, y: float, spot: Spot) -> Box:
    width = sum(map(_width, text[:MAX_CHARACTERS])) + 2
    left = x + spot.dx - width * {"left": 0, "center": 0.5, "right": 1}[spot.align]
    return Box(left, y + spot.dy - _HEIGHT / 2, left + width, y + spot.dy + _HEIGHT / 2)


def _width(character: str) -> float:
    """Estimate a character's width in 11-pixel Helvetica, on the wide side."""
    if character in "MWmw@%" or not character.isascii():
        return 10.5
    return 3.7 if character in "fijlrtI.,:-()[] " else 7.9 if character.isupper() else 6.2
