"""What the page shows at one time: the runs of a dataset, under a scoring and taxonomic rank."""

from dataclasses import dataclass

from binstore.display.summary import bound, first_shown
from binstore.metrics.catalog import DEFAULT_RANKING, METRICS, Metric
from binstore.ranking.leaderboard import select_leaderboard
from binstore.report.looks import Look, run_looks
from binstore.store import Record, Session
from binstore.store.session import as_records
from binstore.taxonomy.lineage import RANKS

MAX_RUNS = 200
"""A sheet keeps only so many of the best runs."""


@dataclass(frozen=True)
class Sheet:
    dataset: str
    kind: str
    scoring: str
    settings: Record
    taxon_rank: str | None
    is_first: bool
    """Of the taxonomic ranks, this is the one that a reader sees first."""
    n_samples: int
    n_runs: int
    board: list[Record]
    """Rows of the leaderboard, best first. Without a truth there are none."""
    looks: dict[str, Look]
    """The runs that are shown, best first."""

    @property
    def runs(self) -> list[str]:
        return [*self.looks]

    @property
    def metric(self) -> Metric:
        """The metric that charts show: the one ranked by, unless that is the rank sum."""
        ranked_by = self.board[0]["metric"] if self.board else ""
        return METRICS.get(ranked_by) or METRICS[DEFAULT_RANKING[self.kind]]

    @property
    def values(self) -> Record:
        """What a query may ask for as ``$name``."""
        names = {"dataset": self.dataset, "scoring": self.scoring, "taxon_rank": self.taxon_rank}
        return names | {"runs": sorted(self.looks), "sample": None, "bin": None}


def doubt_sign(metric: str) -> str:
    """Give the mark for a value from an unproven matching, if the metric depends on one."""
    return bound({"proven": False}, metric).replace("<=", "≤")


def open_sheets(
    session: Session,
    dataset: str | None = None,
    scoring: str | None = None,
    rank_by: str | None = None,
    taxon_rank: str | None = None,
) -> list[Sheet]:
    """List the sheets. From here on, ``leaderboard`` is a table that holds just their rows."""
    select_leaderboard(session, dataset, scoring, taxon_rank=taxon_rank)
    # It hides the view, which would be worked out again for every chart, in forks too.
    session.run(
        """CREATE TABLE memory.leaderboard AS FROM chosen;
        SET search_path = 'memory.main,binstore.main,binstore._store'"""
    )
    if rank_by:  # A dataset of a kind that lacks the metric keeps its ranking.
        select_leaderboard(session, rank_by=rank_by)
        session.run(
            """DELETE FROM leaderboard WHERE dataset IN (SELECT dataset FROM chosen);
            INSERT INTO leaderboard BY NAME FROM chosen"""
        )
    boards: dict[tuple[str, str], dict[str | None, list[Record]]] = {}
    for row in session.records("FROM leaderboard ORDER BY rank, run"):
        by_rank = boards.setdefault((row["dataset"], row["scoring"]), {})
        by_rank.setdefault(row["taxon_rank"], []).append(row)
    looks = run_looks(session)
    choice = {"dataset": dataset, "scoring": scoring}
    sheets = []
    for found in [*as_records(session.script(__package__, "sheets.sql", **choice))]:
        by_rank = boards.get((found["dataset"], found["scoring"]), {None: []})
        ranks = [rank for rank in (None, *RANKS) if rank in by_rank]
        first = first_shown(ranks)
        sheets += [_sheet(found, rank, by_rank[rank], looks, rank == first) for rank in ranks]
    return sheets


def _sheet(
    found: Record, rank: str | None, board: list[Record], looks: dict[str, Look], is_first: bool
) -> Sheet:
    runs = [row["run"] for row in board] or found["runs"]
    return Sheet(
        **{name: found[name] for name in ("dataset", "kind", "scoring", "settings")},
        taxon_rank=rank,
        is_first=is_first,
        n_samples=(board[0] if board else found)["n_samples"],
        n_runs=len(runs),
        board=board[:MAX_RUNS],
        looks={run: looks[run] for run in runs[:MAX_RUNS]},
    )
