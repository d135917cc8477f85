"""Writing runs and truths in the formats of other tools."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from binstore.errors import BinstoreError, examples
from binstore.formats import cami
from binstore.ingest.discover.patterns import fill
from binstore.log import note
from binstore.operations.outputs import Outputs
from binstore.store import Record, Session
from binstore.taxonomy.lineage import TAXON_ID


class _Table(NamedTuple):
    columns: tuple[str, ...]
    header: str = ""


_CAMI = _Table(("contig", "bin"))
RUN_FORMATS = {
    "cami": _CAMI,
    "plaseval": _Table(("bin", "contig", "length"), "plasmid\tcontig\tcontig_len\n"),
    "das-tool": _Table(("contig", "bin")),
}
_NAMES = ("dataset", "run", "sample", "assembly")


def export_binnings(
    session: Session, outputs: Outputs, pattern: str | None, format: str, role: str, choice: Record
) -> None:
    """Write the binnings of a role that have the chosen names. Without a path, use stdout."""
    table = RUN_FORMATS[format]
    binnings = _choose(session, role, choice)
    files = _plan(pattern, binnings, has_sections=table is _CAMI)
    for planned in filter(None, files):
        outputs.check(planned)
    columns = _cami_columns(session, binnings) if table is _CAMI else {c: c for c in table.columns}
    if table is _CAMI:
        _check_cami_names(session)
    empty = {binning["binning_id"] for binning in binnings if binning["is_empty"]}
    order = [binning["binning_id"] for sections in files.values() for binning in sections]
    texts = _rows(session, [*columns.values()], [key for key in order if key not in empty])
    for path, sections in files.items():
        with outputs.open(path) as out:
            for binning, header in _headers(table, sections, [*columns]):
                out.write(header.encode())
                out.writelines([] if binning["is_empty"] else next(texts))


def _choose(session: Session, role: str, choice: Record) -> list[Record]:
    """Return the binnings to write, and keep them in the table ``chosen``."""
    binnings = session.records(
        """CREATE TEMP TABLE chosen AS
        SELECT *, binning_id NOT IN (SELECT binning_id FROM _store.bin) AS is_empty
        FROM _store.named_binning
        WHERE role = $role AND NOT failed AND has_memberships
            AND coalesce(dataset = $dataset, true) AND coalesce(sample = $sample, true)
            AND coalesce(run = $run, true)
            AND ($assembly IS NULL OR assembly IS NOT DISTINCT FROM $assembly);
        FROM chosen ORDER BY run, sample, assembly""",
        role=role,
        **choice,
    )
    if not binnings:
        cause = f"there is no such {role} with a list of its contigs"
        raise BinstoreError(cause, "The views `runs` and `samples` show what there is.")
    if len({binning["dataset"] for binning in binnings}) > 1:
        raise BinstoreError("there are several datasets", "Choose one with --dataset.")
    return binnings


def _plan(
    pattern: str | None, binnings: Sequence[Record], *, has_sections: bool
) -> dict[Path | None, list[Record]]:
    """Say which binnings go to which file. A CAMI file holds one run, and each sample once."""
    files: dict[Path | None, list[Record]] = {}
    for binning in binnings:
        # A name is data, and must not steer the file out of its folder.
        safe = {key: re.sub(r"[/\\]|^\.", "_", binning[key] or "unnamed") for key in _NAMES}
        sections = files.setdefault(Path(fill(pattern, safe)) if pattern else None, [])
        what = next((key for key in _NAMES if sections and sections[-1][key] != binning[key]), None)
        if what and not (what == "sample" and has_sections):
            fix = f"Choose one with --{what}, or put {{{what}}} in the path after -o."
            plural = "assemblies" if what == "assembly" else f"{what}s"
            raise BinstoreError(f"several {plural} would go into one file", fix)
        sections.append(binning)
    return files


def _cami_columns(session: Session, binnings: Sequence[Record]) -> dict[str, str]:
    """Return the SQL of each column by its title. AMBER takes only numbers for TAXID."""
    first = binnings[0]
    are_taxa = first["kind"] == "taxon" or first["label_rank"]
    label = "bin" if are_taxa else "taxon"
    n_labels, n_ids = session.rows(
        f"""SELECT count({label}), count(*) FILTER (regexp_full_match({label}, $id))
        FROM _store.bin SEMI JOIN chosen USING (binning_id)""",
        id=TAXON_ID,
    )[0]
    columns = {"SEQUENCEID": "contig"} | ({} if are_taxa else {"BINID": "bin"})
    if n_ids == n_labels and (are_taxa or n_ids):
        columns["TAXID"] = rf"regexp_replace({label}, '^{TAXON_ID}$', '\1\2')"
    elif are_taxa:
        note("these taxa are lineages of names, and AMBER reads only NCBI ids")
        columns["TAXID"] = label
    elif n_labels:
        columns["__LINEAGE"] = label
    has_lengths = any(binning["has_lengths"] for binning in binnings)
    if has_lengths or first["role"] == "truth" or first["kind"] == "plasmid":
        columns["_LENGTH"] = "length"
    return columns


def _check_cami_names(session: Session) -> None:
    """AMBER cuts a row at any #, and takes a quote for the start of a field."""
    names = session.column(
        """SELECT contig AS name FROM _store.contig SEMI JOIN chosen USING (sample_id)
        WHERE regexp_matches(contig, '#|^[@"]')
        UNION SELECT bin FROM _store.bin SEMI JOIN chosen USING (binning_id)
        WHERE regexp_matches(bin, '#|^"|^(NA|N/A|nan|NaN|None|null|NULL)$')
        ORDER BY name LIMIT 4"""
    )
    if names:
        note(f"AMBER misreads names such as {examples(names)}: rename them in the files")


