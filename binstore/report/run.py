"""The leaderboard as one HTML page that opens offline.

A view (views.py) is one dataset under one scoring. Each figure (sections/, contents.py) is a query
(queries/) and a chart (charts/). page.py gathers them, and the templates' scripts draw them.
"""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from os import PathLike
from pathlib import Path

from binstore.ranking.selection import Selection, listed
from binstore.report.custom import UserSection, read_section
from binstore.report.library import chart_library
from binstore.report.outputs import require_replaceable, write_signed
from binstore.report.page import build_page
from binstore.report.templates import Templates
from binstore.report.views import report_views
from binstore.store import Store

AnyPath = str | PathLike[str]
Names = str | Iterable[str] | None


def report(
    store: Store,
    output: AnyPath = "leaderboard.html",
    *,
    dataset: Names = None,
    scoring: str | None = None,
    sample: Names = None,
    run: Names = None,
    rank_by: str | None = None,
    title: str | None = None,
    description: str | None = None,
    sections: AnyPath | Iterable[AnyPath] = (),
    templates: AnyPath | None = None,
) -> Path:
    """Write the page, and return its path.

    ``dataset``, ``sample`` and ``run`` each take one name or several, and leave all others off
    the page. A run may be a pattern such as ``"metabat*"``. ``sections`` are files of one SQL
    query each, which become tables. A file in the folder ``templates`` takes the place of the
    built-in template of that name.
    """
    path = Path(output).expanduser()
    require_replaceable(path)
    queries = [sections] if isinstance(sections, str | PathLike) else sections
    own = [read_section(Path(query)) for query in queries]
    layout = Templates(Path(templates) if templates else None)
    selection = Selection(listed(dataset), scoring, None, rank_by, listed(sample), listed(run))
    write_signed(path, page_html(store, selection, own, layout, title, description))
    layout.note_unused(path)
    return path


def page_html(
    store: Store,
    selection: Selection = Selection(),  # noqa: B008 (it is immutable)
    own: Sequence[UserSection] = (),
    layout: Templates | None = None,
    title: str | None = None,
    description: str | None = None,
) -> bytes:
    layout = layout or Templates(None)
    with ThreadPoolExecutor() as background, store.read() as session:
        library = background.submit(chart_library)
        page = build_page(session, report_views(session, selection, with_overall=True), own, layout)
    context = {"title": title, "description": description, "page": page}
    return layout.render("page.html", context | {"chart_library": library.result()}).encode()
