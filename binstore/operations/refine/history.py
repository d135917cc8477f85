"""The record of a filtered run: every round, and each bin's histogram before and after."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from binstore.errors import BinstoreError
from binstore.metrics.arrays import Columns, Integers
from binstore.operations.refine.groups import Groups
from binstore.operations.refine.histograms import histograms
from binstore.operations.refine.rounds import STOPS
from binstore.store import Session


class History(NamedTuple):
    """The rounds and bars of one binning or several, with the columns of their tables.

    In place of binning_id and bin they have `owner` and `bin_number`, which count from 0. A
    round's `stop` is a place in STOPS, and NaN stands for NULL.
    """

    rounds: Columns
    bars: Columns
    bin_names: Sequence[str]

    @classmethod
    def of(
        cls,
        rounds: Columns,
        bin_names: Sequence[str],
        shown: Integers,
        before: Groups,
        after: Groups,
    ) -> History:
        """Give some bins a histogram, around the cut of the round at each place in ``shown``."""
        bars = histograms(before, after, rounds["cut_low"][shown], rounds["cut_high"][shown])
        places = shown[bars.pop("group")]
        bars |= {name: rounds[name][places] for name in ("owner", "bin_number", "round")}
        return cls(rounds, bars, bin_names)

    def store(self, session: Session, binning_ids: Sequence[int], variable: str) -> None:
        """Store each owner's history under its key, in place of an earlier one."""
        names = np.array(self.bin_names, object)
        bins = {"bin_number": np.arange(len(names)), "bin": names}
        stops = [stop and stop.value for stop in STOPS]
        with session.viewing(new_round=self.rounds, new_bar=self.bars, bin_name=bins):
            session.script(
                __package__, "history.sql", binning_ids=binning_ids, variable=variable, stops=stops
            )


def refuse_to_replace(
    session: Session, dataset: str, sample: str | None, run: str, tool: str
) -> None:
    """Let a command replace only a run that it made itself."""
    if session.rows(
        """FROM runs WHERE dataset = $dataset AND coalesce(sample = $sample, true) AND run = $run
            AND format IS DISTINCT FROM $tool""",
        dataset=dataset,
        sample=sample,
        run=run,
        tool=tool,
    ):
        cause = f"dataset {dataset!r} has a run {run!r} that `{tool}` did not make"
        raise BinstoreError(cause, "Choose another label, or remove that run first.")
