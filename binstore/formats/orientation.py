"""Telling contigs from bins in a table without a header."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple


class Orientation(NamedTuple):
    is_swapped: bool
    titles: list[tuple[str, str]]
    """Leading rows, as (contig, bin), that are an unknown header or title."""


def orient(rows: Sequence[tuple[str, str]], known: Collection[str]) -> Orientation | None:
    """Tell which of two bare columns holds the contigs; None if nothing tells.

    It is the one with more distinct values and more known contigs.

    >>> orient([("b1", "c1"), ("b2", "c2")], known={"c1", "c2"})
    Orientation(is_swapped=True, titles=[])
    """
    columns = [[first_word(row[side]) for row in rows] for side in (0, 1)]
    left, right = ((len({*column} & {*known}), len({*column})) for column in columns)
    is_disputed = (left[0] - right[0]) * (left[1] - right[1]) < 0
    if is_disputed or (left == right and columns[0] != columns[1]):
        return None
    is_swapped = right > left
    contigs = columns[is_swapped]
    labels = Counter(row[not is_swapped] for row in rows)
    # Only in a table of otherwise known contigs is an unknown name in its own bin no contig.
    n_titles = next((n for n, contig in enumerate(contigs) if contig in known), 0)
    leading = [(row[is_swapped], row[not is_swapped]) for row in rows[:n_titles]]
    stand_out = n_titles <= min(2, len(rows) / 3) and all(
        contig in known for contig in contigs[n_titles:]
    )
    are_titles = all(
        labels[label] == 1 and shape(name) not in map(shape, known) for name, label in leading
    )
    return Orientation(is_swapped, leading if stand_out and are_titles else [])


def swapped(fields: Sequence[str]) -> tuple[str, ...]:
    return tuple({"contig": "bin", "bin": "contig"}.get(field, field) for field in fields)


def shape(name: str) -> str:
    """Return a name but for its numbers."""
    return re.sub(r"\d+", "0", first_word(name))


def first_word(name: str) -> str:
    return name.partition(" ")[0]
