"""The colour and shape that stand for a run, the same in every dataset and chart."""

from collections import Counter
from itertools import groupby
from typing import NamedTuple

from binstore.store import Session

# From the palettes of Okabe and Ito and of Paul Tol, which are made for colour-blind readers.
COLOURS = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9"),
    *("#d55e00", "#332288", "#999933", "#882255", "#5b6470"),
)
SHAPES = ("circle", "square", "triangle-up", "diamond", "triangle-down", "cross", "triangle-right")


class Look(NamedTuple):
    colour: str
    shape: str


def run_looks(session: Session) -> dict[str, Look]:
    """Give a tool's runs one colour and several shapes, or with few tools, each its own colour."""
    runs = session.rows(
        """WITH labelled AS (
            SELECT dataset, run, coalesce(min(tool), run) AS tool FROM _store.named_binning
            WHERE role = 'run' GROUP BY dataset, run
        )
        SELECT dataset, run, if(count(DISTINCT tool) OVER (PARTITION BY dataset) > 2, tool, run)
        FROM labelled ORDER BY dataset, run"""
    )
    looks: dict[str, Look] = {}
    for _, rows in groupby(runs, lambda row: row[0]):
        _add_looks(looks, {run: family for _, run, family in rows})
    return looks


def _add_looks(looks: dict[str, Look], families: dict[str, str]) -> None:
    """Give one dataset's new runs the looks that it uses least."""
    known = {run: looks[run] for run in families if run in looks}
    colour_of = {families[run]: look.colour for run, look in known.items()}
    colours, taken = Counter(colour_of.values()), Counter(known.values())
    for run, family in families.items():
        if run in known:
            continue
        if family not in colour_of:
            colour_of[family] = min(COLOURS, key=lambda colour: colours[colour])
            colours[colour_of[family]] += 1
        first = COLOURS.index(colour_of[family]) % len(SHAPES)
        choices = [Look(colour_of[family], shape) for shape in SHAPES[first:] + SHAPES[:first]]
        looks[run] = min(choices, key=lambda look: taken[look])
        taken[looks[run]] += 1
