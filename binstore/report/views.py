"""What the page shows at one time: the runs of a dataset, under a scoring and taxonomic rank."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from binstore.metrics.catalog import METRICS, Metric
from binstore.metrics.kinds import BY_ESTIMATES, KINDS, Kind, ranked_as
from binstore.ranking.leaderboard import Anew, Standing, overall_leaderboard, standings
from binstore.ranking.selection import Selection, first_shown
from binstore.report.run_styles import RunStyle, run_styles
from binstore.report.theme import FEW_RUNS, MAX_RUN_ROWS
from binstore.store import Record, Session

MAX_RUNS = 200
"""A view keeps only so many of the best runs."""

Ranks = dict[str | None, Standing]
"""The leaderboard for each taxonomic rank."""


@dataclass(frozen=True)
class ReportView:
    dataset: str
    """For a ranking over several datasets, its title."""
    kind: Kind
    scoring: str
    leaderboard: list[Record]
    """Its rows, best first. Without a truth or estimates there are none."""
    styles: dict[str, RunStyle]
    """The entries that are shown, best first. An entry is a run, on its assembly if named."""
    n_entries: int
    n_samples: int
    has_truth: bool
    settings: Record = field(default_factory=dict)
    has_memberships: bool = True
    holds: frozenset[str] = frozenset()
    """What the dataset has of the things that few have, as views.sql names them."""
    programs: tuple[str, ...] = ()
    """Those that report on the dataset's bins, such as checkm2 and gtdbtk."""
    criteria: Record | None = None
    """What a good MAG is: the row of ``mag_criteria``, if the dataset has estimates."""
    taxon_rank: str | None = None
    is_default: bool = True
    """Of the taxonomic ranks, this is the one that a reader sees first."""
    is_overall: bool = False
    is_ranked_anew: bool = False
    """The stored leaderboard is by another metric, or has other runs or samples."""
    placed: Anew = None
    """The tests between the runs of a dataset that is ranked anew."""
    omits_runs: bool = False
    samples: tuple[str, ...] = ()
    """If not empty, only these samples are shown."""
    bin: str | None = None
    """The one bin that a chart is asked to show."""
    detailed_samples: tuple[str, ...] | None = None
    detailed_entries: tuple[str, ...] | None = None
    """If not None, the page has room for the details of only these."""

    @property
    def entries(self) -> list[str]:
        return [*self.styles]

    @property
    def leading(self) -> list[str]:
        """The entries to show where there is no room for all."""
        return self.entries[: FEW_RUNS if len(self.styles) <= FEW_RUNS else 5]

    @property
    def unit(self) -> str:
        """What ``n_samples`` counts."""
        return "dataset" if self.is_overall else "sample"

    @property
    def metric(self) -> Metric:
        """The metric that charts show: the one ranked by, unless that is the rank sum."""
        ranked_by = self.leaderboard[0]["metric"] if self.leaderboard else ""
        return METRICS.get(ranked_by) or METRICS[self.kind.default_metric]

    @property
    def headline(self) -> list[str]:
        """That metric, and those that stand beside it."""
        return [*dict.fromkeys([self.metric.metric, *self.kind.headline.values()])]

    @property
    def has_references(self) -> bool:
        """Completeness is of whole genomes, and not only of what was assembled."""
        return "whole_genomes" in self.holds

    @property
    def values(self) -> Record:
        """What a query may ask for as ``$name``."""
        return {
            "dataset": self.dataset,
            "scoring": self.scoring,
            "taxon_rank": self.taxon_rank,
            "entries": self.entries,
            "leading_entries": self.entries[:MAX_RUN_ROWS],
            "samples": [*self.samples],
            "bin": self.bin,
            "detailed_samples": [*(self.detailed_samples or ())],
            "detailed_entries": [*(self.detailed_entries or ())],
        }


