"""One chart of the page, on its own: as an Altair object, or in a file."""

import json
from dataclasses import replace
from math import ceil
from os import PathLike
from pathlib import Path
from textwrap import wrap
from typing import Any, NamedTuple

lazy import altair
lazy import vl_convert

from binstore.errors import BinstoreError, examples, require_known
from binstore.log import note
from binstore.metrics.kinds import KINDS
from binstore.ranking.selection import Selection, listed
from binstore.report.caveats import first_rows
from binstore.report.contents import SECTIONS
from binstore.report.drawings import specification
from binstore.report.figures import Figure
from binstore.report.outputs import require_replaceable, write_signed
from binstore.report.tables import Table
from binstore.report.theme import CONFIG
from binstore.report.views import ReportView, report_views
from binstore.store import Record, Session, Store

_FIGURES = [figure for section in SECTIONS for figure in section.figures if figure.chart]
CHARTS = {figure.name: figure for figure in _FIGURES}
_FORMATS = (".svg", ".png", ".pdf")
_ROOM = {"room": 720, "name_room": 60}
_OF_EVERY_OBJECT = {"constructor", "hasOwnProperty", "toString", "valueOf", "__proto__"}


class _Picks(NamedTuple):
    """The values that are asked for, by the column that holds them."""

    entry: str | None
    sample: str | None
    bin: str | None
    parameter: str | None
    level: str | None = None


def catalogue() -> list[list[str]]:
    """List each chart with its kinds of dataset, what can be picked in it, and its title."""
    rows = []
    for name, figure in CHARTS.items():
        kinds = [kind for one in _FIGURES if one.name == name for kind in one.kinds or KINDS]
        rows.append([name, ", ".join(kinds), ", ".join(map(_option, figure.picks)), figure.title])
    return rows


def chart(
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
) -> altair.LayerChart:
    """Return a chart of the page as an Altair object, with its data.

    ``dataset``, ``scoring``, the taxonomic ``rank`` and the metric ``rank_by`` choose the
    leaderboard. Where a chart shows one at a time, choose a ``run``, ``sample``, ``bin`` or
    ``parameter``. In other charts, ``run`` is highlighted.
    """
    selection = Selection(listed(dataset), scoring, rank, rank_by)
    spec = _whole_specification(store, name, selection, _Picks(run, sample, bin, parameter))
    rows = spec.pop("datasets")  # Validating the rows one by one would take seconds.
    drawn = altair.LayerChart.from_dict(spec)
    drawn.datasets = rows
    return drawn


def save_chart(
    store: Store,
    name: str,
    output: str | PathLike[str],
    *,
    dataset: str | None = None,
    scoring: str = "default",
    rank: str | None = None,
    rank_by: str | None = None,
    run: str | None = None,
    sample: str | None = None,
    bin: str | None = None,
    parameter: str | None = None,
) -> Path:
    """Write a chart of the page as SVG, PNG or PDF, as the file's name says, and return its path.

    The options choose what it shows, as for ``chart``.
    """
    path = Path(output).expanduser()
    if (suffix := path.suffix.lower()) not in _FORMATS:
        raise BinstoreError(f"cannot tell the format of {path}", "End it in .svg, .png or .pdf.")
    require_replaceable(path)
    selection = Selection(listed(dataset), scoring, rank, rank_by)
    spec = _whole_specification(store, name, selection, _Picks(run, sample, bin, parameter))
    svg = vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])
    if suffix == ".png":
        write_signed(path, vl_convert.svg_to_png(svg, ppi=300))
    else:
        write_signed(path, vl_convert.svg_to_pdf(svg) if suffix == ".pdf" else svg.encode())
    return path


def _whole_specification(store: Store, name: str, selection: Selection, picks: _Picks) -> Record:
    require_known("chart", name, [*CHARTS])
    for column, value in picks._asdict().items():
        if value is not None and column not in ("entry", *CHARTS[name].picks):
            raise BinstoreError(f"{name} does not show one {column}", f"Leave out the {column}.")
    if "level" in CHARTS[name].picks:  # The rank is then that of the MAGs' taxa.
        picks, selection = (
            picks._replace(level=selection.taxon_rank),
            selection._replace(taxon_rank=None),
        )
    with store.read() as session:
        view, figure = _find(report_views(session, selection), name)
        session.require(dataset=view.dataset, sample=picks.sample)
        if picks.entry is not None:
            require_known("run", picks.entry, view.entries)
        table, picked = _picked(session, view, figure, picks)
    chosen = [*listed(picks.entry)] if "entry" not in figure.picks else []
    return _framed(view, figure, table, picked, chosen)


