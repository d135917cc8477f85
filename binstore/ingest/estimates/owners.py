"""Finding the run, sample and assembly that each row of a report is about.

A label or a pattern has the first word. What they leave open is taken from the report's own
columns, from --bin-names, from a path that names a stored run, from the bins that are stored, and
from the binner or sample in a bin's name, in this order.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from binstore.errors import BinstoreError, InputError, examples, gathering
from binstore.ingest.attachments import NAME_THE_RUN, NAME_THE_SAMPLE, NamedFile, Scope, StoredRun
from binstore.ingest.estimates.names import run_in_path
from binstore.ingest.estimates.parts import Known, divide
from binstore.ingest.nf_core import keeps_whole_names
from binstore.store import Session


class Owner(NamedTuple):
    """The rows of one file that are about one run."""

    file: int
    part: int
    """What the rows have as their part in the table ``row_part``; 0 for the whole file."""
    run: str
    sample: str
    assembly: str | None
    is_labelled: bool
    """The user named the run."""

    @property
    def names(self) -> tuple[str, str, str | None]:
        return self.run, self.sample, self.assembly


class _Places:
    """The runs and samples that the dataset has, or that the command's patterns name."""

    def __init__(
        self, session: Session, scope: Scope, runs: Sequence[StoredRun], files: Iterable[NamedFile]
    ) -> None:
        self.scope = scope
        self.assemblies: dict[str, list[str | None]] = defaultdict(list)
        self.stored = {(run.run, run.sample, run.assembly) for run in runs}
        self.runs = {run.run for run in runs}
        for sample, assembly in session.rows(
            "SELECT sample, assembly FROM _store.sample WHERE dataset = $d", d=scope.dataset
        ):
            if scope.covers(sample, assembly):
                self.assemblies[sample].append(assembly)
        stored_samples = {*self.assemblies}
        for file in files:
            self.runs.update([file.run] if file.run else [])
            if file.sample and file.sample not in stored_samples:
                assembly = file.assembly or scope.assembly
                if assembly not in self.assemblies[file.sample]:
                    self.assemblies[file.sample].append(assembly)

    def settle(self, file: NamedFile) -> tuple[str, str | None]:
        """Complete a sample and assembly where the dataset leaves no choice."""
        sample, assembly = file.sample, file.assembly
        if sample is None and len(self.scope.samples) > 1:
            raise InputError(file.path, None, "this names no sample", NAME_THE_SAMPLE)
        sample = sample or next(iter(self.scope.samples), None)
        assembly = assembly or self.scope.assembly
        fitting = [
            (name, known)
            for name in ([sample] if sample else self.assemblies)
            for known in self.assemblies.get(name, ())
            if assembly in (None, known)
        ]
        fitting = [place for place in fitting if (file.run, *place) in self.stored] or fitting
        if len(fitting) > 1:
            places = examples([" ".join(filter(None, place)) for place in fitting])
            cause = f"this report on the run {file.run!r} may be about any of the samples {places}"
            raise InputError(file.path, None, cause, NAME_THE_SAMPLE)
        return fitting[0] if fitting else (sample or self.scope.dataset, assembly)


def find_owners(
    session: Session,
    scope: Scope,
    runs: Sequence[StoredRun],
    files: Mapping[int, NamedFile],
    bin_names: str | None,
    errors: list[BinstoreError],
) -> list[Owner]:
    """Divide the rows of ``report_row`` among runs. Creates the table ``row_part``."""
    places = _Places(session, scope, runs, files.values())
    guesses = {
        number: run_in_path(
            _typed(file.path), file.sample or min(scope.samples, default=None), places.runs
        )
        for number, file in files.items()
        if not file.run
    }
    of_runs = session.rows(
        """SELECT DISTINCT sample, assembly FROM _store.binning JOIN _store.sample USING (sample_id)
        WHERE dataset = $dataset AND role = 'run'""",
        dataset=scope.dataset,
    )
    is_whole = keeps_whole_names(of_runs, places.assemblies)
    known = Known(scope.dataset, places.runs, places.assemblies, bin_names, is_whole)
    parts = divide(session, files, guesses, known, errors)
    binned = _runs_with_memberships(session, scope.dataset)
    owners, passed_over = [], set()
    for number, file in files.items():
        whole = 0, file.run, file.sample, file.assembly
        for part, run, sample, assembly in parts.get(number) or [whole]:
            name = run or guesses[number] or "run"
            if not scope.covers(sample, assembly):
                passed_over.add(" ".join(filter(None, [sample, assembly])))
                continue
            with gathering(errors):
                place = places.settle(NamedFile(file.path, name, sample, assembly))
                if not run and name not in places.runs and place[0] in binned:
                    cause = f"this names none of the runs {examples(sorted(places.runs))}"
                    raise InputError(file.path, None, cause, NAME_THE_RUN)
                owners.append(Owner(number, part, name, *place, is_labelled=bool(file.run)))
    if passed_over and not (owners or errors):
        cause = f"the reports are only about {examples(sorted(passed_over))}"
        errors.append(BinstoreError(cause, "Check --sample and --assembly."))
    errors += _mistyped(owners, files, runs, binned)
    return owners


def _runs_with_memberships(session: Session, dataset: str) -> dict[str, list[str]]:
    """Return their names by sample."""
    return dict(
        session.rows(
            """SELECT sample, list(DISTINCT run ORDER BY run) FROM _store.named_binning
            WHERE dataset = $dataset AND role = 'run' AND has_memberships GROUP BY sample""",
            dataset=dataset,
        )
    )


def _mistyped(
    owners: Sequence[Owner],
    files: Mapping[int, NamedFile],
    runs: Sequence[StoredRun],
    binned: Mapping[str, Sequence[str]],
) -> list[InputError]:
    """Refuse a new name that is close to that of a run with bins, if that run gets no report."""
    stored, reported = {run.run for run in runs}, {owner.run for owner in owners}
    refusals = {}
    for owner in owners:
        if owner.run in stored or owner.run in refusals:
            continue
        others = {run.lower(): run for run in binned.get(owner.sample, ()) if run not in reported}
        for close in get_close_matches(owner.run.lower(), others, n=1, cutoff=0.75):
            cause = f"this is about the run {owner.run!r}, but the sample has {others[close]!r}"
            fix = (
                f"If you mean that run, write {others[close]}=PATH. If this is another, "
                "load its bins too, or give the reports of both runs in one command."
            )
            refusals[owner.run] = InputError(files[owner.file].path, None, cause, fix)
    return [*refusals.values()]


def _typed(path: Path) -> Path:
    """Drop the folders above the working one, which say nothing about a run."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
