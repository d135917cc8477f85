"""Reading reports into the temporary table ``report_row``, with one scan per layout."""

import glob
import hashlib
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO, NamedTuple

from binstore.errors import BinstoreError, InputError, gathering
from binstore.formats.catalog import NO_BIN, SEQUENCE_SUFFIX
from binstore.formats.estimates import Layout, read_report
from binstore.log import note
from binstore.store import Session
from binstore.store.session import literal

_TABLE = """CREATE OR REPLACE TEMP TABLE report_row (
    file INTEGER, program VARCHAR, bin VARCHAR, is_unbinned BOOLEAN, fault VARCHAR,
    run VARCHAR, sample VARCHAR, assembly VARCHAR,
    estimated_completeness DOUBLE, estimated_contamination DOUBLE,
    reported_bp BIGINT, reported_seq BIGINT, n50 BIGINT,
    gunc_pass BOOLEAN, clade_separation DOUBLE, gtdb_lineage VARCHAR, drep_cluster VARCHAR)"""
_NO_VALUE = "['', 'NA', 'N/A', 'n/a', '#N/A', 'nan', 'NaN', 'None', 'NULL', '-']"
_SUMS = ("total", "totals", "sum", "mean", "average", "median")
_AS_WRITTEN = "Give the report as the program wrote it."


class ReadFile(NamedTuple):
    programs: list[str]
    sha256: str
    """Hash of the table's text."""
    layout: Layout
    first_line: int


def read_rows(
    session: Session, paths: Sequence[Path], errors: list[BinstoreError]
) -> dict[int, ReadFile]:
    """Create ``report_row``: a row per file, bin and program. Files are numbered as in `paths`."""
    files, piles = _spool(session, paths, errors)
    session.run(_TABLE)
    for layout, pile in piles.items():
        for program, fields in layout.programs:
            session.run(f"INSERT INTO report_row BY NAME {_scan(pile, layout, program, fields)}")
    if session.value("SELECT count(fault) FROM report_row"):
        errors += _faults(session, paths, files, piles)
    for number in session.column(
        """SELECT file FROM report_row WHERE program = 'other' GROUP BY file
        HAVING max(estimated_completeness) BETWEEN 0.001 AND 0.01 ORDER BY file"""
    ):
        cause = "no completeness is over 1, so these are fractions where percentages are expected"
        errors.append(InputError(paths[number], None, cause, "Multiply both columns by 100."))
    return files


def define_plain_name(session: Session) -> None:
    """Create the SQL macro ``plain_name``."""
    session.run(f"CREATE OR REPLACE TEMP MACRO plain_name(name) AS {_plain_name('name')}")


def _plain_name(name: str) -> str:
    """Return SQL for a bin's name without the folder and the suffix of its FASTA file."""
    return f"""CASE WHEN contains({name}, '.f') OR contains({name}, '.F') OR contains({name}, '.m')
        THEN regexp_replace({name}, {literal(f"(?i)^.*/|{SEQUENCE_SUFFIX}$")}, '', 'g')
        ELSE {name} END"""


def _spool(
    session: Session, paths: Sequence[Path], errors: list[BinstoreError]
) -> tuple[dict[int, ReadFile], dict[Layout, Path]]:
    """Gather the rows of each layout in one scratch file, each tagged with its file's number."""
    files: dict[int, ReadFile] = {}
    piles: dict[Layout, BinaryIO] = {}
    with ExitStack() as stack:
        for number, path in enumerate(paths):
            with gathering(errors):
                if (report := read_report(path)) is None:
                    note(f"{path} is empty: no report. For a run without bins, give a header.")
                    continue
                layout, rows = report.layout, report.text.encode()
                if layout not in piles:
                    pile = session.scratch / f"reports-{len(piles)}.tsv"
                    piles[layout] = stack.enter_context(pile.open("wb", buffering=1 << 20))
                tag = b"%d\t" % number
                piles[layout].write((tag + rows.replace(b"\n", b"\n" + tag))[: -len(tag)])
                programs = [program for program, _ in layout.programs]
                digest = hashlib.sha256(report.header.encode() + rows).hexdigest()
                files[number] = ReadFile(programs, digest, layout, report.first_line)
    return files, {layout: Path(pile.name) for layout, pile in piles.items()}