def _framed(
    view: ReportView, figure: Figure, table: Table, picked: list[str], chosen: list[str]
) -> Record:
    """Give a chart what the page would: a title, a legend, a width, parameters and its data."""
    assert figure.chart
    spec: Record = json.loads(specification(figure.chart.ranked_by(view.metric.metric)))
    _add_run_legend(spec, [entry for entry in view.entries if entry in table.columns["entry"]])
    about = [
        view.dataset,
        None if view.scoring == "default" else f"scoring {view.scoring}",
        None if "taxon_rank" in table.columns else view.taxon_rank,
        *picked,
    ]
    uncut = replace(figure, caveats=tuple(one for one in figure.caveats if one is not first_rows))
    remarks = wrap(f"{figure.caption} {uncut.note(view, table)}", 90)
    runs = {"entries": view.entries, "listed": view.entries, "leading": view.leading}
    values = {name: [*map(_for_vega, names)] for name, names in (runs | {"chosen": chosen}).items()}
    parameters = values | _ROOM | (figure.parameters or (lambda *_: {}))(view, table)
    colours, shapes = zip(*view.styles.values(), strict=True)
    rows = [{name: _for_vega(value) for name, value in row.items()} for row in table.records()]
    return spec | {
        "title": {
            "text": figure.title,
            "subtitle": [", ".join(dict.fromkeys(filter(None, about))), *remarks],
        },
        "width": _width(figure, spec.get("usermeta", {}), table),
        "config": CONFIG | {"range": {"category": [*colours], "symbol": [*shapes]}},
        "params": [{"name": name, "value": value} for name, value in parameters.items()],
        "datasets": {"rows": rows},
    }


def _for_vega(value: Any) -> Any:
    """Vega keeps groups in plain objects, so the names of their methods need an unseen suffix."""
    return f"{value}\N{ZERO WIDTH SPACE}" if value in _OF_EVERY_OBJECT else value


def _width(figure: Figure, hints: Record, table: Table) -> int:
    if widths := hints.get("plotWidths"):
        return int(widths[-1])
    usual = 640 if figure.wide else 440
    if not (field := hints.get("columnField")):
        return usual
    narrowest, widest = (len({*table.columns[field]}) * width for width in hints["columnWidth"])
    return int(min(max(usual, narrowest), widest))


def _add_run_legend(spec: Record, entries: list[str]) -> None:
    """List all runs beside a chart that tells them by shape. The page does so in its sidebar."""
    encodings = [layer.get("encoding", {}) for layer in spec["layer"]]
    if not any("shape" in encoding for encoding in encodings):
        return
    legend = {"orient": "right", "columns": ceil(len(entries) / 25), "symbolSize": 70}
    legend |= {"title": None, "values": [*map(_for_vega, entries)]}
    for encoding in encodings:
        for channel in encoding.keys() & {"color", "shape"}:
            encoding[channel]["legend"] = legend


def _find(views: list[ReportView], name: str) -> tuple[ReportView, Figure]:
    found = [(v, f) for v in views for f in _FIGURES if f.name == name and f.suits(v)]
    datasets = sorted({view.dataset for view, _ in found})
    if len(datasets) > 1:
        raise BinstoreError(
            f"{name} suits several datasets", f"Choose one: {examples(datasets, 12)}."
        )
    if not found:
        raise _nothing_to_draw(name)
    return next((pair for pair in found if pair[0].is_default), found[0])


def _picked(
    session: Session, view: ReportView, figure: Figure, picks: _Picks
) -> tuple[Table, list[str]]:
    """Fetch the rows of the wanted run, sample and so on, or of those that the page opens on."""
    wanted = {column: value for column in figure.picks if (value := getattr(picks, column))}
    narrowed = replace(view, samples=listed(picks.sample), bin=picks.bin)
    if picks.sample:
        narrowed = replace(narrowed, n_samples=1)
    if entry := wanted.get("entry"):
        narrowed = replace(narrowed, styles={entry: view.styles[entry]}, omits_runs=True)
    if not (table := figure.rows.fetch(session, narrowed)):
        raise _nothing_to_draw(figure.name)
    picked = []
    for column in figure.picks:
        offered = [*dict.fromkeys(table.columns[column])]
        if column == "entry":
            offered = [entry for entry in view.entries if entry in offered]
        value = wanted.get(column, offered[0])
        require_known(_option(column), value, offered)
        if len(offered) > 1 and column not in wanted:
            note(f"drawing the {_option(column)} {value!r}; there are others to choose")
        table = table.where(column, value)
        picked.append(value)
    return table, picked


def _option(column: str) -> str:
    return {"entry": "run", "level": "rank"}.get(column, column)


def _nothing_to_draw(name: str) -> BinstoreError:
    return BinstoreError(
        f"there is no data for the chart {name}", "`binstore chart` lists what each chart is for."
    )
