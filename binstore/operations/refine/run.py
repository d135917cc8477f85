"""`binstore refine`: the MAD filter on each bin of a stored run, stored as a new run."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from os import PathLike, fspath
from pathlib import Path
from typing import NamedTuple

import numpy as np

from binstore.errors import BinstoreError, InputError, counted, examples
from binstore.formats.delimited import column_name
from binstore.log import note, progress
from binstore.metrics.mad import Filtered, Floats, Rule, mad_filter
from binstore.operations.refine.history import History, refuse_to_replace
from binstore.operations.refine.values import read_values, store_values
from binstore.ranking.refresh import refresh
from binstore.store import Record, Session, Store
from binstore.store.removal import delete_binnings
from binstore.store.side_files import remember

TOOL = "binstore refine"
_SOURCES = {
    "coverage": "Ingest a depth table or a GFA graph with --contigs, or give --values.",
    "gc": "Ingest the assembly with --contigs, or give --values.",
    "degree": "Give a graph or the reads with --graph.",
}


class Refined(NamedTuple):
    """What `refine` did, over all samples."""

    run: str
    n_filtered: int
    """Contigs in bins that had a value."""
    n_removed: int


def refine(
    store: Store,
    dataset: str,
    run: str,
    by: str = "coverage",
    *,
    name: str | None = None,
    sample: str | None = None,
    values: str | PathLike[str] | None = None,
    graph: str | PathLike[str] | None = None,
    cut: float = Rule.cut,
    tolerance: float = Rule.tolerance,
) -> Refined:
    """Remove from each bin of a run the contigs that are outliers by a variable.

    The arguments are the options of ``binstore refine``. The parent run stays as it is.
    """
    rule, by = Rule(cut, tolerance), by.strip().lower()
    name = f"{run}-mad-{by}" if name is None else name
    if name == run or not name.strip() or not name.isprintable():
        raise BinstoreError(f"the new run cannot be named {name!r}", "Give another --name.")
    if column_name(by) in ("", "contig"):
        fix = "Give --by a column of numbers whose title has a Latin letter or a digit."
        raise BinstoreError(f"{by!r} cannot name a variable", fix)
    if graph and (values or by != "degree"):
        raise BinstoreError(
            "--graph gives only degrees", "Use it with --by degree and no --values."
        )
    with store.write() as session:
        parents = _parents(session, dataset, sample, run)
        refuse_to_replace(session, dataset, sample, name, TOOL)
        if graph:
            _load_values(session, parents, by, fspath(graph), partial(_degrees, store))
        elif values:
            _load_values(session, parents, by, fspath(values), partial(read_values, title=by))
        counts = [_refine_sample(session, parent, name, by, rule) for parent in parents]
        n_members, n_filtered, n_removed = map(sum, zip(*counts, strict=True))
        if n_filtered < n_members:
            note(f"{counted(n_members - n_filtered, 'contig')} without a {by} stayed in their bins")
        refresh(session)
    return Refined(name, n_filtered, n_removed)


def _parents(session: Session, dataset: str, sample: str | None, run: str) -> list[Record]:
    session.require(dataset=dataset, sample=sample, run=run)
    parents = session.records(
        """SELECT binning_id, dataset, sample_id, sample, count(contig_id) AS n_members
        FROM _store.named_binning LEFT JOIN _store.membership USING (binning_id)
        WHERE dataset = $dataset AND coalesce(sample = $sample, true)
            AND (role, run) = ('run', $run)
        GROUP BY ALL ORDER BY sample""",
        dataset=dataset,
        sample=sample,
        run=run,
    )
    if not parents:
        raise BinstoreError(f"sample {sample!r} has no run {run!r}", "See the view `runs`.")
    return parents


def _load_values(
    session: Session,
    parents: list[Record],
    by: str,
    pattern: str,
    read: Callable[[Path], dict[str, float]],
) -> None:
    if len(parents) > 1 and "{sample}" not in pattern:
        cause = f"the run has {len(parents):,} samples, and nothing says which one this file is for"
        raise InputError(pattern, None, cause, "Add --sample, or put {sample} in the path.")
    for parent in (parent for parent in parents if parent["n_members"]):
        path = Path(pattern.replace("{sample}", parent["sample"]))
        found = read(path)
        remember(session, parent["dataset"], [path])
        if not store_values(session, parent["sample_id"], by, [*found], [*found.values()]):
            cause = f"it gives no contig of sample {parent['sample']!r} a {by}"
            cause += f": it has {examples([*found])}" if found else ""
            raise InputError(path, None, cause, "Check that it was made from that assembly.")


def _degrees(store: Store, path: Path) -> dict[str, float]:
    from binstore.operations.overlaps.reads import read_degrees  # Loads scipy.

    return read_degrees(path, store)


def _refine_sample(
    session: Session, parent: Record, name: str, by: str, rule: Rule
) -> tuple[int, int, int]:
    """Return how many contigs the parent's bins hold, how many have a value, and how many left."""
    progress(f"refining {parent['sample']}")
    parent_id = parent["binning_id"]
    members = session.script(__package__, "members.sql", parent=parent_id, variable=by).fetchnumpy()
    values, bins, contigs = (np.asarray(members[key]) for key in ("x", "bin_id", "contig_id"))
    if parent["n_members"] and not len(values):
        fix = _SOURCES.get(
            by, "Choose coverage, gc, length or degree, or give a table as --values."
        )
        raise BinstoreError(f"no binned contig of sample {parent['sample']!r} has a {by!r}", fix)
    result = mad_filter(values, rule, bins.take)
    leaving = zip(bins[result.outliers].tolist(), contigs[result.outliers].tolist(), strict=True)
    outliers = [{"bin_id": bin_id, "contig_id": contig_id} for bin_id, contig_id in leaving]
    session.stage("outlier", "bin_id INTEGER, contig_id INTEGER", outliers)
    settings = {"mad_by": by, "mad_cut": str(rule.cut), "mad_tolerance": str(rule.tolerance)}
    child_id = _store_child(session, parent, name, settings)
    labels = dict(
        session.rows("SELECT bin_id, bin FROM _store.bin WHERE binning_id = $id", id=parent_id)
    )
    bin_of_round = [labels[bins[each.members[0]]] for each in result.rounds]
    _history(result, values, bin_of_round).store(session, child_id, by)
    return parent["n_members"], len(values), len(outliers)


def _store_child(session: Session, parent: Record, name: str, settings: dict[str, str]) -> int:
    child_id: int = session.value("SELECT max(binning_id) + 1 FROM _store.binning")
    earlier = session.column(
        "SELECT binning_id FROM _store.binning WHERE (sample_id, role, run) = ($id, 'run', $name)",
        id=parent["sample_id"],
        name=name,
    )
    delete_binnings(session, earlier)
    session.script(
        __package__,
        "copy.sql",
        parent=parent["binning_id"],
        child=child_id,
        name=name,
        keys=[*settings],
        settings=[*settings.values()],
        format=TOOL,
        now=datetime.now(UTC).replace(tzinfo=None, microsecond=0),
    )
    return child_id


def _history(result: Filtered, values: Floats, bin_of_round: list[str]) -> History:
    history = History(result.rounds, dict(enumerate(bin_of_round)))
    last_round = {label: place for place, label in enumerate(bin_of_round)}
    for label, first in zip(bin_of_round, result.rounds, strict=True):
        if first.parent is None:
            before = values[first.members]
            after = before[~result.outliers[first.members]]
            history.add_histogram(last_round[label], np.sort(before), after)
    return history
