"""Labels that parse as bins but may be none. Where a wrong guess would matter, the user decides."""

import shlex
from collections.abc import Sequence

from binstore.errors import BinstoreError, counted, examples
from binstore.formats.catalog import TABLE, named_in
from binstore.formats.fit import FEW
from binstore.ingest.options import MISSING_VALUES, RUN_FORMATS
from binstore.ingest.plan.changes import Change
from binstore.ingest.read.pending import PendingBinning
from binstore.log import note
from binstore.metrics.kinds import GENOME, Kind
from binstore.store import Record, Session
from binstore.store.session import as_records

Doubt = tuple[str, str] | None
"""The cause and the fix of a refusal, if there is one."""


def doubtful_labels(session: Session, changes: Sequence[Change], kind: Kind) -> list[BinstoreError]:
    """Refuse the binnings in the table ``label`` whose labels leave doubt."""
    unsettled = {
        change.binning_id: change.new
        for change in changes
        if change.new
        and change.role != "contigs"
        and not (change.new.options.format or change.source.query)
    }
    if not unsettled:
        return []
    errors: list[BinstoreError] = []
    patterns = session.script(__package__, "label_patterns.sql", missing=MISSING_VALUES)
    for found in as_records(patterns):
        if new := unsettled.get(found["binning_id"]):
            if kind is GENOME and new.source.role == "truth" and not new.options.truth_rank:
                _note_left_out(new, found)
            if doubt := _doubt(new, found, kind):
                errors.append(new.source.error(*doubt))
    return errors


def _doubt(new: PendingBinning, found: Record, kind: Kind) -> Doubt:
    doubt = _missing_value(new, found)
    if new.layout.guessed and not kind.bins_are_taxa:
        doubt = doubt or _numbers(found)
    if kind is GENOME and new.source.role == "run" and found["n_zeros"]:
        doubt = doubt or (_zero if new.layout.guessed else _zero_under_titles)(new, found)
    return doubt


def _missing_value(new: PendingBinning, found: Record) -> Doubt:
    """R and pandas write NA and nan for no bin, yet a bin may well be named so."""
    label, n = found["missing_label"], found["n_missing"]
    if not label:
        return None
    if n <= FEW:
        note(f"{new.source.origin}: {label!r} counts as a bin, of {counted(n, 'contig')}")
        return None
    fix = _bin_or_not(new, label)
    if new.source.role != "run":
        option = shlex.quote(f"--unknown={label}")
        fix = f"If it means that the genome is unknown, add {option}. If not, rename it."
    return f"the label {label!r} of {n:,} contigs may or may not be a bin", fix


def _bin_or_not(new: PendingBinning, label: str) -> str:
    """Name the options that settle a label. A tool's format would also fix the columns' order."""
    name = new.layout.format.name
    name = name if name in RUN_FORMATS and not new.layout.guessed else TABLE.name
    return f"If it is no bin add {shlex.quote(f'--unbinned={label}')}, and else --format {name}."


def _numbers(found: Record) -> Doubt:
    """A bare column of numbers may be anything."""
    fix = "If this is a binning, say with --columns where its contig, bin and any length are."
    if found["n_rows"] > FEW and found["are_measurements"]:
        return "the labels look like lengths or depths, not bins", fix
    if found["n_rows"] > FEW and found["has_one_length_per_bin"]:
        return "the third column is the same throughout each bin, so it may be no length", fix
    return None


def _zero(new: PendingBinning, found: Record) -> Doubt:
    """0 is MetaBAT's unbinned contigs, and the first bin of other tools."""
    n = found["n_zeros"]
    if "0" in new.layout.format.unbinned:
        note(f"{new.source.origin}: as in MetaBAT, 0 means unbinned ({counted(n, 'contig')})")
    elif new.layout.format is TABLE and found["zero_is_bin"] and n > max(FEW, found["n_largest"]):
        fix = _bin_or_not(new, "0")
        return f"the label 0 has the most contigs, {n:,}, and may or may not be a bin", fix
    return None


def _zero_under_titles(new: PendingBinning, found: Record) -> Doubt:
    """A table that someone made of MetaBAT's may have kept its 0, or numbered the bins anew."""
    is_remade = new.layout.format.name in ("table", "long-table") and found["zero_is_bin"]
    if not is_remade or "0" not in named_in(new.layout.run, new.options.tool).unbinned:
        return None
    fix = _bin_or_not(new, "0")
    run = new.layout.run or new.source.run
    return f"run {run!r} has a bin 0, which in MetaBAT's own tables means unbinned", fix


def _note_left_out(new: PendingBinning, found: Record) -> None:
    if labels := found["left_out"]:
        n_contigs = counted(found["n_left_out"], "contig")
        note(f"{new.source.origin}: left out {n_contigs} of no genome, labelled {examples(labels)}")
