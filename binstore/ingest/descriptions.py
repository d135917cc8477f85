"""Attaching what the user says about genomes and samples."""

from collections.abc import Collection, Sequence
from os import PathLike
from pathlib import Path

from binstore.errors import BinstoreError, InputError, examples, gathering
from binstore.formats.descriptions import read_genome_info, read_sample_info
from binstore.log import note
from binstore.scoring.truths import known_genomes
from binstore.store import Session
from binstore.store.removal import forget_scores

Rows = list[tuple[int, dict[str, str]]]


def describe(
    session: Session,
    dataset: str,
    genome_info: str | PathLike[str] | None,
    sample_info: str | PathLike[str] | None,
) -> list[BinstoreError]:
    """Store the tables that are given, and return what is wrong with them."""
    errors: list[BinstoreError] = []
    for path, store in [(genome_info, _genomes), (sample_info, _samples)]:
        if path:
            with gathering(errors):
                store(session, dataset, Path(path))
    return errors


def _genomes(session: Session, dataset: str, path: Path) -> None:
    known = known_genomes(session, dataset, truth_rank=None)
    rows = _by_name(path, "genome", read_genome_info(path, known), known)
    taxa = _taxa(session, dataset)
    earlier = session.rows(
        """DELETE FROM _store.genome_info
        WHERE dataset = $dataset AND genome IN (SELECT unnest($names::VARCHAR[]))
        RETURNING genome, genome_group, attributes""",
        dataset=dataset,
        names=[*rows],
    )
    stored = {name: attributes | {"genome_group": group} for name, group, attributes in earlier}
    records = []
    for name, row in rows.items():
        attributes = _updated(stored.get(name, {}), row)
        group = attributes.pop("genome_group", None)
        records.append(
            {"dataset": dataset, "genome": name, "genome_group": group, "attributes": attributes}
        )
    session.insert("_store.genome_info", records)
    if _taxa(session, dataset) != taxa:
        for scoring, binnings in session.rows(
            """SELECT scoring, list(binning_id)
            FROM scorings JOIN _store.named_binning USING (dataset)
            WHERE dataset = $dataset AND truth_rank IS NOT NULL GROUP BY scoring""",
            dataset=dataset,
        ):
            forget_scores(session, binnings, scoring)


def _taxa(session: Session, dataset: str) -> dict[str, str]:
    query = "SELECT genome, taxon FROM _store.described_taxon WHERE dataset = $dataset"
    return dict(session.rows(query, dataset=dataset))


def _samples(session: Session, dataset: str, path: Path) -> None:
    """What is said about a sample holds for all its assemblies."""
    query = "SELECT sample, metadata FROM _store.sample WHERE dataset = $dataset"
    stored = dict(session.rows(query, dataset=dataset))
    rows = _by_name(path, "sample", read_sample_info(path), stored)
    records = [
        {"dataset": dataset, "sample": name, "metadata": _updated(stored[name], row)}
        for name, row in rows.items()
        if name in stored
    ]
    session.update("_store.sample", ["dataset", "sample"], records)


def _updated(stored: dict[str, str], row: dict[str, str]) -> dict[str, str]:
    """A later file changes only the columns that it has. An empty cell clears its value."""
    return {name: value for name, value in (stored | row).items() if value}


def _by_name(
    path: Path, what: str, rows: Rows, known: Collection[str]
) -> dict[str, dict[str, str]]:
    described: dict[str, dict[str, str]] = {}
    for line, row in rows:
        name = row.pop(what)
        if described.setdefault(name, row) != row:
            cause = f"{what} {name!r} is described twice, and not alike"
            raise InputError(path, line, cause, "Keep one of the rows.")
    compare_names(path, what, [*described], known)
    return described


def compare_names(path: Path, what: str, names: Sequence[str], known: Collection[str]) -> None:
    """Refuse a file that describes nothing known, and tell of names that are unknown."""
    unknown = [name for name in names if name not in known]
    if unknown and len(unknown) == len(names):
        cause = (
            f"it describes the {what}s {examples(unknown)}, but there are {examples(sorted(known))}"
        )
        raise InputError(path, None, cause, "Check that it belongs here, and make the names agree.")
    if unknown:
        note(f"{path}: {len(unknown):,} of its {what}s are unknown, such as {examples(unknown, 2)}")
