"""Store the bins of reads as a run, with the edge counts and the record of the filter."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from binstore import __version__
from binstore.errors import BinstoreError
from binstore.ingest.load import load
from binstore.ingest.sources import Source
from binstore.metrics.mad import split_by_label
from binstore.operations.clame.analysis import Analysis
from binstore.operations.clame.joining import UNBINNED
from binstore.operations.overlaps.reads import Reads
from binstore.operations.refine.history import History, refuse_to_replace
from binstore.ranking.refresh import refresh
from binstore.store import Session, Store

TOOL = "binstore clame"


class Target(NamedTuple):
    """Where the run goes."""

    dataset: str
    sample: str | None
    run: str

    def check_early(self, store: Store) -> None:
        """Refuse before the long work what would be refused after it."""
        if not (self.dataset.strip() and self.run.strip()):
            raise BinstoreError("the dataset or the run has no name", "Give --dataset and --run.")
        if store.path.exists():
            with store.read() as session:
                refuse_to_replace(session, *self, TOOL)


class Cost(NamedTuple):
    wall_seconds: float
    cpu_seconds: float


def store_run(
    session: Session,
    target: Target,
    reads: Reads,
    analysis: Analysis,
    settings: Mapping[str, object],
    cost: Cost,
) -> None:
    """Store and score the run, in place of an earlier one of its label that `clame` made."""
    refuse_to_replace(session, *target, TOOL)
    _stage_reads(session, reads, analysis)
    source = Source(
        "run",
        reads.paths[0],
        reads.paths,
        sample=target.sample,
        run=target.run,
        tool=TOOL,
        version=__version__,
        parameters={name: str(value) for name, value in settings.items()},
        query="SELECT contig, bin, length FROM binned_read",
        format=TOOL,
    )
    plan = load(session, target.dataset, "genome", [source]).plan
    binning_id, sample_id = next((c.binning_id, c.sample_id) for c in plan if c.source is source)
    session.script(
        __package__, "finish.sql", binning_id=binning_id, sample_id=sample_id, **cost._asdict()
    )
    _history(analysis).store(session, binning_id, analysis.variable)
    refresh(session)


def _stage_reads(session: Session, reads: Reads, analysis: Analysis) -> None:
    """Create the temporary table binned_read(contig, bin, length, degree)."""
    columns = {
        "suffix": reads.suffixes,
        "place": analysis.bins[reads.nodes],
        "degree": analysis.degrees[reads.nodes],
    } | ({} if reads.lengths is None else {"length": reads.lengths})
    session.connection.register("node", columns)
    session.stage(
        "label",
        "place INTEGER, bin VARCHAR",
        [{"place": n, "bin": name} for n, name in enumerate(analysis.labels)],
    )
    session.run(
        f"""CREATE TEMP TABLE binned_read AS
        SELECT contig, bin, {"length" if "length" in columns else "NULL"}::BIGINT AS length, degree
        FROM ({reads.named("node")}) LEFT JOIN label USING (place)"""
    )
    session.connection.unregister("node")


def _history(analysis: Analysis) -> History:
    """Show each bin against the subgraph that it came from, with its largest piece's cut."""
    rounds, labels = analysis.rounds, analysis.labels
    history = History(rounds, {})
    largest: dict[int, int] = {}
    for place in sorted(analysis.bin_of_round, key=lambda place: -len(rounds[place].members)):
        if (number := analysis.bin_of_round[place]) != UNBINNED:
            history.bin_of_round[place] = labels[number]
            largest.setdefault(number, place)
    origins = {
        number: analysis.origins[rounds[place].members[0]] for number, place in largest.items()
    }
    wanted = np.flatnonzero(np.isin(analysis.origins, [*origins.values()]))
    before = {
        analysis.origins[members[0]]: np.sort(analysis.values[members])
        for members in split_by_label(wanted, analysis.origins[wanted])
    }
    binned = np.flatnonzero(analysis.bins != UNBINNED)
    for members in split_by_label(binned, analysis.bins[binned]):
        number = analysis.bins[members[0]]
        history.add_histogram(largest[number], before[origins[number]], analysis.values[members])
    return history
