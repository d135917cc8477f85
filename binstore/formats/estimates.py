"""Tables that say something about each bin: CheckM, CheckM2, BUSCO, GUNC, GTDB-Tk and dRep.

A summary such as nf-core/mag's holds several programs' columns side by side.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from binstore.errors import InputError, examples
from binstore.formats.delimited import (
    HEAD_LINES,
    as_tabs,
    column_name,
    find_columns,
    split,
    top_lines,
)
from binstore.formats.text import MAX_SMALL_FILE, Block, blocks

ESTIMATORS = ("checkm2", "checkm", "other", "busco")
"""The programs that estimate completeness and contamination, the preferred one first."""

_BIN = "bin name binid binname genome usergenome inputfile mag genomeid"
_SIZES = {
    "reported_bp": "genomesize genomesizebp genomesizecheckm2 genomesizebpcheckm "
    "totallength0bpquast totallength0bp",
    "reported_seq": "totalcontigs scaffolds contigcount totalcontigscheckm2 scaffoldscheckm "
    "contigs0bpquast contigs0bp",
    "n50": "contign50 n50scaffolds contign50checkm2 n50quast n50",
}
_OWNERS = {"run": "run binner", "sample": "sample sampleid samplename", "assembly": "assemblyname"}
_MODELS = {
    "general": "completenessgeneral completenessgeneralcheckm2",
    "specific": "completenessspecific completenessspecificcheckm2",
    "model": "completenessmodelused completenessmodelusedcheckm2",
}
_ESTIMATES = {
    "completeness": "completeness completeness% completenessspecific completenessgeneral",
    "contamination": "contamination contamination%",
}
_PROGRAMS = {
    **{
        program: {field: f"{field}{program} {program}{field}" for field in _ESTIMATES}
        for program in ("checkm2", "checkm")
    },
    "busco": {
        "completeness": "completebusco buscocompleteness complete",
        "contamination": "duplicatedbusco buscocontamination duplicated",
    },
    "gunc": {
        "gunc_pass": "passgunc passguncgunc guncpass",
        "clade_separation": "cladeseparationscore cladeseparationscoregunc cladeseparation",
    },
    "gtdbtk": {"gtdb_lineage": "classification classificationgtdbtk gtdblineage"},
    "drep": {"drep_cluster": "secondarycluster drepcluster"},
}
_FILE_NAMES = (
    "quality_report.tsv",
    "batch_summary.txt",
    "GUNC.*.maxCSS_level.tsv",
    "*.bac120.summary.tsv",
    "*.ar53.summary.tsv",
    "data_tables/Cdb.csv",
)
_RULE = re.compile(r"^-{5,}$", re.MULTILINE)
_NO_ROW = re.compile(r"^(\[\d{4}-\d\d-\d\d .*| +Finished .*|-{5,}|#(?!\d).*)$", re.MULTILINE)


class Layout(NamedTuple):
    """What the columns of a report mean. A column is given by its place, from 0."""

    n_columns: int
    bin_title: str
    bin_prefix: str
    """What the bins' files are called before the text in the table."""
    common: tuple[tuple[str, int], ...]
    """The bin's name, and any of its sizes, run, sample and assembly."""
    programs: tuple[tuple[str, tuple[tuple[str, int], ...]], ...]
    """Each program with its fields."""


class Report(NamedTuple):
    layout: Layout
    header: str
    text: str
    """The lines below the header, with tabs between the fields, which may have spaces around them.

    Lines that are no row are blank.
    """
    first_line: int


def reports_in(path: Path) -> list[Path]:
    """Return a file, or the reports in a program's output folder."""
    if not path.is_dir():
        return [path]
    if found := sorted(file for name in _FILE_NAMES for file in path.glob(name)):
        return found
    cause = "this folder holds no report under its program's name, such as quality_report.tsv"
    raise InputError(path, None, cause, "Give the file.")


def read_report(path: Path) -> Report | None:
    """Find the table in a report, or in a log that holds one. Return None for an empty file."""
    text = _whole_text(path)
    if not text or text.isspace():
        return None
    is_binette_result = "final" in path.name
    start, number = 0, 1
    while start < len(text):
        end = text.index("\n", start) + 1
        if header := _header(text[start : end - 1], is_binette_result):
            separator, layout = header
            rows = _rows(path, text[end:], number + 1, separator)
            return Report(layout, text[start:end], rows, number + 1)
        # A log may be long, and CheckM's table stands at its end.
        if number >= HEAD_LINES and not text.startswith(("[", " ", "-", "\n"), start):
            break
        start, number = end, number + 1
    raise _unknown_table(path, text)


