"""Files into the database, checked and scored, all or nothing."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike, fspath
from pathlib import Path

from binstore.errors import BinstoreError
from binstore.ingest.load import Ingested, load
from binstore.ingest.parts import Reading
from binstore.ingest.sources import Finder
from binstore.scoring import refresh
from binstore.store import Store

Location = str | PathLike[str]
Locations = Location | Iterable[Location]


def ingest(
    store: Store,
    dataset: str,
    runs: Locations | Mapping[str, Location] = (),
    *,
    truth: Locations = (),
    contigs: Locations = (),
    sheet: Location | None = None,
    kind: str | None = None,
    sample: str | None = None,
    format: str | None = None,
    unbinned: str | Sequence[str] = (),
    rename: tuple[str, str] | None = None,
) -> Ingested:
    """Load runs, truths and contigs into a dataset, and score what changed.

    A run is a path, ``LABEL=PATH`` or a pattern with ``{run}`` and ``{sample}``; ``runs`` may also
    map labels to paths. The other arguments are the options of ``binstore ingest``.
    """
    if not dataset.strip():
        raise BinstoreError("the dataset has no name", "Give it one with --dataset.")
    reading = Reading(format, (*_texts(unbinned),), rename and (*rename,))
    with store.write(create=True) as session:
        known = session.column("SELECT sample FROM _store.sample WHERE dataset = $d", d=dataset)
        finder = Finder(sample, known)
        for role, locations in [("contigs", contigs), ("truth", truth)]:
            for text in _texts(locations):
                finder.add(role, text)
        if sheet:
            finder.add_sheet(Path(sheet))
        labelled = runs.items() if isinstance(runs, Mapping) else [(None, r) for r in _texts(runs)]
        for label, location in labelled:
            finder.add("run", fspath(location), label)
        if not (finder.sources or finder.errors):
            raise BinstoreError("there is nothing to ingest", "Give runs, --sheet or --truth.")
        done = load(session, dataset, kind, finder.sources, reading, finder.errors)
        refresh(session)
    return done


def _texts(locations: Locations) -> list[str]:
    several = [locations] if isinstance(locations, str | PathLike) else locations
    return [fspath(location) for location in several]
