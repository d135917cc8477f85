"""Store the bins of reads as a run, with the edge counts and the record of the filter."""

from collections.abc import Mapping
from typing import NamedTuple

from binstore import __version__
from binstore.errors import BinstoreError, examples
from binstore.ingest.load import load
from binstore.ingest.sources import Source
from binstore.operations.clame.binning import ReadBinning
from binstore.operations.refine.history import refuse_to_replace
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
                samples = session.column(
                    "SELECT DISTINCT sample FROM samples WHERE dataset = $dataset ORDER BY ALL",
                    dataset=self.dataset,
                )
            if len(samples) > 1 and not self.sample:
                cause = f"nothing says which of the samples {examples(samples)} these reads are"
                raise BinstoreError(cause, "Add --sample.")


def store_run(
    session: Session, target: Target, binning: ReadBinning, settings: Mapping[str, object]
) -> None:
    """Store and score the run, in place of an earlier one of its label that `clame` made."""
    refuse_to_replace(session, *target, TOOL)
    _stage_reads(session, binning)
    source = Source(
        "run",
        binning.reads.paths[0],
        binning.reads.paths,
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
        __package__,
        "finish.sql",
        binning_id=binning_id,
        sample_id=sample_id,
        wall_seconds=binning.wall_seconds,
        cpu_seconds=binning.cpu_seconds,
    )
    binning.history.store(session, [binning_id], binning.variable)
    refresh(session)


def _stage_reads(session: Session, binning: ReadBinning) -> None:
    """Create the temporary table binned_read(contig, bin, length, degree)."""
    reads = binning.reads
    columns = {"suffix": reads.suffixes, "place": binning.bins, "degree": binning.degrees}
    if reads.lengths is not None:
        columns["length"] = reads.lengths
    session.stage(
        "label",
        "place INTEGER, bin VARCHAR",
        [{"place": n, "bin": name} for n, name in enumerate(binning.labels)],
    )
    length = "length" if "length" in columns else "NULL"
    with session.viewing(node=columns):
        session.run(
            f"""CREATE TEMP TABLE binned_read AS
            SELECT contig, bin, {length}::BIGINT AS length, degree
            FROM ({reads.named("node")}) LEFT JOIN label USING (place)"""
        )
