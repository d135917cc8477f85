"""Rendering the templates, or those that the user puts in their place."""

import traceback
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from binstore import __version__
from binstore.display.summary import gaps, span
from binstore.errors import BinstoreError, InputError, counted
from binstore.report.charts.parts import CONFIG
from binstore.report.page import script_json

_FOLDER = Path(str(files("binstore.templates")))


def render(overrides: Path | None, **context: Any) -> str:
    """Render page.html. An override can still reach the original as ``binstore/NAME``."""
    if overrides and not overrides.is_dir():
        raise BinstoreError(f"there is no folder {str(overrides)!r}", "Give one with templates.")
    ours = jinja2.FileSystemLoader(_FOLDER)
    theirs = [jinja2.FileSystemLoader(overrides, "utf-8-sig")] if overrides else []
    templates = jinja2.Environment(
        loader=jinja2.ChoiceLoader([*theirs, ours, jinja2.PrefixLoader({"binstore": ours})]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )

    def verbatim(name: str) -> Markup:
        """Give a style sheet or script as it is, since it is no template."""
        assert templates.loader
        return Markup(templates.loader.get_source(templates, name)[0])

    templates.filters |= {"json": lambda value: Markup(script_json(value)), "shown": _shown}
    templates.globals |= {"verbatim": verbatim, "counted": counted, "gaps": gaps, "span": span}
    try:
        page = templates.get_template("page.html")
        return page.render(context, version=__version__, chart_config=CONFIG)
    except Exception as error:
        if overrides:
            _blame(overrides, error)
        raise


def _blame(overrides: Path, error: Exception) -> None:
    """Refuse with the file and line of the user's template that an error came through."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if Path(frame.filename).resolve().is_relative_to(overrides.resolve()):
            cause = f"{type(error).__name__}: {error}".partition("\n")[0]
            raise InputError(frame.filename, frame.lineno, cause, "Mend the template.") from error


def _shown(value: object) -> str:
    """Format a value of any table.

    >>> [*map(_shown, [None, 0.5, 1234.5, 2e-7, 2024, 123456, True])]
    ['', '0.500', '1,234.5', '2.0e-07', '2024', '123,456', 'true']
    """
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        size = abs(value)
        return format(value, ",.1f" if size >= 100 else ".1e" if 0 < size < 5e-4 else ".3f")
    if isinstance(value, int) and abs(value) >= 10_000:
        return f"{value:,}"
    return "" if value is None else str(value)