def is_report(path: Path) -> bool:
    """Say whether a file starts with the table of a report."""
    lines = top_lines(path) if path.is_file() else []
    return any(_header(line, is_binette_result=False) for line in lines)


def _whole_text(path: Path) -> str:
    pieces, size = [], 0
    for text, lines in blocks(path):
        pieces.append(text)
        if (size := size + len(text)) > 5 * MAX_SMALL_FILE:
            cause = f"the report is longer than {5 * MAX_SMALL_FILE:,} characters"
            raise InputError(path, lines[-1], cause, "Give it in several files.")
    return "".join(pieces)


def _rows(path: Path, text: str, first_line: int, separator: str) -> str:
    if separator == "  ":
        # CheckM's aligned table has single spaces inside its cells, and ends at a second rule.
        rules = [*_RULE.finditer(text)]
        text = text[: rules[1].start()] if len(rules) > 1 else text
        return re.sub(r" {2,}", "\t", re.sub(r"(?m)^ +| +$", "", _NO_ROW.sub("", text)))
    if "[" in text or "#" in text:
        text = _NO_ROW.sub("", text)
    if separator == "\t" and '"' not in text and text.isascii():
        return text
    lines = range(first_line, first_line + text.count("\n"))
    return text and as_tabs(path, Block(text, lines), separator)


@lru_cache(maxsize=64)
def _header(line: str, is_binette_result: bool) -> tuple[str, Layout] | None:
    for separator in ("\t", ",", ";", "|", "  ", " "):
        aligned = separator == "  "
        titles = re.split(r" {2,}", line.strip()) if aligned else split(line, separator)
        # Any sentence may hold the right words between spaces; a header begins with the bin.
        if separator == " " and [*map(column_name, titles[:1])] not in [[n] for n in _BIN.split()]:
            return None
        if layout := _layout(titles, is_binette_result):
            return separator, layout
    return None


def _layout(titles: Sequence[str], is_binette_result: bool) -> Layout | None:
    names = [column_name(title) for title in titles]
    common = find_columns(names, {"bin": _BIN} | _SIZES | _OWNERS)
    programs = _programs(names)
    if "bin" not in common or not programs:
        return None
    prefix = ""
    if {"origin", "contigcount", "size"} <= set(names):  # Binette
        common["reported_bp"] = names.index("size")
        if is_binette_result and "binid" in names:
            common["bin"], prefix = names.index("binid"), "bin_"
    if "lineage" in names and "run" not in names:
        common.pop("run", None)  # metaWRAP's `binner` tells where one of its bins came from.
    if {"sample", "bin", "dataset", "passgunc"} <= set(names) and "run" not in common:
        common["run"] = common.pop("sample")  # BIgMAG calls each set of bins a sample.
    fields = tuple((program, tuple(places.items())) for program, places in programs.items())
    return Layout(len(titles), titles[common["bin"]], prefix, tuple(common.items()), fields)


def _programs(names: Sequence[str]) -> dict[str, dict[str, int]]:
    found = {}
    for program, wanted in [(_estimator(names), _ESTIMATES), *_PROGRAMS.items()]:
        places = find_columns(names, wanted)
        if places.keys() == wanted.keys() or (places and program == "gunc"):
            found[program] = places
    # With --allmodels, CheckM2 gives two values and says which it would have reported.
    if "checkm2" in found and len(models := find_columns(names, _MODELS)) == len(_MODELS):
        found["checkm2"] |= models
    return found


def _estimator(names: Sequence[str]) -> str:
    """Tell whose estimates stand in plain columns. Binette runs CheckM2, and metaWRAP CheckM."""
    if {"markerlineage", "strainheterogeneity"} & set(names):
        return "checkm"
    if {"completenessmodelused", "origin"} & set(names) or names[:1] == ["name"]:
        return "checkm2"
    return "checkm" if {"binid", "lineage"} & set(names) else "other"


def _unknown_table(path: Path, text: str) -> InputError:
    for number, line in enumerate(text.split("\n", HEAD_LINES)[:-1], 1):
        for separator in "\t,;":
            titles = split(line, separator)
            if _programs([*map(column_name, titles)]):
                cause = f"none of the columns {examples(titles, 6)} is known to name the bins"
                return InputError(path, number, cause, "Title the column of bin names 'bin'.")
    return InputError(
        path,
        1,
        "this is no report on bins: no header has the columns 'completeness' and 'contamination'",
        "Give a table of CheckM, CheckM2, BUSCO (batch_summary.txt), GUNC (maxCSS_level.tsv), "
        "GTDB-Tk (summary.tsv) or dRep (Cdb.csv).",
    )
