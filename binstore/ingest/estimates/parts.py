"""Dividing a report into parts, one for each run and sample that its rows name."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

from binstore.errors import BinstoreError, InputError, counted, examples
from binstore.formats.binners import BINNER
from binstore.ingest import nf_core
from binstore.ingest.attachments import NamedFile
from binstore.ingest.estimates import names
from binstore.ingest.estimates.rows import define_plain_name
from binstore.log import note
from binstore.store import Session

Part = tuple[int, str | None, str | None, str | None]
"""Its number, run, sample and assembly. What the rows do not tell is None."""

_NUMBER_PARTS = """CREATE OR REPLACE TEMP TABLE row_part AS
    SELECT *, dense_rank() OVER (ORDER BY file, run, sample, assembly) AS part FROM open_row;
    CREATE OR REPLACE TEMP TABLE file_part AS
    SELECT DISTINCT file, part, run, sample, assembly FROM row_part"""


class Known(NamedTuple):
    """What helps to read the names of bins."""

    dataset: str
    runs: Collection[str]
    samples: Collection[str]
    bin_names: str | None
    """The user's pattern for them."""
    keeps_whole_names: bool
    """See ``nf_core.keeps_whole_names``."""


def divide(
    session: Session,
    files: Mapping[int, NamedFile],
    guesses: Mapping[int, str],
    known: Known,
    errors: list[BinstoreError],
) -> dict[int, list[Part]]:
    """Return the parts of the files that do not name both run and sample. Creates ``row_part``.

    The guesses are the runs that the files' paths seem to name.
    """
    if all(file.run and file.sample for file in files.values()):
        session.run("CREATE OR REPLACE TEMP TABLE row_part (row_id BIGINT, part BIGINT)")
        return {}
    _stage_open_rows(session, files, guesses, known)
    if known.bin_names:
        errors += _apply_pattern(session, files, known.bin_names)
    is_any_open = session.value(
        """UPDATE open_row SET run = run_in_path FROM open_file
        WHERE open_row.file = open_file.file AND open_row.run IS NULL AND run_in_path IS NOT NULL;
        SELECT bool_or(run IS NULL OR (sample IS NULL AND $n_samples > 1)) FROM open_row""",
        n_samples=len(known.samples),
    )
    if is_any_open:
        define_plain_name(session)
        session.script(
            __package__,
            "by_bin_names.sql",
            dataset=known.dataset,
            nf_core=nf_core.BIN,
            keeps_whole_names=known.keeps_whole_names,
            run_word=names.any_word(known.runs, also=BINNER),
            sample_word=names.any_word(known.samples),
        )
    session.run(_NUMBER_PARTS)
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


def _stage_open_rows(
    session: Session, files: Mapping[int, NamedFile], guesses: Mapping[int, str], known: Known
) -> None:
    """Create ``named_file``, ``open_file`` for the other files, and ``open_row`` for their rows."""
    session.stage(
        "given_file",
        """file INTEGER, run VARCHAR, sample VARCHAR, assembly VARCHAR, has_name BOOLEAN,
        run_in_path VARCHAR, names_another_run BOOLEAN, names_a_refiner BOOLEAN""",
        [
            {"file": number, "run": file.run, "sample": file.sample, "assembly": file.assembly}
            | _what_the_path_tells(guesses.get(number, ""), known.runs)
            for number, file in files.items()
        ],
    )
    session.run(
        """CREATE OR REPLACE TEMP VIEW open_file AS FROM given_file WHERE run || sample IS NULL;
        CREATE OR REPLACE TEMP VIEW named_file AS FROM given_file ANTI JOIN open_file USING (file);
        CREATE OR REPLACE TEMP TABLE open_row AS
        SELECT
            own.rowid AS row_id, file, bin, coalesce(open_file.run, own.run) AS run,
            coalesce(open_file.sample, own.sample) AS sample,
            coalesce(open_file.assembly, own.assembly) AS assembly
        FROM report_row AS own JOIN open_file USING (file)"""
    )


def _what_the_path_tells(guess: str, runs: Collection[str]) -> dict[str, object]:
    return {
        "has_name": bool(guess),
        "run_in_path": guess if guess in runs else None,
        "names_another_run": guess not in runs and bool(names.names_in(guess, runs)),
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
