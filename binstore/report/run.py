"""The leaderboard as one HTML page that opens offline.

A sheet (sheets.py) is one dataset under one scoring. Each figure (contents.py) is a query
(queries/) and a chart (charts/); page.py gathers them for the templates.
"""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from os import PathLike
from pathlib import Path

from binstore.report.custom import read_section
from binstore.report.library import chart_library
from binstore.report.outputs import require_replaceable, write_signed
from binstore.report.page import Page
from binstore.report.sheets import open_sheets
from binstore.report.templates import render
from binstore.store import Store

AnyPath = str | PathLike[str]


def report(
    store: Store,
    output: AnyPath = "leaderboard.html",
    *,
    dataset: str | None = None,
    scoring: str | None = None,
    rank_by: str | None = None,
    title: str | None = None,
    description: str | None = None,
    sections: AnyPath | Iterable[AnyPath] = (),
    templates: AnyPath | None = None,
) -> Path:
    """Write the page, and return its path.

    ``sections`` are files of one SQL query each, which become tables. A file in the folder
    ``templates`` takes the place of the built-in template of that name.
    """
    path = Path(output).expanduser()
    require_replaceable(path)
    queries = [sections] if isinstance(sections, str | PathLike) else sections
    own = [read_section(Path(query)) for query in queries]
    with ThreadPoolExecutor() as background, store.read() as session:
        library = background.submit(chart_library)
        page = Page(session, open_sheets(session, dataset, scoring, rank_by), own)
    html = render(
        Path(templates) if templates else None,
        page=page,
        title=title,
        description=description,
        chart_library=library.result(),
    )
    write_signed(path, html.encode())
    return path
