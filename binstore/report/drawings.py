"""From the Altair charts in charts/ to their Vega-Lite specifications.

Importing Altair and building the charts takes longer than all the rest of a page. They hold no
data, so each is built once and then kept in the user's cache until the code or Altair changes.
"""

import json
from functools import cache
from hashlib import sha256
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

lazy import altair

from binstore.formats.cache import cached

METRIC = "{metric}"
"""As a chart's argument or a leaderboard's column: the metric that the runs are ranked by."""

_SOURCES = ("report/charts/*.py", "report/*.py", "metrics/*.py", "display/*.py")


class Drawing(NamedTuple):
    """A call of a function in charts/, named rather than imported: ``"module.function"``."""

    function: str
    arguments: tuple[str, ...]

    def ranked_by(self, metric: str) -> Drawing:
        return self._replace(arguments=tuple(a.replace(METRIC, metric) for a in self.arguments))


def draw(function: str, *arguments: str) -> Drawing:
    return Drawing(function, arguments)


@cache
def specification(drawing: Drawing) -> str:
    """Return a chart as JSON. Whoever shows it adds its rows, its parameters and the theme."""
    name = "-".join([drawing.function, *drawing.arguments])
    return cached(
        f"charts-{_code_version()}/{name}.json", lambda: _build(drawing).encode()
    ).decode()


def _build(drawing: Drawing) -> str:
    module, function = drawing.function.split(".")
    chart = getattr(import_module(f"{__package__}.charts.{module}"), function)(*drawing.arguments)
    chart.data = altair.NamedData("rows")
    # As a part of a chart, it gets no settings from a theme that the user has enabled in Altair.
    with altair.data_transformers.enable("default", consolidate_datasets=False):
        spec = chart.to_dict(validate=False, context={"top_level": False, "data": chart.data})
    return json.dumps(spec, separators=(",", ":"))


@cache
def _code_version() -> str:
    package = Path(__file__).parents[1]
    digest = sha256(version("altair").encode())
    for pattern in _SOURCES:
        for file in sorted(package.glob(pattern)):
            digest.update(file.read_bytes())
    return digest.hexdigest()[:16]
