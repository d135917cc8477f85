"""What a user asks to see ranked."""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from binstore.errors import BinstoreError, did_you_mean, require_known
from binstore.log import note
from binstore.metrics.catalog import RANKING_METRICS
from binstore.store import Record, Session


class Board(NamedTuple):
    """One leaderboard: a dataset under a scoring and, for taxa, at one rank."""

    dataset: str
    kind: str
    scoring: str
    taxon_rank: str | None
    metric: str

    @classmethod
    def of(cls, row: Record) -> Board:
        return cls._make(map(row.__getitem__, cls._fields))


class Selection(NamedTuple):
    """Which leaderboards to show, and how. Whatever is empty leaves nothing out."""

    datasets: Sequence[str] = ()
    scoring: str | None = None
    taxon_rank: str | None = None
    rank_by: str | None = None
    samples: Sequence[str] = ()
    runs: Sequence[str] = ()
    """Names of runs or entries, or patterns such as ``metabat*``."""
    group_by: Sequence[str] = ()

    @property
    def is_narrowed(self) -> bool:
        """Its competitors or samples are not those of the stored leaderboards."""
        return bool(self.samples or self.runs or self.group_by)

    def has_run(self, row: Record) -> bool:
        return not self.runs or any(_names(pattern, row) for pattern in self.runs)

    def has_sample(self, row: Record) -> bool:
        return not self.samples or row["sample"] in self.samples

    def checked(self, session: Session) -> Selection:
        """Refuse names that the database does not hold, and return the metric by our name."""
        session.require(scoring=self.scoring)
        for dataset in self.datasets:
            session.require(dataset=dataset)
        if self.taxon_rank:
            ranks = "SELECT DISTINCT taxon_rank FROM _store.ranking WHERE taxon_rank IS NOT NULL"
            require_known("taxonomic rank", self.taxon_rank, sorted(session.column(ranks)))
        if self.samples or self.runs:
            self._require_samples_and_runs(session)
        return self._replace(rank_by=self.rank_by and ranking_metric(self.rank_by))

    def _require_samples_and_runs(self, session: Session) -> None:
        known = session.records(
            """SELECT DISTINCT sample, run, entry FROM _store.named_binning
            WHERE role = 'run' AND (len($datasets) = 0 OR list_contains($datasets, dataset))""",
            datasets=[*self.datasets],
        )
        for sample in self.samples:
            require_known("sample", sample, sorted({row["sample"] for row in known}))
        for pattern in self.runs:
            if not any(_names(pattern, row) for row in known):
                require_known("run", pattern, sorted({row["entry"] for row in known}))


def _names(pattern: str, row: Record) -> bool:
    return any(
        name == pattern or ("*" in pattern and fnmatchcase(name, pattern))
        for name in (row["run"], row["entry"])
    )


def ranking_metric(name: str) -> str:
    """Return the metric that a name stands for, which may be AMBER's name for it."""
    if name in RANKING_METRICS:
        return name
    for metric in RANKING_METRICS.values():
        if name == metric.in_amber:
            note(f"what AMBER calls {name} is {metric.metric} here")
            return metric.metric
    fix = f"{did_you_mean(name, [*RANKING_METRICS])} Choose from: {', '.join(RANKING_METRICS)}."
    raise BinstoreError(f"unknown metric to rank by {name!r}", fix.strip())


def first_shown[Rank](ranks: Sequence[Rank]) -> Rank | str:
    """Of several taxonomic ranks, show species or else the deepest."""
    return "species" if "species" in ranks else ranks[-1]


def listed(names: str | Iterable[str] | None) -> tuple[str, ...]:
    """Take no name, one, or several."""
    return (names,) if isinstance(names, str) else (*(names or ()),)