def report_views(
    session: Session, selection: Selection, *, with_overall: bool = False
) -> list[ReportView]:
    """List the views of each dataset. One that lacks the metric to rank by keeps its own."""
    ranked = standings(session, selection, lenient=True)
    boards: dict[tuple[str, str], Ranks] = defaultdict(dict)
    for standing in ranked:
        best = standing.rows[0]
        boards[best["dataset"], best["scoring"]][best["taxon_rank"]] = standing
    styles = run_styles(session)
    asked = {"datasets": [*selection.datasets], "samples": [*selection.samples]}
    scorings = session.script_records(__package__, "views.sql", scoring=selection.scoring, **asked)
    has_reports = any(found["programs"] for found in scorings)
    criteria = {
        (row["dataset"], row["scoring"]): row
        for row in (session.records("FROM mag_criteria") if has_reports else [])
    }
    views: list[ReportView] = []
    for found in scorings:
        key = found["dataset"], found["scoring"]
        views += _views(found | {"criteria": criteria.get(key)}, boards[key], styles, selection)
    rows = [row for standing in ranked for row in standing.rows]
    return [*_overall_views(session, selection, rows, styles), *views] if with_overall else views


def _views(
    found: Record, ranks: Ranks, styles: dict[str, RunStyle], selection: Selection
) -> Iterator[ReportView]:
    unranked = [row["entry"] for row in found["entries"] if selection.has_run(row)]
    stored_by = (KINDS[found["kind"]] if found["has_truth"] else BY_ESTIMATES).default_metric
    for rank, (rows, placed) in (ranks or {None: Standing([])}).items():
        if not (entries := [row["entry"] for row in rows] or unranked):
            continue
        kind = ranked_as(found["kind"], rows[0]["metric"]) if rows else KINDS[found["kind"]]
        is_by_other_metric = bool(rows) and rows[0]["metric"] != stored_by
        yield ReportView(
            found["dataset"],
            kind,
            found["scoring"],
            rows[:MAX_RUNS],
            {entry: styles[entry] for entry in entries[:MAX_RUNS]},
            n_entries=len(entries),
            n_samples=(rows[0] if rows else found)["n_samples"],
            has_truth=found["has_truth"],
            settings=found["settings"],
            has_memberships=found["has_memberships"],
            holds=frozenset(name for name, is_held in found["holds"].items() if is_held),
            programs=(*sorted(found["programs"] or ()),),
            criteria=found["criteria"],
            taxon_rank=rank,
            is_default=not ranks or rank == first_shown([*ranks]),
            is_ranked_anew=selection.is_narrowed or is_by_other_metric,
            placed=placed,
            omits_runs=min(len(entries), MAX_RUNS) < len(found["entries"]),
            samples=(*selection.samples,),
        )


def _overall_views(
    session: Session, selection: Selection, ranked: list[Record], styles: dict[str, RunStyle]
) -> list[ReportView]:
    """List the rankings over several datasets of a kind, where they have a run in common."""
    if len({row["dataset"] for row in ranked}) == len({row["kind"] for row in ranked}):
        return []
    is_stored = selection._replace(scoring=None) == Selection()
    boards: dict[tuple[str, str, str], dict[str | None, list[Record]]] = defaultdict(dict)
    for row in (
        session.records(
            "FROM overall_leaderboard WHERE coalesce(scoring = $scoring, true)",
            scoring=selection.scoring,
        )
        if is_stored
        else overall_leaderboard(session, ranked)
    ):
        # In the leaderboard's terms, the datasets are the samples.
        row = dict.fromkeys(ranked[0]) | row | {"n_samples": row["n_datasets"]}
        key = row["kind"], row["metric"], row["scoring"]
        boards[key].setdefault(row["taxon_rank"], []).append(row)
    in_order = sorted(boards.items(), key=lambda board: (*board[0][:2], board[0][2] != "default"))
    return [
        _overall_view(rows, styles, rank == first_shown([*ranks]), is_stored)
        for _, ranks in in_order
        for rank, rows in ranks.items()
        if any(row["n_datasets"] - row["n_datasets_missing"] > 1 for row in rows)
    ]


def _overall_view(
    rows: list[Record], styles: dict[str, RunStyle], is_default: bool, is_stored: bool
) -> ReportView:
    best = rows[0]
    kind = ranked_as(best["kind"], best["metric"])
    has_truth = kind == KINDS[kind.name]
    return ReportView(
        f"All {kind.name} datasets{'' if has_truth else ' with estimates'}",
        kind,
        best["scoring"],
        rows[:MAX_RUNS],
        {row["entry"]: styles[row["entry"]] for row in rows[:MAX_RUNS]},
        n_entries=len(rows),
        n_samples=best["n_datasets"],
        has_truth=has_truth,
        taxon_rank=best["taxon_rank"],
        is_default=is_default,
        is_overall=True,
        is_ranked_anew=not is_stored,
    )