def _scan(
    pile: Path,
    layout: Layout,
    program: str,
    fields: Sequence[tuple[str, int]],
    *,
    numbered: bool = False,
) -> str:
    """Return the query for one program's rows in a scratch file."""
    cells = {field: f"c{place}" for field, place in [*layout.common, *fields]}
    cells |= {f: _trimmed(cells[f]) for f in ("bin", "run", "sample", "assembly") if f in cells}
    if "model" in cells:
        cells["completeness"] = "if(contains({model}, 'General'), {general}, {specific})".format(
            **cells
        )
    bin_cell, surplus = cells["bin"], _trimmed(f"c{layout.n_columns}")
    name = _plain_name(
        f"{literal(layout.bin_prefix)} || {bin_cell}" if layout.bin_prefix else bin_cell
    )
    values, faults = _values(cells)
    faults = [
        f"WHEN {surplus} != '' THEN 'the row has more fields than the header'",
        f"WHEN {bin_cell} IS NULL THEN 'the row names no bin'",
        *faults,
    ]
    columns = {"file": "INTEGER"} | {f"c{n}": "VARCHAR" for n in range(layout.n_columns + 1)}
    rows = f"""read_csv(
        {literal(glob.escape(str(pile)))}, columns = {columns}, delim = '\t', quote = '',
        escape = '', header = false, auto_detect = false, hive_partitioning = false,
        null_padding = true, strict_mode = false)"""
    if numbered:
        rows = f"""(SELECT *, ordinality - min(ordinality) OVER (PARTITION BY file) AS n_above
            FROM {rows} WITH ORDINALITY)"""
    some_cells = [_trimmed(f"c{place}") for place in {1, *dict(fields).values()}]
    # Reports that were joined with cat repeat their header, and spreadsheets end in sums.
    no_bins = ", ".join(map(literal, [layout.bin_title.lower(), *_SUMS]))
    return f"""SELECT file, {literal(program)} AS program, {name} AS bin, {", ".join(values)},
            regexp_matches(bin, {literal(NO_BIN)}) AS is_unbinned,
            CASE {" ".join(faults)} END AS fault {", n_above" if numbered else ""}
        FROM {rows}
        WHERE coalesce(lower({bin_cell}) NOT IN ({no_bins}), true)
            AND coalesce({", ".join(some_cells)}) IS NOT NULL"""


def _values(cells: dict[str, str]) -> tuple[list[str], list[str]]:
    """Return SQL for the columns that the cells give, and for what can be wrong with them."""
    values = [f"{cells[f]} AS {f}" for f in ("run", "sample", "assembly") if f in cells]
    values += [f"{_given(cells[f])} AS {f}" for f in ("gtdb_lineage", "drep_cluster") if f in cells]
    values += [
        f"{_count(cells[f])} AS {f}" for f in ("reported_bp", "reported_seq", "n50") if f in cells
    ]
    faults = []
    if "completeness" in cells:
        pair = cells["completeness"], cells["contamination"]
        values += [
            f"round({_number(cell)} / 100, 12) AS estimated_{field}"
            for field, cell in zip(("completeness", "contamination"), pair, strict=True)
        ]
        faults.append(
            f"""WHEN estimated_completeness BETWEEN 0 AND 1
                AND estimated_contamination BETWEEN 0 AND 1e6 THEN NULL
            WHEN coalesce({_given(pair[0])}, {_given(pair[1])}) IS NOT NULL THEN
                concat('''', {pair[0]}, ''' and ''', {pair[1]}, ''' are not both percentages')"""
        )
    if cells.keys() & {"gunc_pass", "clade_separation"}:
        verdict, score = (cells.get(f, "NULL::VARCHAR") for f in ("gunc_pass", "clade_separation"))
        values += [
            f"{_number(_given(score))} AS clade_separation",
            f"TRY_CAST(trim({verdict}) AS BOOLEAN) AS gunc_pass"
            if "gunc_pass" in cells
            else "clade_separation <= 0.45 AS gunc_pass",
        ]
        faults.append(
            f"""WHEN gunc_pass IS NULL AND {_given(verdict)} IS NOT NULL
            THEN concat('''', {verdict}, ''' is neither True nor False')"""
        )
    return values, faults


def _given(cell: str) -> str:
    return f"if(list_contains({_NO_VALUE}, trim({cell})), NULL, trim({cell}))"


def _trimmed(cell: str) -> str:
    return f"if(contains({cell}, ' '), nullif(trim({cell}), ''), {cell})"


def _number(cell: str) -> str:
    """Take a percent sign or a decimal comma too. NaN is no number."""
    forgiven = f"TRY_CAST(replace(rtrim({cell}, '% '), ',', '.') AS DOUBLE)"
    return f"nullif(coalesce(TRY_CAST({cell} AS DOUBLE), {forgiven}), 'nan'::DOUBLE)"


def _count(cell: str) -> str:
    grouped = rf"regexp_full_match({cell}, '\d{{1,3}}([,. ]\d{{3}})+')"
    ungrouped = f"TRY_CAST(regexp_replace({cell}, '[,. ]', '', 'g') AS BIGINT)"
    return (
        f"if({cell}[-4] IN (',', '.', ' ') AND {grouped}, {ungrouped}, TRY_CAST({cell} AS BIGINT))"
    )


def _faults(
    session: Session, paths: Sequence[Path], files: dict[int, ReadFile], piles: dict[Layout, Path]
) -> list[InputError]:
    """Read the rows again, to find the line of each file's first fault."""
    scans = [
        f"SELECT file, n_above, fault FROM ({_scan(pile, layout, *program, numbered=True)})"
        for layout, pile in piles.items()
        for program in layout.programs
    ]
    return [
        InputError(paths[number], files[number].first_line + n_above, cause, _AS_WRITTEN)
        for number, n_above, cause in session.rows(
            f"""SELECT DISTINCT ON (file) * FROM ({" UNION ALL ".join(scans)})
            WHERE fault IS NOT NULL ORDER BY file, n_above"""
        )
    ]
