"""Finding the run, sample and assembly that each row of a report is about.

A label or a pattern has the first word. What they leave open is taken from the report's own
columns, from --bin-names, from a path that names a stored run, from the bins that are stored, and
from the binner or sample in a bin's name, in this order.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from binstore.errors import BinstoreError, InputError, counted, examples, gathering
from binstore.ingest.attachments import NamedFile, Scope, StoredRun
from binstore.ingest.estimates import names
from binstore.ingest.estimates.rows import plain_name
from binstore.log import note
from binstore.store import Session

_NAME_THE_RUN = "Give it as LABEL=PATH, or with {run} in a pattern."
_NAME_THE_SAMPLE = "Name one with --sample and --assembly, or {sample} and {assembly} in a pattern."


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
            raise InputError(file.path, None, "this names no sample", _NAME_THE_SAMPLE)
        sample = sample or next(iter(self.scope.samples), None)
        assembly = assembly or self.scope.assembly
        # nf-core/mag's map of contigs calls the sample after its assembler too.
        if assembly and f"{assembly}-{sample}" in self.assemblies:
            sample, assembly = f"{assembly}-{sample}", None
        fitting = [
            (name, known)
            for name in ([sample] if sample else self.assemblies)
            for known in self.assemblies.get(name, ())
            if assembly in (None, known)
        ]
        fitting = [place for place in fitting if (file.run, *place) in self.stored] or fitting
        if len(fitting) > 1:
            places = examples([" ".join(filter(None, place)) for place in fitting])
            cause = f"this is about the run {file.run!r}, but not about one of {places}"
            raise InputError(file.path, None, cause, _NAME_THE_SAMPLE)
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
        number: names.run_in_path(_typed(file.path), file.sample, places.runs)
        for number, file in files.items()
        if not file.run
    }
    parts = _divide(session, places, files, guesses, bin_names, errors)
    with_memberships = set(
        session.column(
            """SELECT DISTINCT sample FROM _store.named_binning
            WHERE dataset = $dataset AND role = 'run' AND has_memberships""",
            dataset=scope.dataset,
        )
    )
    owners = []
    for number, file in files.items():
        for part, run, sample, assembly in parts.get(number) or [(0, *file[1:4])]:
            name = run or guesses[number] or "run"
            if not scope.covers(sample, assembly):
                continue
            with gathering(errors):
                place = places.settle(NamedFile(file.path, name, sample, assembly))
                if not run and name not in places.runs and place[0] in with_memberships:
                    cause = f"this names none of the runs {examples(sorted(places.runs))}"
                    raise InputError(file.path, None, cause, _NAME_THE_RUN)
                owners.append(Owner(number, part, name, *place, is_labelled=bool(file.run)))
    return owners


def _typed(path: Path) -> Path:
    """Drop the folders above the working one, which say nothing about a run."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _divide(
    session: Session,
    places: _Places,
    files: Mapping[int, NamedFile],
    guesses: Mapping[int, str],
    bin_names: str | None,
    errors: list[BinstoreError],
) -> dict[int, list[tuple[int, str | None, str | None, str | None]]]:
    """Return the parts of the files that do not name both run and sample, as their rows do."""
    open_files = [
        {"file": number, "run": file.run, "sample": file.sample, "assembly": file.assembly}
        | _what_the_path_tells(guesses.get(number, ""), places)
        for number, file in files.items()
        if not (file.run and file.sample)
    ]
    session.stage(
        "open_file",
        """file INTEGER, run VARCHAR, sample VARCHAR, assembly VARCHAR,
        has_name BOOLEAN, run_in_path VARCHAR,
        names_another_run BOOLEAN, names_a_refiner BOOLEAN""",
        open_files,
    )
    session.run("CREATE OR REPLACE TEMP TABLE row_part (row_id BIGINT, part INTEGER)")
    if not open_files:
        return {}
    session.stage(
        "named_file",
        "file INTEGER, run VARCHAR, sample VARCHAR, assembly VARCHAR",
        [
            {"file": number, "run": file.run, "sample": file.sample, "assembly": file.assembly}
            for number, file in files.items()
            if file.run and file.sample
        ],
    )
    session.run(
        """CREATE OR REPLACE TEMP TABLE open_row AS
        SELECT
            own.rowid AS row_id, file, bin, coalesce(open_file.run, own.run) AS run,
            coalesce(open_file.sample, own.sample) AS sample,
            coalesce(open_file.assembly, own.assembly) AS assembly
        FROM report_row AS own JOIN open_file USING (file)"""
    )
    if bin_names:
        errors += _apply_pattern(session, files, bin_names)
    session.run(f"CREATE OR REPLACE TEMP MACRO plain_name(name) AS {plain_name('name')}")
    session.script(
        __package__,
        "owners.sql",
        dataset=places.scope.dataset,
        nf_core=names.NF_CORE,
        run_word=names.any_word(places.runs, also=names.BINNER),
        sample_word=names.any_word(places.assemblies),
    )
    errors += _undivided(session, files)
    for number, n_bins, example in session.rows(
        """SELECT file, count(DISTINCT bin), min(bin) FROM open_row
        SEMI JOIN (FROM file_part WHERE run IS NOT NULL) USING (file)
        WHERE run IS NULL GROUP BY file ORDER BY file"""
    ):
        bins = counted(n_bins, "bin")
        note(f"{files[number].path}: left out {bins} of no known run, such as {example!r}")
    parts = defaultdict(list)
    for number, *part in session.rows(
        """FROM file_part QUALIFY run IS NOT NULL OR count(run) OVER (PARTITION BY file) = 0
        ORDER BY part"""
    ):
        parts[number].append(tuple(part))
    return parts


