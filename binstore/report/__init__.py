"""The leaderboard as one HTML page that opens offline."""

from os import PathLike
from pathlib import Path

from binstore.errors import BinstoreError
from binstore.files import replacing
from binstore.ranking import select_leaderboard
from binstore.ranking.summary import summaries
from binstore.store import Store


def report(
    store: Store,
    output: str | PathLike[str],
    *,
    dataset: str | None = None,
    title: str | None = None,
    description: str | None = None,
) -> Path:
    """Write the page, and return its path."""
    from jinja2 import Environment, PackageLoader

    path = Path(output)
    if path.is_file():
        with path.open("rb") as file:
            if b'name="generator" content="binstore"' not in file.read(1024):
                raise BinstoreError(f"{path} is not a binstore page", "Give another file name.")
    with store.read() as session:
        select_leaderboard(session, dataset)
        tables = summaries(session.records("FROM chosen"))
    templates = Environment(loader=PackageLoader("binstore.templates", "."), autoescape=True)
    page = templates.get_template("page.html")
    with replacing(path) as draft:
        draft.write_text(page.render(tables=tables, title=title, description=description), "utf-8")
    return path
