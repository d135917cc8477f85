"""Runs in other tools' formats, and views as files."""

import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import BinaryIO, Literal, NamedTuple

import duckdb
from xopen import xopen

from binstore.errors import BinstoreError, require_known
from binstore.formats.cami import PLASMID_TAG
from binstore.formats.catalog import COMPRESSED
from binstore.formats.drafts import replacing
from binstore.ingest.discover.patterns import fill
from binstore.sql.query import FILE_FORMATS, save
from binstore.store import Record, Session, Store
from binstore.store.session import identifier, literal


class _Table(NamedTuple):
    header: str
    columns: tuple[str, ...]
    has_sections: bool = False


RUN_FORMATS = {
    "cami": _Table(
        "@Version:0.9.1\n@SampleID:{sample}\n{kind}@@{titles}\n", ("contig", "bin"), True
    ),
    "plaseval": _Table("plasmid\tcontig\tcontig_len\n", ("bin", "contig", "length")),
    "das-tool": _Table("", ("contig", "bin")),
}
_PACKINGS: tuple[Literal["gz", "bz2", "xz", "zst"], ...] = "gz", "bz2", "xz", "zst"
_CAMI_TITLES = {"contig": "SEQUENCEID", "bin": "BINID", "taxon": "TAXID", "length": "_LENGTH"}


def export(
    store: Store,
    output: str | PathLike[str] | None = None,
    *,
    format: str | None = None,
    view: str | None = None,
    dataset: str | None = None,
    sample: str | None = None,
    run: str | None = None,
    truth: bool = False,
    force: bool = False,
) -> list[Path]:
    """Write runs, truths or a view, and return the files. Without a path, use standard output.

    For runs the path may hold ``{run}`` and ``{sample}``.
    """
    pattern = str(Path(output).expanduser()) if output else None
    format = _format_for(str(output or ""), format, view)
    choice = {"dataset": dataset, "sample": sample, "run": run}
    with store.read() as session:
        session.require(**choice)
        outputs = Outputs(session, force)
        if view:
            result = save(session, _select_view(session, view, choice), format)
            with (
                result.open("rb") as source,
                outputs.open(Path(pattern) if pattern else None) as out,
            ):
                shutil.copyfileobj(source, out)
        else:
            role = "truth" if truth else "run"
            _export_binnings(session, outputs, pattern, RUN_FORMATS[format], role, choice)
    return outputs.written


def _format_for(output: str, asked: str | None, view: str | None) -> str:
    """Settle the format, and refuse a name that promises something else."""
    ending = Path(re.sub(f"{COMPRESSED}$", "", output)).suffix[1:].lower()
    if view:
        format = asked or (ending if ending in FILE_FORMATS else "tsv")
        require_known("format for a view", format, [*FILE_FORMATS])
    else:
        format = asked or "cami"
        require_known("format for a run", format, [*RUN_FORMATS])
    if output.endswith("/"):
        raise BinstoreError(f"{output} is a folder", "Add the name of a file, such as {run}.tsv.")
    if ending in ("parquet", "json", "csv", "xlsx", "xls") and ending != format:
        fix = f"Choose another ending. With --view, there are {', '.join(FILE_FORMATS)}."
        raise BinstoreError(f"{output} would hold {format}, not {ending}", fix)
    if view and re.search(r"\{(dataset|sample|run)\}", output):
        fix = "Leave out the placeholder, and choose rows with --run or --sample."
        raise BinstoreError("a view goes into one file", fix)
    return format


