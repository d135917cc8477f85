"""Attaching what the user says about genomes and samples."""

from collections.abc import Collection, Sequence
from os import PathLike
from pathlib import Path

from binstore.errors import BinstoreError, InputError, examples, gathering
from binstore.formats.descriptions import read_genome_info, read_sample_info
from binstore.log import note
from binstore.scoring.taxon import known_genomes
from binstore.store import Session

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
    session.run(
        """DELETE FROM _store.genome_info
        WHERE dataset = $dataset AND genome IN (SELECT unnest($names::VARCHAR[]))""",
        dataset=dataset,
        names=[*rows],
    )
    records = [
        {"genome": name, "genome_group": row.pop("genome_group", None), "attributes": row}
        for name, row in rows.items()
    ]
    session.insert("_store.genome_info", [{"dataset": dataset} | record for record in records])


def _samples(session: Session, dataset: str, path: Path) -> None:
    known = session.column("SELECT sample FROM _store.sample WHERE dataset = $d", d=dataset)
    rows = _by_name(path, "sample", read_sample_info(path), set(known))
    records = [{"dataset": dataset, "sample": name, "metadata": row} for name, row in rows.items()]
    session.update("_store.sample", ["dataset", "sample"], records)


def _by_name(
    path: Path, what: str, rows: Rows, known: Collection[str]
) -> dict[str, dict[str, str]]:
    described: dict[str, dict[str, str]] = {}
    for line, row in rows:
        name = row.pop(what)
        values = {key: value for key, value in row.items() if value}
        if described.setdefault(name, values) != values:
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