def _headers(
    table: _Table, sections: Sequence[Record], titles: Sequence[str]
) -> Iterator[tuple[Record, str]]:
    """Yield the binnings that one file has a section for, each with the text above its rows."""
    if table is not _CAMI:
        yield sections[0], table.header
        return
    # AMBER stops at a section without rows.
    written = [binning for binning in sections if not binning["is_empty"]] or sections
    empty = [binning["sample"] for binning in sections if binning["is_empty"]]
    if empty:
        note(f"{sections[0]['run']!r} has no bin in {examples(empty)}, which AMBER cannot score")
    for number, binning in enumerate(written):
        above = "\n" if number else cami.empty_samples(empty if written is not sections else [])
        is_plasmid = binning["kind"] == "plasmid"
        yield binning, above + cami.section(binning["sample"], titles, is_plasmid=is_plasmid)


def _rows(session: Session, columns: Sequence[str], order: list[int]) -> Iterator[Iterator[bytes]]:
    """Yield the rows of each binning in turn, a bin at a time."""
    fields = ", ".join(f"coalesce({column}::VARCHAR, '')" for column in columns)
    texts = session.run(
        f"""CREATE TEMP TABLE text AS
        SELECT binning_id, bin_id,
            string_agg(repeat(concat_ws('\t', {fields}) || '\n', copies), '' ORDER BY contig)
                AS rows
        FROM _store.membership SEMI JOIN chosen USING (binning_id)
        JOIN _store.bin USING (binning_id, bin_id) JOIN _store.contig USING (contig_id)
        GROUP BY binning_id, bin_id;

        SELECT binning_id, coalesce(rows, '') FROM text
        RIGHT JOIN unnest($ids::INTEGER[]) WITH ORDINALITY AS wanted (binning_id, place)
            USING (binning_id)
        ORDER BY place, bin_id""",
        ids=order,
    )
    for _, bins in groupby(iter(texts.fetchone, None), lambda row: row[0]):
        yield (text.encode() for _, text in bins)
