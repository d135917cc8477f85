"""The rows behind a table or chart, with the query that gives them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import compress
from math import isfinite
from typing import Any, NamedTuple

from binstore.store import Record

_EXACT_IN_JSON = 2**53


@dataclass(frozen=True)
class Table:
    columns: Mapping[str, Sequence[Any]]
    sql: str
    note: str = ""
    """Says what was left out."""

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def records(self) -> list[Record]:
        rows = zip(*self.columns.values(), strict=True)
        return [dict(zip(self.columns, row, strict=True)) for row in rows]

    def where(self, name: str, value: object) -> Table:
        kept = [found == value for found in self.columns[name]]
        columns = {name: [*compress(values, kept)] for name, values in self.columns.items()}
        return replace(self, columns=columns)


class Packed(NamedTuple):
    """Rows that only the page's script reads."""

    json: str
    """It is kept only if it is short."""
    deflated: str
    sql: str
    note: str = ""


def by_column(names: Iterable[str], rows: Sequence[Sequence[Any]]) -> dict[str, Sequence[Any]]:
    """Turn rows into columns of values that JSON holds.

    >>> by_column("ab", [(1, {"k": 3}), (float("nan"), None)])
    {'a': [1, None], 'b': ['k=3', None]}
    """
    if not rows:
        return dict.fromkeys(names, ())
    return dict(zip(names, map(_plain_column, zip(*rows, strict=True)), strict=True))


def _plain_column(values: Sequence[Any]) -> Sequence[Any]:
    types = {*map(type, values)} - {type(None)}
    if types <= {int, float}:  # One sum shows whether any of them is too large, or no number.
        is_plain = sum(map(abs, filter(None, values))) < _EXACT_IN_JSON
    else:
        is_plain = types <= {str, bool}
    return values if is_plain else [*map(_plain, values)]


def _plain(value: Any) -> str | float | None:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, int) and abs(value) < _EXACT_IN_JSON:
        return value
    if isinstance(value, float | Decimal):
        return float(value) if isfinite(value) else None
    if isinstance(value, dict):
        return ", ".join(f"{key}={item}" for key, item in value.items())
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)
