"""`binstore clame`: from a file of reads to a stored, scored run."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import cache
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np

from binstore import __version__
from binstore.errors import BinstoreError, InputError, require_known
from binstore.formats.catalog import Format
from binstore.formats.chunks import Chunk, Layout
from binstore.ingest.load import load
from binstore.ingest.sources import Source
from binstore.log import note, progress
from binstore.metrics.mad import Indices, split_by_label
from binstore.operations.clame.analysis import PRESETS, Analysis, analyse_edges
from binstore.operations.clame.mending import UNBINNED
from binstore.operations.clame.reads import DEFAULT_OVERLAP_BP, Reads, has_sequences, read_graph
from binstore.operations.refine.history import History, refuse_to_replace
from binstore.operations.refine.values import store_values
from binstore.ranking.refresh import refresh
from binstore.store import Store

TOOL = "binstore clame"


class Binned(NamedTuple):
    """What `clame` found."""

    n_reads: int
    n_edges: int
    n_bins: int
    n_binned: int


def clame(
    store: Store,
    dataset: str,
    run: str,
    reads: str | PathLike[str],
    *,
    sample: str | None = None,
    overlap: int = DEFAULT_OVERLAP_BP,
    preset: str = "default",
    min_size: int | None = None,
    cut: float | None = None,
    tolerance: float | None = None,
    fasta: str | PathLike[str] | None = None,
) -> Binned:
    """Bin reads, or the nodes of a ready graph, and store the bins as a run.

    The arguments are the options of ``binstore clame``. Those left out come from the preset.
    """
    path = Path(reads)
    require_known("preset", preset, [*PRESETS])
    method = PRESETS[preset].changed(min_size=min_size, cut=cut, tolerance=tolerance)
    _check_early(store, dataset, run, sample)
    if fasta:
        _check_folder(Path(fasta), path)

    started, cpu_started = time.perf_counter(), time.process_time()
    found = read_graph(path, overlap, store.threads)
    analysis = analyse_edges(found.graph, method)
    cost = {"wall": time.perf_counter() - started, "cpu": time.process_time() - cpu_started}
    labels = _bin_names(int(analysis.bins.max()) + 1)
    if not labels:
        note(
            f"no subgraph kept {method.rule.min_size:,} reads; try a lower --min-size or --overlap"
        )

    settings = {"preset": preset, "overlap": overlap, **asdict(method.rule)}
    source = Source("run", path, [path], sample=sample, run=run, tool=TOOL, version=__version__)
    source.parameters = {name: str(value) for name, value in settings.items()}
    source.chunks = [_memberships(path, found, analysis, labels)]
    with store.write(create=True) as session:
        refuse_to_replace(session, dataset, sample, run, TOOL)
        load(session, dataset, "genome", [source])
        binning_id, sample_id = session.rows(
            """UPDATE _store.binning SET wall_seconds = $wall, cpu_seconds = $cpu
            WHERE binning_id = (SELECT max(binning_id) FROM _store.binning)
            RETURNING binning_id, sample_id""",
            **cost,
        )[0]
        variable = "degree of neighbours" if method.smooth else "degree"
        _history(analysis, labels).store(session, binning_id, variable)
        store_values(session, sample_id, "degree", found.names, analysis.degrees.tolist())
        refresh(session)
        if fasta:
            _write_bins(Path(fasta), found, analysis, labels)
    n_edges, n_binned = analysis.degrees.sum() // 2, np.count_nonzero(analysis.bins != UNBINNED)
    return Binned(len(found.names), int(n_edges), len(labels), int(n_binned))


def _check_early(store: Store, dataset: str, run: str, sample: str | None) -> None:
    """Refuse before the long work what would be refused after it."""
    if not (dataset.strip() and run.strip()):
        raise BinstoreError("the dataset or the run has no name", "Give --dataset and --run.")
    if store.path.exists():
        with store.read() as session:
            refuse_to_replace(session, dataset, sample, run, TOOL)


def _check_folder(folder: Path, path: Path) -> None:
    if not has_sequences(path):
        fix = "Leave out --fasta, or give the reads themselves."
        raise InputError(path, None, "a graph has no sequences to write", fix)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        fix = "Give --fasta a new or empty folder, so that no file is lost or taken for a bin."
        raise BinstoreError(f"{folder} is not an empty folder", fix)


def _bin_names(n_bins: int) -> list[str]:
    """Pad the numbers, so that the order of the names is the order of size."""
    return [f"bin_{n:0{len(str(n_bins))}}" for n in range(1, n_bins + 1)]


def _memberships(path: Path, reads: Reads, analysis: Analysis, labels: Sequence[str]) -> Chunk:
    names = [*labels, "unbinned"]  # UNBINNED is -1, the last place.
    columns = [reads.names, map(names.__getitem__, analysis.bins.tolist())]
    if reads.sequences:
        columns.append(map(str, map(len, reads.sequences)))
    layout = Layout(Format(TOOL), ("contig", "bin", "length")[: len(columns)])
    rows = map("\t".join, zip(*columns, strict=True))
    return Chunk(layout, path, "\n".join(rows) + "\n", reads.lines)


def _history(analysis: Analysis, labels: Sequence[str]) -> History:
    """Show each bin against the subgraph that it came from, with its largest piece's cut."""
    rounds = analysis.rounds
    history = History(rounds, {})
    origin = np.zeros(len(analysis.bins), np.intp)
    for place in reversed(range(len(rounds))):
        origin[rounds[place].members] = place
    largest: dict[int, int] = {}
    for place in sorted(analysis.bin_of_round, key=lambda place: -len(rounds[place].members)):
        if (number := analysis.bin_of_round[place]) != UNBINNED:
            history.bin_of_round[place] = labels[number]
            largest.setdefault(number, place)
    sorted_values = cache(lambda place: np.sort(analysis.values[rounds[place].members]))
    for number, members in _members(analysis):
        before = sorted_values(origin[members[0]])
        history.add_histogram(largest[number], before, analysis.values[members])
    return history


def _members(analysis: Analysis) -> Iterator[tuple[int, Indices]]:
    binned = np.flatnonzero(analysis.bins != UNBINNED)
    for members in split_by_label(binned, analysis.bins[binned]):
        yield int(analysis.bins[members[0]]), members


def _write_bins(folder: Path, reads: Reads, analysis: Analysis, labels: Sequence[str]) -> None:
    progress(f"writing {folder}")
    folder.mkdir(parents=True, exist_ok=True)
    for number, members in _members(analysis):
        with (folder / f"{labels[number]}.fasta").open("xb") as file:
            for n in members.tolist():
                file.write(b">%s\n%s\n" % (reads.headers[n].encode(), reads.sequences[n]))
