"""The Python interface: every command as a method, with tables as pandas frames."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from binstore.archive import dump, restore
from binstore.demo import demo
from binstore.export import export
from binstore.ingest import ingest
from binstore.ingest.alignments import truth
from binstore.merge import merge
from binstore.query import ask, explained
from binstore.ranking import select_leaderboard
from binstore.refine import refine
from binstore.remove import remove
from binstore.report import report
from binstore.report.standalone import chart, save_chart
from binstore.scoring.compare import compare
from binstore.scoring.settings import score
from binstore.store import Store
from binstore.taxonomy.constraints import constraints

if TYPE_CHECKING:
    from binstore.clame.run import Binned


class Database(Store):
    """A binstore database. Each call opens the file and closes it again."""

    ingest = ingest
    score = score
    compare = compare
    refine = refine
    truth = truth
    remove = remove
    demo = demo
    report = report
    chart = chart
    save_chart = save_chart
    export = export
    constraints = constraints
    merge = merge
    dump = dump
    restore = restore

    def clame(self, dataset: str, run: str, reads: str | PathLike[str], **options: Any) -> "Binned":
        """Bin reads and store the run. The options are those of ``binstore clame``."""
        from binstore.clame.run import clame  # Only this method needs scipy.

        return clame(self, dataset, run, reads, **options)

    def sql(
        self,
        query: str,
        values: Sequence[object] | Mapping[str, object] | None = None,
        *,
        allow: Sequence[str | PathLike[str]] = (),
        **frames: pd.DataFrame,
    ) -> pd.DataFrame:
        """Answer a query, with values for its ``?`` or ``$name`` and frames as further tables."""
        with self.read(allow=[*map(Path, allow)]) as session, explained():
            for name, frame in frames.items():
                session.connection.register(name, frame)
            result = ask(session, query, values)
            return pd.DataFrame() if result is None else result.df()

    def leaderboard(
        self,
        dataset: str | None = None,
        *,
        scoring: str | None = "default",
        rank_by: str | None = None,
        rank: str | None = None,
    ) -> pd.DataFrame:
        """Return the ranked runs, with the columns of the view ``leaderboard``."""
        with self.read() as session:
            select_leaderboard(session, dataset, scoring, rank_by, rank)
            return session.run("FROM chosen").df()
