"""Finding the run that a file of costs or of quality estimates is about."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from binstore.errors import BinstoreError, InputError, examples, gathering
from binstore.ingest.discover.patterns import expand, split_label
from binstore.ingest.discover.run_names import names_run, run_name
from binstore.store import Session

NAME_THE_RUN = "Give it as LABEL=PATH, or with {run} in a pattern."
NAME_THE_SAMPLE = "Name one with --sample and --assembly, or {sample} and {assembly} in a pattern."


class Scope(NamedTuple):
    """What a command is about: --dataset, and --sample and --assembly if they were given."""

    dataset: str
    samples: Collection[str] = ()
    assembly: str | None = None

    def covers(self, sample: str | None, assembly: str | None) -> bool:
        is_sample = not self.samples or sample in (None, *self.samples)
        return is_sample and (not self.assembly or assembly in (None, self.assembly))


class StoredRun(NamedTuple):
    """A run on one assembly of one sample."""

    binning_id: int
    run: str
    sample: str
    assembly: str | None
    joint: str | None = None
    """Shared by the samples that one run of the tool binned together."""


class NamedFile(NamedTuple):
    """A file, with the names that its label or its pattern gives it."""

    path: Path
    run: str | None
    sample: str | None
    assembly: str | None
    details: tuple[tuple[str, str], ...] = ()
    """The other placeholders, such as tool, each with what it stood for."""

    def fits(self, run: StoredRun) -> bool:
        is_place = self.sample in (None, run.sample) and self.assembly in (None, run.assembly)
        return is_place and self.run in (None, run.run)


class Attachment(NamedTuple):
    """A file that was attached to a run, as a dry run lists it."""

    what: str
    path: Path
    to: StoredRun


def stored_runs(session: Session, scope: Scope) -> list[StoredRun]:
    rows = session.rows(
        """SELECT binning_id, run, sample, assembly, if(is_joint, source_sha256 || run, NULL)
        FROM _store.named_binning
        WHERE dataset = $dataset AND role = 'run' ORDER BY run, sample, assembly""",
        dataset=scope.dataset,
    )
    return [run for run in map(StoredRun._make, rows) if scope.covers(run.sample, run.assembly)]


def find_files(
    texts: Sequence[str],
    runs: Sequence[StoredRun],
    scope: Scope,
    errors: list[BinstoreError],
    *,
    assume_only_run: bool = True,
) -> list[NamedFile]:
    """List the files that paths, patterns and LABEL=PATH name."""
    files = []
    names, samples = {run.run for run in runs}, {run.sample for run in runs}
    for label, text in map(split_label, texts):
        is_alone = len(names) == len(texts) == 1 and "*" not in text
        only = min(names) if assume_only_run and is_alone else None
        with gathering(errors):
            for path, values in expand(text, samples):
                run = run_name(label, text, path, values) if names_run(label, values) else only
                rest = {name: value for name, value in values.items() if name != "run"}
                place = rest.pop("sample", None), rest.pop("assembly", None)
                files.append(NamedFile(path, run, *place, (*rest.items(),)))
    return [file for file in files if scope.covers(file.sample, file.assembly)]


def named_run(runs: Sequence[StoredRun], file: NamedFile) -> StoredRun:
    """Return the one run that a file names, by its label or pattern or else by its own name."""
    name = file.run or file.path.name.partition(".")[0]
    named = [run for run in runs if run.run == name]
    if not named:
        known = examples([run.run for run in runs]) or "none"
        cause = f"this is about the run {name!r}, but the dataset has {known}"
        raise InputError(file.path, None, cause, NAME_THE_RUN)
    fitting = [*filter(file.fits, named)]
    if len(fitting) != 1:
        samples = examples([run.sample for run in named])
        cause = f"run {name!r} has the samples {samples}, and this is about none of them"
        raise InputError(file.path, None, cause, NAME_THE_SAMPLE)
    return fitting[0]