def _what_the_path_tells(guess: str, places: _Places) -> dict[str, object]:
    is_stored = guess in places.runs
    return {
        "has_name": bool(guess),
        "run_in_path": guess if is_stored else None,
        "names_another_run": not is_stored
        and any(names.is_word(run, guess) for run in places.runs if run in guess),
        "names_a_refiner": bool(re.search(names.REFINER, guess)),
    }


def _apply_pattern(session: Session, files: Mapping[int, NamedFile], text: str) -> list[InputError]:
    pattern, fields = names.bin_name_pattern(text)
    settings = [
        f"{field} = coalesce({field}, nullif(regexp_extract(bin, $pattern, {group}), ''))"
        for group, field in enumerate(fields, 1)
    ]
    misfits = session.rows(
        f"""UPDATE open_row SET {", ".join(settings)};
        SELECT file, min(bin) FROM open_row WHERE NOT regexp_matches(bin, $pattern)
        GROUP BY file ORDER BY file""",
        pattern=pattern,
    )
    fix = "Write * for the rest of the name, as in '{run}_*'."
    return [
        InputError(files[number].path, None, f"the bin {name!r} does not fit {text!r}", fix)
        for number, name in misfits
    ]


def _undivided(session: Session, files: Mapping[int, NamedFile]) -> list[InputError]:
    """Refuse the files whose bins seem to be of several runs, with nothing to tell which."""
    found = session.rows(
        r"""SELECT file, list(example ORDER BY example) FROM (
            SELECT file, min(bin) AS example
            FROM open_row JOIN open_file USING (file)
            ANTI JOIN (FROM file_part WHERE run IS NOT NULL) USING (file)
            WHERE NOT names_a_refiner
                AND regexp_matches(bin, '^[^._-]+[._-][^\d].*\d')
            GROUP BY file, regexp_extract(bin, '^[^._-]+')
        )
        GROUP BY file HAVING count(*) > 1 ORDER BY file"""
    )
    fix = "Say how with --bin-names, as in '{run}_*', or give it as one run with LABEL=PATH."
    cause = "bins such as {} seem to be of several runs or samples"
    return [InputError(files[n].path, None, cause.format(examples(bins)), fix) for n, bins in found]
