"""Must-link constraints for SolidBin-coalign: every pair of contigs that share a taxon."""

from collections.abc import Iterator, Sequence
from math import comb
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from binstore.errors import BinstoreError, examples, require_known
from binstore.metrics.clustering import Contingency, count_pairs, ratio
from binstore.operations.outputs import Outputs
from binstore.scoring.truths import lift_truths
from binstore.store import Record, Session, Store
from binstore.taxonomy.stored import require_lineages

MAX_PAIRS = 200_000_000
"""A file of several gigabytes, and more than SolidBin can hold in memory."""


class MustLinks(NamedTuple):
    n_pairs: int
    n_contigs: int
    n_taxa: int
    truth: str | None
    """The dataset whose truth judged the pairs."""
    n_judged: int
    """Pairs of which that truth labels both contigs."""
    accuracy: float | None
    """The share of those that it puts together too."""


def constraints(
    store: Store,
    output: str | PathLike[str] | None = None,
    *,
    dataset: str,
    sample: str | None = None,
    assembly: str | None = None,
    run: str | None = None,
    rank: str | None = None,
    min_length: int = 0,
    against: str | None = None,
    force: bool = False,
) -> MustLinks:
    """Write the constraints of a taxonomic run, or else of the truth's labels, and judge them.

    Contigs of at least ``min_length`` bp are linked if they share a taxon at ``rank``. ``sample``
    and ``assembly`` choose among several. A run is judged by its own truth at the rank, or by the
    truth of the dataset ``against``. Without a path, the constraints go to standard output.
    """
    with store.read() as session:
        session.require(dataset=dataset, sample=sample, run=run)
        session.require(dataset=against)
        labels = _labels(session, dataset, sample, assembly, run)
        rank = rank or labels["label_rank"] or "species"
        groups = _groups(session, labels, rank, min_length)
        judge = against or (dataset if run and labels["truth_id"] else None)
        together, apart = _judge(session, judge, labels, rank) if judge else (0, 0)
        with Outputs(session, force).open(Path(output) if output else None) as file:
            file.writelines(_lines(groups))
    sizes = [*map(len, groups)]
    n_pairs, n_judged = sum(comb(n, 2) for n in sizes), together + apart
    return MustLinks(n_pairs, sum(sizes), len(sizes), judge, n_judged, ratio(together, n_judged))


def _labels(
    session: Session, dataset: str, sample: str | None, assembly: str | None, run: str | None
) -> Record:
    found = session.records(
        """FROM _store.named_binning
        WHERE dataset = $dataset AND coalesce(sample = $sample, true)
            AND ($assembly IS NULL OR assembly = $assembly)
            AND if($run IS NULL, role = 'truth', role = 'run' AND run = $run AND kind = 'taxon')""",
        assembly=assembly,
        dataset=dataset,
        sample=sample,
        run=run,
    )
    if len(found) > 1:
        is_one_sample = len({labels["sample"] for labels in found}) == 1
        what, option = ("assemblies", "assembly") if is_one_sample else ("samples", "sample")
        raise BinstoreError(f"{dataset!r} has several {what}", f"Choose one with --{option}.")
    if not found:
        cause = f"{dataset!r} has no " + (f"taxonomic run {run!r}" if run else "truth")
        raise BinstoreError(cause, "Ingest the labels with --kind taxon, and name them with --run.")
    return found[0]


def _groups(session: Session, labels: Record, rank: str, min_length: int) -> list[list[str]]:
    """Return the contigs of each taxon that has several, and keep them in the table ``linked``."""
    require_lineages(session, labels["dataset"])
    ranks = "SELECT rank FROM ancestor WHERE binning_id = $binning_id GROUP BY rank"
    require_known("rank", rank, session.column(f"{ranks} ORDER BY min(depth), rank", **labels))
    session.run(
        """CREATE TEMP TABLE linked AS
        SELECT contig, min(taxon) AS taxon, min(length) AS length
        FROM ancestor JOIN _store.membership USING (binning_id, bin_id)
        JOIN _store.contig USING (contig_id)
        WHERE binning_id = $binning_id AND rank = $rank AND coalesce(length >= $min_length, true)
        GROUP BY contig HAVING min(taxon) = max(taxon)""",
        binning_id=labels["binning_id"],
        rank=rank,
        min_length=min_length,
    )
    if min_length and session.value("SELECT count(*) - count(length) FROM linked"):
        raise BinstoreError("some contigs have no length", "Ingest the assembly with --contigs.")
    groups: list[list[str]] = session.column(
        """SELECT list(contig ORDER BY contig) FROM linked
        GROUP BY taxon HAVING count(*) > 1 ORDER BY min(contig)"""
    )
    _check(groups, rank)
    return groups


def _check(groups: Sequence[Sequence[str]], rank: str) -> None:
    n_pairs = sum(comb(len(contigs), 2) for contigs in groups)
    if not n_pairs:
        raise BinstoreError(f"no two contigs share a {rank}", "Try a higher --rank.")
    if n_pairs > MAX_PAIRS:
        cause = f"that would be {n_pairs:,} pairs, and the limit is {MAX_PAIRS:,}"
        raise BinstoreError(cause, "Raise --min-length, or choose a lower --rank.")
    if unfit := [name for contigs in groups for name in contigs if "," in name or "#" in name]:
        cause = f"SolidBin cannot read contig names with a comma or #: {examples(unfit)}"
        raise BinstoreError(cause, "Rename the contigs, in its other inputs too.")


def _judge(session: Session, dataset: str, labels: Record, rank: str) -> tuple[int, int]:
    """Count the linked pairs that a dataset's truth puts together, and those that it parts."""
    truths = session.records(
        "FROM _store.named_binning WHERE dataset = $dataset AND role = 'truth' ORDER BY sample",
        dataset=dataset,
    )
    if len(truths) != 1:
        by_name = {_assembly_name(truth): truth for truth in truths}
        require_known(f"sample with a truth in {dataset}:", _assembly_name(labels), [*by_name])
        truths = [by_name[_assembly_name(labels)]]
    if truths[0]["kind"] == "taxon":
        require_lineages(session, dataset)
        genomes = "SELECT binning_id, bin_id, taxon FROM ancestor WHERE rank = $rank"
    elif lift_truths(session, dataset, None):
        genomes = "SELECT truth_id, bin_id, genome_id FROM lifted_genome"
    else:
        genomes = "SELECT binning_id, bin_id, bin_id FROM _store.bin"
    cells = session.rows(
        f"""SELECT taxon, genome, count(*)
        FROM ({genomes}) AS genomes (binning_id, bin_id, genome)
        JOIN _store.membership USING (binning_id, bin_id) JOIN _store.contig USING (contig_id)
        JOIN linked USING (contig)
        WHERE binning_id = $truth AND is_first GROUP BY ALL""",
        truth=truths[0]["binning_id"],
        rank=rank,
    )
    pairs = count_pairs(Contingency.of(cells))
    return pairs.tp, pairs.fp


def _assembly_name(binning: Record) -> str:
    return "/".join(filter(None, [binning["sample"], binning["assembly"]]))


def _lines(groups: Sequence[Sequence[str]]) -> Iterator[bytes]:
    """Yield rows of contig, contig and weight: all of one contig's at a time.

    >>> b"".join(_lines([["a", "b", "c"]]))
    b'a,b,1\\na,c,1\\nb,c,1\\n'
    """
    for contigs in groups:
        endings = [f",{contig},1\n".encode() for contig in contigs]
        for n, contig in enumerate(contigs, 1):
            yield contig.encode().join([b"", *endings[n:]])