class Outputs:
    """Opens files for writing, but never an input or a database, and others only by force."""

    def __init__(self, session: Session, force: bool) -> None:
        self.written: list[Path] = []
        self._force = force
        sources = session.column(
            "SELECT source_path FROM _store.binning UNION SELECT source_path FROM _store.side_file"
        )
        databases = session.column("SELECT path FROM duckdb_databases()")
        self._protected = {Path(path).resolve() for path in sources + databases if path}

    def check(self, path: Path) -> None:
        is_ours = self._protected & {path.resolve(), path.resolve().parent}
        if path.is_file() and (is_ours or _is_database(path)):
            raise BinstoreError(f"{path} is a database or one of its inputs", "Write elsewhere.")
        if path.exists() and not self._force:
            raise BinstoreError(f"{path} exists already", "Add --force to replace it.")

    @contextmanager
    def open(self, path: Path | None) -> Iterator[BinaryIO]:
        if path is None:
            yield sys.stdout.buffer
            return
        self.check(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        packing = next((name for name in _PACKINGS if path.suffix == f".{name}"), None)
        with replacing(path) as draft, xopen(draft, "wb", format=packing, threads=0) as file:
            yield file
        self.written.append(path)


def _is_database(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(12).endswith(b"DUCK")


def _select_view(session: Session, view: str, choice: Record) -> duckdb.DuckDBPyRelation:
    require_known("view", view, session.column("SHOW TABLES"))
    columns = session.column(f"DESCRIBE {identifier(view)}")
    chosen = {name: value for name, value in choice.items() if value is not None}
    for name in chosen:
        require_known(f"column of {view}", name, columns)
    conditions = " AND ".join(f"{name} = {literal(value)}" for name, value in chosen.items())
    return session.connection.sql(f"FROM {identifier(view)} WHERE {conditions or 'true'}")


def _export_binnings(
    session: Session,
    outputs: Outputs,
    pattern: str | None,
    table: _Table,
    role: str,
    choice: Record,
) -> None:
    binnings = session.records(
        """CREATE TEMP TABLE chosen AS FROM _store.named_binning
        WHERE role = $role AND NOT failed AND coalesce(dataset = $dataset, true)
            AND coalesce(sample = $sample, true) AND coalesce(run = $run, true);
        FROM chosen ORDER BY run, sample""",
        role=role,
        **choice,
    )
    if len({binning["dataset"] for binning in binnings}) != 1:
        cause = "there are several datasets" if binnings else f"there is no such {role}"
        raise BinstoreError(
            cause, "Choose one with --dataset; the view `runs` lists what is there."
        )
    files = _plan(pattern, binnings, table)
    for planned in filter(None, files):
        outputs.check(planned)

    columns, titles = _columns(session, table, binnings)
    kind = f"{PLASMID_TAG}\n" * (binnings[0]["kind"] == "plasmid")
    fields = ", ".join(f"coalesce({name}::VARCHAR, '')" for name in columns)
    session.run(
        f"""CREATE TEMP TABLE text AS
        SELECT binning_id, bin_id,
            string_agg(repeat(concat_ws('\t', {fields}) || '\n', copies), '' ORDER BY contig)
                AS rows
        FROM _store.membership SEMI JOIN chosen USING (binning_id)
        JOIN _store.bin USING (binning_id, bin_id) JOIN _store.contig USING (contig_id)
        GROUP BY binning_id, bin_id"""
    )
    texts = session.run(
        """SELECT binning_id, coalesce(rows, '') FROM text
        RIGHT JOIN unnest($ids) WITH ORDINALITY AS wanted (binning_id, place) USING (binning_id)
        ORDER BY place, bin_id""",
        ids=[binning["binning_id"] for sections in files.values() for binning in sections],
    )
    by_binning = groupby(iter(texts.fetchone, None), lambda row: row[0])
    for path, sections in files.items():
        with outputs.open(path) as out:
            for binning in sections:
                out.write(
                    table.header.format(sample=binning["sample"], kind=kind, titles=titles).encode()
                )
                out.writelines(text.encode() for _, text in next(by_binning)[1])


def _columns(session: Session, table: _Table, binnings: list[Record]) -> tuple[list[str], str]:
    """Return the columns to write, and their titles in a CAMI file."""
    first, columns = binnings[0], [*table.columns]
    are_taxa = first["kind"] == "taxon" or first["label_rank"]
    if table.has_sections:
        taxa = "SELECT count(taxon) FROM _store.bin SEMI JOIN chosen USING (binning_id)"
        columns += ["taxon"] * bool(session.value(taxa) and not are_taxa)
        has_lengths = any(binning["has_lengths"] for binning in binnings)
        columns += ["length"] * (
            has_lengths or first["role"] == "truth" or first["kind"] == "plasmid"
        )
    titles = _CAMI_TITLES | ({"bin": "TAXID"} if are_taxa else {})
    return columns, "\t".join(titles[name] for name in columns)


def _plan(
    pattern: str | None, binnings: list[Record], table: _Table
) -> dict[Path | None, list[Record]]:
    """Say which binnings go to which file."""
    files: dict[Path | None, list[Record]] = {}
    for binning in binnings:
        # A name is data, and must not steer the file out of its folder.
        safe = {
            key: re.sub(r"[/\\]|^\.", "_", binning[key]) for key in ("dataset", "run", "sample")
        }
        path = Path(fill(pattern, safe)) if pattern else None
        sections = files.setdefault(path, [])
        if sections and (sections[0]["run"] != binning["run"] or not table.has_sections):
            what = "run" if sections[0]["run"] != binning["run"] else "sample"
            fix = f"Choose one with --{what}, or put {{{what}}} in the path after -o."
            raise BinstoreError(f"several {what}s would go into one file", fix)
        sections.append(binning)
    return files
