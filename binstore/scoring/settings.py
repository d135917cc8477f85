"""Adding a scoring: a named set of settings, applied to what is stored."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from binstore.errors import BinstoreError, examples
from binstore.formats.text import numbered_lines
from binstore.log import note
from binstore.scoring import refresh
from binstore.store import Record, Session, Store
from binstore.store.removal import forget_scores

Genomes = str | PathLike[str] | Iterable[str]


def score(
    store: Store,
    name: str,
    *,
    dataset: str | None = None,
    min_length: int = 0,
    alpha: float = 0.5,
    drop_smallest: float = 0,
    exclude_genomes: Genomes | None = None,
    only_genomes: Genomes | None = None,
) -> int:
    """Add or redefine a scoring, for present and later runs. Return how many runs it covers.

    Genomes are given as a list of names, or as a file with one name at the start of each line.
    """
    if name == "default" or not name.strip():
        raise BinstoreError(f"a new scoring cannot be named {name!r}", "Choose another --name.")
    limits = {
        "min_length": (min_length, 1e15),
        "alpha": (alpha, 1),
        "drop_smallest": (drop_smallest, 100),
    }
    for setting, (value, most) in limits.items():
        if not 0 <= value <= most:
            raise BinstoreError(f"{setting} is {value}", f"Give a value from 0 to {most:g}.")
    settings: Record = {"scoring": name, "dataset": dataset}
    settings |= {setting: value for setting, (value, _) in limits.items()}
    with store.write() as session:
        session.require(dataset=dataset)
        settings["excluded_genomes"] = _genomes(session, dataset, exclude_genomes or ())
        settings["selected_genomes"] = (
            None if only_genomes is None else _genomes(session, dataset, only_genomes, needed=True)
        )
        _define(session, settings)
        refresh(session)
        return int(
            session.value(
                """SELECT count(*) FROM _store.score JOIN _store.named_binning USING (binning_id)
                WHERE scoring = $scoring AND coalesce(dataset = $dataset, true)""",
                **settings,
            )
        )


def _define(session: Session, settings: Record) -> None:
    """Store the settings, and forget the scores of the datasets for which they are new."""
    session.run(
        """CREATE TEMP TABLE earlier AS FROM scorings WHERE scoring = $scoring;
        DELETE FROM _store.scoring
        WHERE scoring = $scoring AND ($dataset IS NULL OR dataset = $dataset)""",
        **settings,
    )
    session.insert("_store.scoring", [settings])
    changed = session.column(
        """SELECT binning_id FROM _store.named_binning
        WHERE dataset IN (SELECT dataset FROM (FROM earlier EXCEPT FROM scorings))"""
    )
    forget_scores(session, changed, settings["scoring"])


def _genomes(
    session: Session, dataset: str | None, given: Genomes, needed: bool = False
) -> list[str]:
    known = set(
        session.column(
            """SELECT DISTINCT bin FROM _store.bin JOIN _store.named_binning USING (binning_id)
            WHERE role = 'truth' AND coalesce(dataset = $dataset, true)""",
            dataset=dataset,
        )
    )
    names = sorted(
        set(_read_names(Path(given), known) if isinstance(given, str | PathLike) else given)
    )
    unknown = [name for name in names if name not in known]
    if len(unknown) == len(names) and (names or needed):
        cause = f"no truth has any of the genomes [{examples(names)}]"
        raise BinstoreError(cause, f"The genomes have names such as {examples(sorted(known))}.")
    if unknown:
        note(f"{len(unknown):,} of the listed genomes are in no truth: {examples(unknown)}")
    return names


def _read_names(path: Path, known: set[str]) -> Iterable[str]:
    """Take each line whole if that is a genome, and else its first field."""
    for _, line in numbered_lines(path):
        readings = [line.partition(end)[0].strip(' "') for end in ("\n", "\t", ",", ";", " ")]
        if readings[0].strip("\t,;") and not line.startswith("#"):
            yield next((name for name in readings if name in known), readings[1])
