"""One chart of the page, on its own: as an Altair object, or in a file."""

from os import PathLike
from pathlib import Path
from textwrap import wrap
from typing import TYPE_CHECKING, Any

from binstore.errors import BinstoreError, examples, require_known
from binstore.log import note
from binstore.report.charts.parts import CONFIG, Spec, specification, with_run_legend
from binstore.report.contents import SECTIONS
from binstore.report.figures import Figure
from binstore.report.outputs import require_replaceable, write_signed
from binstore.report.sheets import Sheet, open_sheets
from binstore.report.tables import Table, fetch
from binstore.store import Session, Store

if TYPE_CHECKING:
    import altair

_FIGURES = [figure for section in SECTIONS for figure in section.figures if figure.draw]
CHARTS = {figure.name: figure for figure in _FIGURES}
_FORMATS = (".svg", ".png", ".pdf")


def catalogue() -> list[list[str]]:
    """List each chart with its kinds of dataset, what can be picked in it, and its title."""
    rows = []
    for name, figure in CHARTS.items():
        kinds = [kind for namesake in _FIGURES if namesake.name == name for kind in namesake.kinds]
        rows.append([name, ", ".join(kinds), ", ".join(figure.picks), figure.title])
    return rows


def chart(store: Store, name: str, **choice: Any) -> "altair.Chart | altair.LayerChart":
    """Return a chart of the page, with its data.

    Choose with ``dataset``, ``scoring``, ``rank`` and ``rank_by``. Where a chart shows one
    at a time, choose a ``run``, ``sample``, ``bin`` or ``parameter``; elsewhere ``run`` highlights.
    """
    import altair

    spec = chart_spec(store, name, **choice)
    # Validating the rows one by one would take seconds.
    rows = spec.pop("datasets")
    drawn = (altair.LayerChart if "layer" in spec else altair.Chart).from_dict(spec)
    drawn.datasets = rows
    return drawn


def save_chart(store: Store, name: str, output: str | PathLike[str], **choice: Any) -> Path:
    """Write a chart as SVG, PNG or PDF, as the file's name says. The choices are ``chart``'s."""
    import vl_convert

    path = Path(output).expanduser()
    if (suffix := path.suffix.lower()) not in _FORMATS:
        raise BinstoreError(f"cannot tell the format of {path}", "End it in .svg, .png or .pdf.")
    require_replaceable(path)
    svg = vl_convert.vegalite_to_svg(chart_spec(store, name, **choice), allowed_base_urls=[])
    if suffix == ".png":
        write_signed(path, vl_convert.svg_to_png(svg, ppi=300))
    else:
        write_signed(path, vl_convert.svg_to_pdf(svg) if suffix == ".pdf" else svg.encode())
    return path


def chart_spec(
    store: Store,
    name: str,
    *,
    dataset: str | None = None,
    scoring: str = "default",
    rank: str | None = None,
    rank_by: str | None = None,
    run: str | None = None,
    sample: str | None = None,
    bin: str | None = None,
    parameter: str | None = None,
) -> Spec:
    require_known("chart", name, [*CHARTS])
    picks = {"run": run, "sample": sample, "bin": bin, "parameter": parameter}
    for what, value in picks.items():
        if value is not None and what not in ("run", *CHARTS[name].picks):
            raise BinstoreError(f"{name} does not show one {what}", f"Leave out the {what}.")
    with store.read() as session:
        session.require(dataset=dataset, run=run, sample=sample)
        sheet, figure = _find(open_sheets(session, dataset, scoring, rank_by, rank), name)
        table, picked = _picked(session, sheet, figure, picks)
    return _framed(sheet, figure, table, picked, [run] if run else [])


def _framed(
    sheet: Sheet, figure: Figure, table: Table, picked: list[str], chosen: list[str]
) -> Spec:
    """Give a chart what the page would: a title, a legend, a width and its data."""
    assert figure.draw
    shown = {*table.column("run")}
    drawn = with_run_legend(figure.draw(sheet, table), [run for run in sheet.runs if run in shown])
    bounds = drawn.get("usermeta", {})
    width = max(640 if figure.wide else 440, bounds.get("minWidth", 0))
    about = [
        sheet.dataset,
        None if sheet.scoring == "default" else f"scoring {sheet.scoring}",
        None if "taxon_rank" in table.columns else sheet.taxon_rank,
        *picked,
    ]
    remarks = " ".join(filter(None, [figure.caption, figure.noted(sheet, table).note]))
    subtitle = [", ".join(dict.fromkeys(filter(None, about))), *wrap(remarks, 90)]
    frame = {
        "title": {"text": figure.title, "subtitle": subtitle},
        "width": min(width, bounds.get("maxWidth", width)),
        "config": CONFIG,
        "datasets": {"rows": table.records()},
    }
    return frame | specification(sheet, drawn, chosen)


def _find(sheets: list[Sheet], name: str) -> tuple[Sheet, Figure]:
    found = [(s, f) for s in sheets for f in _FIGURES if f.name == name and f.suits(s)]
    datasets = sorted({sheet.dataset for sheet, _ in found})
    if len(datasets) > 1:
        raise BinstoreError(
            f"{name} suits several datasets", f"Choose one: {examples(datasets, 12)}."
        )
    if not found:
        raise _nothing_to_draw(name)
    return next((pair for pair in found if pair[0].is_first), found[0])


def _picked(
    session: Session, sheet: Sheet, figure: Figure, picks: dict[str, str | None]
) -> tuple[Table, list[str]]:
    """Fetch the rows of the wanted run, sample and so on, or of those that the page opens on."""
    wanted = {what: value for what in figure.picks if (value := picks[what]) is not None}
    only_run = {"runs": [wanted["run"]]} if "run" in wanted else {}
    table = fetch(session, figure.sql(sheet), sheet.values | wanted | only_run)
    if not table.rows:
        raise _nothing_to_draw(figure.name)
    picked = []
    for what in figure.picks:
        offered = [*dict.fromkeys(table.column(what))]
        if what == "run":
            offered = [run for run in sheet.runs if run in offered] or offered
        value = wanted.get(what, offered[0])
        require_known(what, value, offered)
        if len(offered) > 1 and what not in wanted:
            note(f"drawing the {what} {value!r}; there are others to choose")
        table = table.where(what, value)
        picked.append(value)
    return table, picked


def _nothing_to_draw(name: str) -> BinstoreError:
    return BinstoreError(
        f"there is no data for the chart {name}", "`binstore chart` lists what each chart is for."
    )
