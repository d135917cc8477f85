"""Finding a tool's result in its output folder."""

import re
from collections.abc import Sequence
from pathlib import Path

from binstore.errors import InputError, examples
from binstore.formats.catalog import BY_NAME, COMPRESSED, NO_BIN, SEQUENCE_SUFFIX

_SEQUENCES = re.compile(rf"{SEQUENCE_SUFFIX}$", re.IGNORECASE)
_NAME_LIST = re.compile(rf"(\.list|(?<=\.)\d+){COMPRESSED}$")  # CLAME, and MetaBAT's --onlyLabel
_BY_PRODUCT = re.compile(
    r"\.(marker\.fasta|marker|seed|abund\w*|log|summary|exclude)$|Bin(Info|Members)"
)
_GENES = re.compile(rf"\.ffn{COMPRESSED}$", re.IGNORECASE)
_HIDDEN = re.compile(r"\.(?!\d+(\.|$))")  # Given a folder as its prefix, MetaBAT writes .1.fa.
_PLASMID_RESULT = "|".join(
    known.file_name for known in BY_NAME.values() if known.kind == "plasmid" and known.file_name
)


def has_sequence_suffix(path: Path) -> bool:
    return bool(_SEQUENCES.search(path.name))


def bin_name(file_name: str) -> str:
    """Name a bin after its file.

    >>> bin_name("out.001.fasta.gz"), bin_name("bin.7"), bin_name("reads_0.list"), bin_name(".1.fa")
    ('out.001', 'bin.7', 'reads_0', '1')
    """
    return _SEQUENCES.sub("", file_name).removesuffix(".list").removeprefix(".")


def is_bin(path: Path) -> bool:
    is_no_bin = any(re.search(NO_BIN, name) for name in (path.name, bin_name(path.name)))
    return not (is_no_bin or _BY_PRODUCT.search(path.name))


def result_files(folder: Path, entries: Sequence[Path]) -> tuple[list[Path], bool]:
    """Pick a folder's result, and say whether it is a file per bin. It may well be empty."""
    entries = [path for path in entries if not _HIDDEN.match(path.name)]
    # A plasmid binner's FASTA files would not tell that they are plasmids; its report does.
    reports = [path for path in entries if re.search(_PLASMID_RESULT, path.name)]
    if len(reports) == 1:
        return reports, False
    candidates = [path for path in entries if is_bin(path)]
    bins = _sequence_files(candidates) or _name_lists(candidates)
    members = [path for path in entries if "BinMembers" in path.name]
    if not bins and len(members) == 1:  # MetaBAT found no bin, or was told to write none.
        return members, False
    # A tool's top folder may well hold the assembly, beside the result.
    likelier = [path for path in candidates if _outweighs(path, len(bins))]
    if len(reports) > 1 or likelier or ((candidates or members) and not bins):
        others = reports or likelier or candidates or members
        inside = sorted(others, key=lambda path: "bin" not in path.name)
        raise InputError(
            folder,
            None,
            f"this is no folder of bins: it holds {examples([path.name for path in inside], 6)}",
            "Give the subfolder of bins, or the table of contigs and bins. "
            "If the tool found no bin, give an empty file.",
        )
    return bins, True


def _sequence_files(paths: Sequence[Path]) -> list[Path]:
    """Pick files of sequences, but not the genes that lie beside the bins."""
    files = [path for path in paths if has_sequence_suffix(path)]
    return [path for path in files if not _GENES.search(path.name)] or files


def _name_lists(paths: Sequence[Path]) -> list[Path]:
    """Pick files of names, numbered from 0 or 1 as the log of a cluster job is not."""
    lists = [path for path in paths if _NAME_LIST.search(path.name) and path.is_file()]
    return lists if any(re.search(r"\.list|(?<!log)\.[01]\b", path.name) for path in lists) else []


def _outweighs(path: Path, n_bins: int) -> bool:
    if path.is_dir():
        return sum(map(has_sequence_suffix, path.iterdir())) > n_bins
    return n_bins == 1 and path.suffix in (".csv", ".tsv") and "clus" in path.name
