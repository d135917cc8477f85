"""The Python interface: every command as a method, with tables as pandas frames."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import NamedTuple

lazy import pandas as pd

from binstore.demo.run import demo
from binstore.display.diffs import failures
from binstore.ingest.alignments import truth
from binstore.ingest.run import ingest
from binstore.operations.archive import dump, restore
from binstore.operations.clame.run import clame
from binstore.operations.compare import compare
from binstore.operations.constraints import constraints
from binstore.operations.diff import PARTS, diff
from binstore.operations.evaluator import evaluator
from binstore.operations.export import export
from binstore.operations.merge.run import merge
from binstore.operations.refine.run import refine
from binstore.operations.remove import remove
from binstore.operations.score import score
from binstore.ranking.leaderboard import leaderboard_table
from binstore.ranking.refresh import ScoredStore
from binstore.ranking.selection import Selection, listed
from binstore.report.run import report
from binstore.report.standalone import chart, save_chart
from binstore.sql.query import ask, explained

type Frame = pd.DataFrame


class DiffFrames(NamedTuple):
    """How a new run differs from an old one."""

    metrics: Frame
    """The difference in the ranking metric and the headline ones, each with its test."""
    samples: Frame
    """The samples that moved."""
    genomes: Frame
    """The genomes, plasmids or MAGs that were gained or lost, each with the reason."""
    failures: list[str]
    """Why the new run does not pass the margin; empty if it does, or if none was given."""


class Database(ScoredStore):
    """A binstore database. Each call opens the file and closes it again."""

    ingest = ingest
    score = score
    compare = compare
    evaluator = evaluator
    refine = refine
    clame = clame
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

    def diff(
        self,
        old: str,
        new: str,
        *,
        dataset: str | Sequence[str] = (),
        sample: str | Sequence[str] = (),
        scoring: str = "default",
        rank_by: str | None = None,
        rank: str | None = None,
        fail_if_worse: float | None = None,
    ) -> DiffFrames:
        """Say whether the run ``new`` is better than ``old``, and where.

        Args:
            dataset: Only these datasets, and not all that have both runs.
            sample: Only these samples.
            scoring: The scoring to compare under.
            rank_by: The metric to judge by, in place of each dataset's own.
            rank: For taxon datasets, the taxonomic rank in place of species.
            fail_if_worse: A margin. ``failures`` then says whether the new run is worse by more,
                or lacks a sample that the old one has.
        """
        selection = Selection(listed(dataset), scoring, rank, rank_by, listed(sample))
        with self.read() as session:
            found = diff(session, old, new, selection)
        metrics, samples, genomes = (
            pd.DataFrame(found.rows(part), columns=columns) for part, columns in PARTS.items()
        )
        reasons = [] if fail_if_worse is None else failures(found, fail_if_worse)
        return DiffFrames(metrics, samples, genomes, reasons)

    def leaderboard(
        self,
        dataset: str | Sequence[str] | None = None,
        *,
        sample: str | Sequence[str] = (),
        run: str | Sequence[str] = (),
        scoring: str | None = "default",
        rank_by: str | None = None,
        rank: str | None = None,
        group_by: str | Sequence[str] = (),
        overall: bool = False,
    ) -> pd.DataFrame:
        """Return the ranked runs, with the columns of the view ``leaderboard``.

        Args:
            dataset: Only these datasets.
            sample: Rank on these samples only.
            run: Only these runs. A name may be a pattern such as ``"metabat*"``.
            scoring: The scoring to show, or None for all.
            rank_by: A metric to rank by, in place of each dataset's own.
            rank: For taxon datasets, only this taxonomic rank.
            group_by: Rank groups of runs that agree in ``"tool"``, ``"version"`` or parameters.
            overall: Rank over the datasets, as the view ``overall_leaderboard`` does.
        """
        selection = Selection(
            listed(dataset), scoring, rank, rank_by, listed(sample), listed(run), listed(group_by)
        )
        with self.read() as session:
            frame: pd.DataFrame = leaderboard_table(session, selection, overall=overall).df()
            return frame
