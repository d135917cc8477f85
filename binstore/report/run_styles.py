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


class RunStyle(NamedTuple):
    colour: str
    shape: str


def run_styles(session: Session) -> dict[str, RunStyle]:
    """Give a tool's runs one colour and several shapes, or with few tools, each its own colour."""
    runs = session.rows(
        """WITH labelled AS (
            SELECT dataset, entry, coalesce(min(tool), min(run)) AS tool FROM _store.named_binning
            WHERE role = 'run' GROUP BY dataset, entry
        )
        SELECT dataset, entry, if(count(DISTINCT tool) OVER (PARTITION BY dataset) > 2, tool, entry)
        FROM labelled ORDER BY dataset, entry"""
    )
    styles: dict[str, RunStyle] = {}
    for _, rows in groupby(runs, lambda row: row[0]):
        _add_styles(styles, {run: family for _, run, family in rows})
    return styles


def _add_styles(styles: dict[str, RunStyle], families: dict[str, str]) -> None:
    """Give one dataset's new runs the styles that it uses least."""
    known = {run: styles[run] for run in families if run in styles}
    colour_of = {families[run]: style.colour for run, style in known.items()}
    colours, taken = Counter(colour_of.values()), Counter(known.values())
    for run, family in families.items():
        if run in known:
            continue
        if family not in colour_of:
            colour_of[family] = min(COLOURS, key=lambda colour: colours[colour])
            colours[colour_of[family]] += 1
        first = COLOURS.index(colour_of[family]) % len(SHAPES)
        choices = [RunStyle(colour_of[family], shape) for shape in SHAPES[first:] + SHAPES[:first]]
        styles[run] = min(choices, key=lambda style: taken[style])
        taken[styles[run]] += 1
