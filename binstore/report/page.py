"""Gathering all that the page shows, and laying each view out with the templates."""

import re
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import NamedTuple

from markupsafe import Markup

from binstore.metrics.catalog import METRICS
from binstore.report import contents
from binstore.report.caveats import details_left_out
from binstore.report.custom import UserSection
from binstore.report.detail_limits import with_details_that_fit
from binstore.report.drawings import METRIC, Drawing, specification
from binstore.report.fetching import Fetcher, fetching
from binstore.report.figures import HEADLINE, Figure, Listing, Section
from binstore.report.leaderboard import cells, other_columns, score_column
from binstore.report.packing import Payload, deflated, described, script_json, table_json
from binstore.report.sections.mags import has_groups
from binstore.report.sources import LeaderboardColumns
from binstore.report.tables import Packed, Table
from binstore.report.templates import Templates
from binstore.report.theme import CONFIG, MAX_RUN_ROWS
from binstore.report.verdict import verdict
from binstore.report.views import ReportView
from binstore.store import Record, Session

_LEADERBOARD = Figure("leaderboard", "Leaderboard", "", LeaderboardColumns())
_UNFILTERED = ("mag_groups", "run_sets")
"""DuckDB takes no filter into these recursive views."""

_Rows = Future[Table] | Future[Packed | None]


class Panel(NamedTuple):
    """A figure as the templates get it."""

    figure: Figure
    about: Record | None = None
    """What the page's script needs to fill it. Without that, it only says why it is absent."""
    sql: str = ""
    note: str = ""


class ShownSection(NamedTuple):
    id: str
    title: str
    panels: list[Panel]


@dataclass(frozen=True)
class Page:
    index: list[Record]
    """Each view's names, and the id under which the payload holds the rest."""
    payload: Payload
    article: Markup
    menu: Markup
    """These two are of the view that the page opens on, and need no script."""
    theme: Record


class _Pending(NamedTuple):
    """A view whose queries are running."""

    view: ReportView
    sections: list[tuple[str, list[tuple[Figure, _Rows]]]]
    listings: list[tuple[Listing, list[Future[Packed | None]]]]


def build_page(
    session: Session, views: list[ReportView], own: Sequence[UserSection], templates: Templates
) -> Page:
    """The view that the page opens on is not deflated, so that it can be printed at once."""
    payload, index, written = Payload(), [], {"article": Markup(), "menu": Markup()}
    opening = next((view for view in views if view.is_default), None)
    with fetching(session) as fetcher:
        for name in _UNFILTERED if any(map(has_groups, views)) else ():
            fetcher.work_out_once(name)
        pending = [_start(fetcher, view) for view in with_details_that_fit(session, views)]
        for view, started in zip(views, pending, strict=True):
            packer = _Packer(started.view, payload, is_plain=view is opening)
            others = [other for other in pending if other.view.dataset == view.dataset]
            html = packer.html(session, started, others, own, templates)
            if view is opening:
                written, html = html, {}
            index.append(packer.index_entry(started, html))
    return Page(index, payload, **written, theme={"config": CONFIG, "maxRunRows": MAX_RUN_ROWS})


def _start(fetcher: Fetcher, view: ReportView) -> _Pending:
    if view.is_overall:
        sections, listings = (
            [*contents.OVERALL_SECTIONS, Section("", [])],
            contents.OVERALL_LISTINGS,
        )
    else:
        sections, listings = [*contents.SECTIONS, contents.PROVENANCE], contents.LISTINGS

    def fetch(figure: Figure) -> _Rows:
        return (fetcher.packed if figure.is_listed else fetcher.table)(figure.rows, view)

    figures = [
        (title, [(f, fetch(f)) for f in figures if f.suits(view)]) for title, figures in sections
    ]
    details = [
        (listing, [fetcher.packed(source, view) for source in (listing.rows, *listing.lookups)])
        for listing in listings
        if listing.suits(view)
    ]
    return _Pending(view, figures, details)


