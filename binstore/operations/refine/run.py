"""`binstore refine`: the MAD filter on each bin of a stored run, stored as a new run."""

from collections.abc import Mapping, Sequence
from functools import partial
from os import PathLike, fspath
from typing import NamedTuple

from binstore.errors import BinstoreError, counted
from binstore.formats.delimited import column_name
from binstore.ingest.load import load
from binstore.ingest.sources import Source
from binstore.log import note
from binstore.metrics.arrays import Indices
from binstore.metrics.mad import Rule
from binstore.operations.refine.filtering import filter_bins
from binstore.operations.refine.history import refuse_to_replace
from binstore.operations.refine.parents import Parent, find_parents
from binstore.operations.refine.values import load_values, read_values
from binstore.ranking.refresh import refresh
from binstore.store import Session, Store
lazy from binstore.operations.overlaps.reads import read_degrees

TOOL = "binstore refine"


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
    assembly: str | None = None,
    values: str | PathLike[str] | None = None,
    graph: str | PathLike[str] | None = None,
    cut: float = Rule.cut,
    tolerance: float = Rule.tolerance,
) -> Refined:
    """Remove the outliers from each bin of a run, and store what is left as a new run.

    Args:
        by: The variable to filter on: coverage, gc, length, degree, or a column of ``values``.
        name: The label of the new run. The default is ``{run}-mad-{by}``.
        sample: Refine only this sample.
        assembly: Refine only this assembly.
        values: A table with a row per contig. The path may hold ``{sample}`` and ``{assembly}``.
        graph: For degree, a graph or the reads to overlap. It takes the same placeholders.
        cut: In the first round, contigs this many MADs from their bin's median are removed.
        tolerance: Filtering stops once a bin's 3 sd / mean is at most 1 + tolerance.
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
        parents = find_parents(session, dataset, run, sample, assembly)
        refuse_to_replace(session, dataset, sample, name, TOOL)
        if path := graph or values:
            read = partial(read_degrees, store=store) if graph else partial(read_values, title=by)
            load_values(session, dataset, parents, by, fspath(path), read)
        n_values, outliers, history = filter_bins(session, parents, by, rule)
        settings = {"mad_by": by, "mad_cut": str(rule.cut), "mad_tolerance": str(rule.tolerance)}
        child_of = _store_children(session, dataset, parents, outliers, name, settings)
        history.store(session, [child_of[parent.binning_id] for parent in parents], by)
        if n_without := sum(parent.n_members for parent in parents) - n_values:
            note(f"{counted(n_without, 'contig')} without a {by} stayed in their bins")
        refresh(session)
    return Refined(name, n_values, len(outliers["contig_id"]))


def _store_children(
    session: Session,
    dataset: str,
    parents: Sequence[Parent],
    outliers: Mapping[str, Indices],
    name: str,
    settings: Mapping[str, str],
) -> dict[int, int]:
    """Store each parent again without its outliers, and return the new keys by the parents'."""
    with session.viewing(outlier=outliers):
        session.script(__package__, "staying.sql", parent_ids=[p.binning_id for p in parents])
    parent_of = {_as_source(parent, name, settings): parent for parent in parents}
    changes = load(session, dataset, None, [*parent_of]).plan
    child_of = {parent_of[change.source].binning_id: change.binning_id for change in changes}
    # A bin's taxon holds for any part of it. Estimates of its quality do not, and stay behind.
    session.run(
        """UPDATE _store.bin AS child SET taxon = parent.taxon
        FROM (SELECT unnest($parents) AS binning_id, unnest($children) AS child_id)
        JOIN _store.bin AS parent USING (binning_id)
        WHERE child.binning_id = child_id AND child.bin = parent.bin
            AND parent.taxon IS NOT NULL""",
        parents=[*child_of],
        children=[*child_of.values()],
    )
    return child_of


def _as_source(parent: Parent, name: str, settings: Mapping[str, str]) -> Source:
    rows = f"SELECT contig, bin, NULL AS length FROM staying WHERE parent_id = {parent.binning_id}"
    return Source(
        "run",
        None,
        sample=parent.sample,
        assembly=parent.assembly,
        run=name,
        tool=parent.tool,
        version=parent.version,
        parameters={**parent.parameters, **settings},
        parent=parent.run,
        failed=parent.failed,
        format=TOOL,
        query=rows,
    )
