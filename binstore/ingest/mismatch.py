"""Saying why two sets of contig names do not match."""

import re
import shlex
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple


class Mend(NamedTuple):
    cause: str
    pattern: str
    replacement: str = ""

    def __str__(self) -> str:
        option = shlex.join(["--rename", self.pattern, self.replacement])
        return f"{self.cause}; if so, add {option}."


def likely_mend(strangers: Sequence[str], known: Collection[str]) -> Mend | None:
    """Find the prefix or suffix that keeps a fair part of the strangers from being known.

    >>> print(likely_mend(["S1Ck141_5", "S1Ck141_9"], {"k141_5", "k141_9", "k141_1"}))
    These names seem to carry the prefix 'S1C', perhaps of a sample; if so, add --rename '^S1C' ''.
    """

    def n_mended(mend: Mend) -> int:
        renamed = (re.sub(mend.pattern, mend.replacement, name, count=1) for name in strangers)
        return len({name for name in renamed if name in known})

    probes = strangers[:: max(1, len(strangers) // 8)]
    mends = sorted({mend for name in probes for mend in _mends(name, known)})
    best = max(mends[:500], key=n_mended, default=None)
    possible = min(len(set(strangers)), len(known))
    return best if best and n_mended(best) >= max(possible / 5, min(possible, 2)) else None


def _mends(name: str, known: Collection[str]) -> Iterator[Mend]:
    for cut in range(1, min(len(name), 500)):
        head, tail = name[:cut], name[cut:]
        if _splits_a_number(head, tail):
            continue
        if tail in known:
            cause = f"These names seem to carry the prefix {head!r}, perhaps of a sample"
            yield Mend(cause, f"^{_escape(head)}")
        if head in known:
            cause = f"These names seem to carry a suffix such as {tail!r}"
            yield Mend(cause, re.sub(r"\d+", r"\\d+", _escape(tail)) + "$")
    for other in (other for other in known if name in other):
        head, _, tail = other.partition(name)
        # A digit or a backslash would change the meaning of the replacement.
        if not (_splits_a_number(head, name) or tail[:1].isdecimal() or "\\" in other):
            cause = f"The sample's names seem to be longer, as in {other!r}"
            yield Mend(cause, "^(.*)$", rf"{head}\1{tail}")


def _splits_a_number(head: str, tail: str) -> bool:
    return head[-1:].isdecimal() and tail[:1].isdecimal()


def _escape(text: str) -> str:
    return re.sub(r"[][\\.^$*+?{}|()]", r"\\\g<0>", text)


def advice(strangers: Sequence[str], known: Collection[str]) -> str:
    """Name the likely cause of unknown names, and what mends it."""
    if mend := likely_mend(strangers, known):
        return str(mend)
    if {name.lower() for name in strangers} & {name.lower() for name in known}:
        return "The names differ in letter case. Make them agree in the files."
    return (
        "It seems to come from another assembly. Check the sample, or map the names with --rename."
    )