@dataclass(frozen=True)
class _Packer:
    """Puts one view's data in the payload, and describes it for the templates and the script."""

    view: ReportView
    payload: Payload
    is_plain: bool

    def html(
        self,
        session: Session,
        pending: _Pending,
        others: list[_Pending],
        own: Sequence[UserSection],
        templates: Templates,
    ) -> dict[str, Markup]:
        view = self.view
        context: Record = {"view": view, "verdict": verdict(session, view)}
        if view.leaderboard:
            board = self._panel(_LEADERBOARD, _LEADERBOARD.rows.fetch(session, view))
            columns = {"score": score_column(view), "columns": other_columns(view)}
            context |= {"leaderboard": board, "cells": cells, **columns}
        *sections, provenance = (
            ShownSection(_slug(title), title, [*self._panels(figures, others)])
            for title, figures in pending.sections
        )
        sections += self._own_sections(session, own)
        context |= {"sections": [s for s in sections if s.panels], "provenance": provenance}
        return {
            "article": templates.render("view.html", context),
            "menu": templates.render("sidebar.html", context),
        }

    def index_entry(self, pending: _Pending, html: dict[str, Markup]) -> Record:
        view = self.view
        listings = [
            self._listing(listing, [self.payload.add(table.deflated) for table in tables if table])
            for listing, futures in pending.listings
            if all(tables := [future.result() for future in futures])
        ]
        rest = {
            "entries": view.entries,
            "leading": view.leading,
            "colours": [style.colour for style in view.styles.values()],
            "shapes": [style.shape for style in view.styles.values()],
            "nSamples": view.n_samples,
            "isOverall": view.is_overall,
            "listings": listings,
            "detailsNote": details_left_out(view),
        }
        names = {"dataset": view.dataset, "scoring": view.scoring, "rank": view.taxon_rank}
        return names | {"isDefault": view.is_default, "id": self._add(script_json(rest | html))}

    def _panels(
        self, figures: list[tuple[Figure, _Rows]], others: list[_Pending]
    ) -> Iterator[Panel]:
        for figure, future in figures:
            if table := future.result():
                yield self._panel(figure, table)
            elif figure.if_absent and any(_has(other, figure) for other in others):
                yield Panel(figure)

    def _panel(self, figure: Figure, table: Table | Packed) -> Panel:
        about: Record = {}
        if isinstance(table, Packed):
            about["table"] = self.payload.add((self.is_plain and table.json) or table.deflated)
        else:
            about["table"] = self._add(table_json(table))
            if figure.parameters:
                about["parameters"] = figure.parameters(self.view, table)
        if figure.chart:
            about |= {"spec": self._spec(figure.chart), "opens": figure.opens}
        return Panel(figure, about, table.sql, figure.note(self.view, table))

    def _own_sections(self, session: Session, own: Sequence[UserSection]) -> Iterator[ShownSection]:
        for n, section in enumerate(own, 1):
            if table := section.fetch(session, self.view.values):
                figure = Figure(
                    section.path.stem, "", section.caption, _LEADERBOARD.rows, wide=True
                )
                about = {"table": self._add(table_json(table, is_own=True)), "isOwn": True}
                panel = Panel(figure, about, table.sql, table.note)
                yield ShownSection(f"own-{n}", section.title, [panel])

    def _listing(self, listing: Listing, table_ids: list[str]) -> Record:
        view = self.view
        about = {name: getattr(listing, name) for name in ("subject", "title", "caption", "sort")}
        columns = [view.headline if name == HEADLINE else [name] for name in listing.columns]
        about |= {
            "tables": table_ids,
            "columns": [name for names in columns for name in names],
            "only": listing.only,
            "shares": [
                described(name) | {"of": of, "over": over}
                for name, (of, over) in listing.shares.items()
            ],
        }
        if listing.chart:
            about |= {"spec": self._spec(listing.chart), "opens": listing.opens}
        if name := listing.compares.replace(METRIC, view.metric.metric):
            better = METRICS[name].better if name in METRICS else "higher"
            about["compares"] = {"name": name, "better": better}
        return about

    def _spec(self, drawing: Drawing) -> str:
        return self.payload.add(specification(drawing.ranked_by(self.view.metric.metric)))

    def _add(self, text: str) -> str:
        return self.payload.add(text if self.is_plain else deflated(text))


def _has(pending: _Pending, figure: Figure) -> bool:
    found = (future for _, figures in pending.sections for f, future in figures if f is figure)
    return any(future.result() for future in found)


def _slug(title: str) -> str:
    return re.sub(r"\W+", "-", title.lower())
