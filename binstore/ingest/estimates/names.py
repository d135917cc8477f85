"""What the path of a report, and the names of its bins, say about their run and sample."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path

from binstore.errors import BinstoreError

REFINER = r"(?i)das.?tool|metawrap|binette|magscot|refine"
"""In a path, the sign of one run whose bins keep the names that several binners gave them."""

_GENERIC = (
    r"(checkm2?|gunc|gtdb-?tk|gtdb|busco|drep|quality|reports?|summary|batch|stats?|results?"
    r"|out(put)?|classify|bac120|ar53|ar122|maxCSS_level|(progenomes|gtdb)_[\d.]*\d|Cdb|data_tables"
    r"|genomeInformation|info|all|combined|merged|bins?|tsv|csv|txt|tab|log|gz|bz2|xz|zst)"
)
_GENERIC_ENDS = re.compile(rf"(?i)^([._ -]|{_GENERIC}(?![^\W_]))+|([._ -]|(?<![^\W_]){_GENERIC})+$")
_PLACEHOLDER = re.compile(r"(\{\w+\}|\*)")
OWNER_FIELDS = ("run", "sample", "assembly")


def run_in_path(path: Path, sample: str | None, runs: Collection[str]) -> str:
    """Return the nearest part of a path that says more than what kind of report it is.

    >>> run_in_path(Path("out/vamb/checkm2/quality_report.tsv"), None, [])
    'vamb'
    >>> run_in_path(Path("s1_metabat2.sensitive.checkm.tsv"), "s1", ["metabat2"])
    'metabat2.sensitive'
    """
    for part in reversed(path.parts[bool(path.anchor) :]):
        text = re.sub(as_word(sample), "", part) if sample else part
        # A run may well be called final_bins, or all.
        named = [
            run
            for run in names_in(text, runs)
            if not _GENERIC_ENDS.sub("", re.sub(as_word(run), "", text, count=1))
        ]
        if name := max(named, key=len, default=_GENERIC_ENDS.sub("", text)):
            return name
    return ""


def as_word(name: str) -> str:
    return rf"(?<![^\W_]){re.escape(name)}(?![^\W_])"


def names_in(text: str, names: Collection[str]) -> list[str]:
    """List the names that stand in a text as whole words.

    >>> names_in("vamb_k3.tsv", {"vamb", "vamb_k", "vamb_k3"})
    ['vamb', 'vamb_k3']
    """
    gaps = [found.start() for found in re.finditer(r"[\W_]", text)]
    starts, ends = [0, *(gap + 1 for gap in gaps)], [*gaps, len(text)]
    return [text[start:end] for start in starts for end in ends if text[start:end] in names]


def any_word(names: Iterable[str], also: str = "") -> str:
    """Return a pattern for DuckDB that captures the first, and longest, name that is a word."""
    words = [re.escape(name) for name in sorted(names, key=len, reverse=True)]
    choice = "|".join(filter(None, [*words, also])) or r"[^\s\S]"
    return rf"(?:^|[^\pL\pN])({choice})(?:[^\pL\pN]|$)"


def bin_name_pattern(text: str) -> tuple[str, list[str]]:
    """Turn the value of --bin-names into a regular expression and the fields that it captures.

    >>> bin_name_pattern("{sample}_{run}_*")
    ('^(.+?)_(.+?)_.*$', ['sample', 'run'])
    """
    pieces = _PLACEHOLDER.split(text)
    fields = [piece[1:-1] for piece in pieces[1::2] if piece != "*"]
    if not fields or len({*fields} & {*OWNER_FIELDS}) != len(fields):
        cause = "--bin-names needs {run}, {sample} or {assembly}, each at most once"
        raise BinstoreError(cause, "Write it as in '{sample}_{run}_bin.*'.")
    parts = [
        re.escape(piece) if n % 2 == 0 else ".*" if piece == "*" else "(.+?)"
        for n, piece in enumerate(pieces)
    ]
    return f"^{''.join(parts)}$", fields
