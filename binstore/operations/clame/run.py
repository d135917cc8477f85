"""`binstore clame`: from files of reads to a stored, scored run."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from typing import Literal, NamedTuple

from binstore.errors import BinstoreError, require_known
from binstore.log import note, progress
from binstore.store import Store
lazy from binstore.operations.clame import bin_files, storing
lazy from binstore.operations.clame.analysis import PRESETS
lazy from binstore.operations.clame.binning import HELD_BYTES, bin_reads
lazy from binstore.operations.overlaps.workspace import workspace

StrPath = str | PathLike[str]


class Binned(NamedTuple):
    """What `clame` found."""

    n_reads: int
    n_edges: int
    n_bins: int
    n_binned: int
    n_pairs: int
    """Pairs of mates among the reads."""


def clame(
    store: Store,
    dataset: str,
    run: str,
    reads: StrPath | Sequence[StrPath],
    *,
    sample: str | None = None,
    overlap: int = 70,
    preset: Literal["default", "paper"] = "default",
    min_size: int | None = None,
    cut: float | None = None,
    tolerance: float | None = None,
    fasta: StrPath | None = None,
    fastq: StrPath | None = None,
) -> Binned:
    """Bin reads by their exact overlaps, and store the bins as a run of a dataset.

    Args:
        dataset: The dataset to add to. It is created if need be.
        run: The label of the new run. It replaces only a run that this method made.
        reads: One or more FASTA or FASTQ files, in which mates are found by their names. Or one
            ready graph: CLAME's .result, an edge list, PAF or GFA.
        sample: The sample that the reads are, if the dataset has several.
        overlap: How many bases at the end of a read must occur exactly in another.
        preset: "paper" is the published method. "default" also joins the pieces of each genome
            and keeps mates together.
        min_size: The fewest reads in a bin; 1,000 if not given.
        cut: The first cut for outliers, in MADs from the median; 3 if not given.
        tolerance: Filtering stops once 3 sd / mean is at most 1 + tolerance. It is -0.25 if not
            given, or 0.5 with the preset "paper".
        fasta: A new or empty folder that gets a FASTA file for each bin.
        fastq: A new or empty folder that gets paired FASTQ files for each bin.
    """
    paths = [Path(reads)] if isinstance(reads, str | PathLike) else [*map(Path, reads)]
    if not paths:
        raise BinstoreError("no file of reads is given", "Name at least one.")
    require_known("preset", preset, [*PRESETS])
    method = PRESETS[preset].changed(min_size=min_size, cut=cut, tolerance=tolerance)
    target = storing.Target(dataset, sample, run)
    target.check_early(store)
    asked = {"--fasta": fasta, "--fastq": fastq}
    folders = {option: Path(folder) for option, folder in asked.items() if folder}
    for option, folder in folders.items():
        bin_files.check_folder(folder, option, paths)

    with workspace(store) as work, ExitStack() as stack:
        drafts = {
            option: stack.enter_context(bin_files.all_or_nothing(folder))
            for option, folder in folders.items()
        }
        binning = bin_reads(paths, overlap, method, work)
        n_reads, n_bins = len(binning.bins), len(binning.labels)
        if not n_bins:
            note(f"no bin has {method.rule.min_size:,} reads; try a lower --min-size or --overlap")
        settings = {"preset": preset, "overlap": overlap, **asdict(method.rule)}
        with store.write(create=True, allow=[work.folder]) as session:
            work.limit_sql(session, n_reads * HELD_BYTES)
            with work.meanwhile(bin_files.write_all(folders, drafts, binning)):
                storing.store_run(session, target, binning, settings)
                if folders:
                    progress("writing the reads of each bin")
    n_edges, n_binned = int(binning.degrees.sum()) // 2, int((binning.bins >= 0).sum())
    return Binned(n_reads, n_edges, n_bins, n_binned, len(binning.reads.pairs))
