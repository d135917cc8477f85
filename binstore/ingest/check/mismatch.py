"""Saying why two sets of contig names do not match."""

import re
import shlex
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple


class Renaming(NamedTuple):
    cause: str
    pattern: str
    replacement: str = ""

    def __str__(self) -> str:
        option = shlex.join(["--rename", self.pattern, self.replacement])
        return f"{self.cause}; if so, add {option}."


def likely_renaming(unknown: Sequence[str], known: Collection[str]) -> Renaming | None:
    """Find the prefix or suffix that keeps a fair part of the unknown names from being known.

    >>> print(likely_renaming(["S1Ck141_5", "S1Ck141_9"], {"k141_5", "k141_9"}))
    These names seem to carry the prefix 'S1C', perhaps of a sample; if so, add --rename '^S1C' ''.
    """

    def n_matched(renaming: Renaming) -> int:
        renamed = (
            re.sub(renaming.pattern, renaming.replacement, name, count=1) for name in unknown
        )
        return len({name for name in renamed if name in known})

    probes = unknown[:: max(1, len(unknown) // 8)]
    renamings = sorted({renaming for name in probes for renaming in _renamings(name, known)})
    best = max(renamings[:500], key=n_matched, default=None)
    possible = min(len(set(unknown)), len(known))
    return best if best and n_matched(best) >= max(possible / 5, min(possible, 2)) else None


def _renamings(name: str, known: Collection[str]) -> Iterator[Renaming]:
    for cut in range(1, min(len(name), 500)):
        head, tail = name[:cut], name[cut:]
        if _splits_a_number(head, tail):
            continue
        if tail in known:
            cause = f"These names seem to carry the prefix {head!r}, perhaps of a sample"
            yield Renaming(cause, f"^{_escape(head)}")
        if head in known:
            cause = f"These names seem to carry a suffix such as {tail!r}"
            yield Renaming(cause, re.sub(r"\d+", r"\\d+", _escape(tail)) + "$")
    for other in (other for other in known if name in other):
        head, _, tail = other.partition(name)
        # A digit or a backslash would change the meaning of the replacement.
        if not (_splits_a_number(head, name) or tail[:1].isdecimal() or "\\" in other):
            cause = f"The sample's names seem to be longer, as in {other!r}"
            yield Renaming(cause, "^(.*)$", rf"{head}\1{tail}")


def _splits_a_number(head: str, tail: str) -> bool:
    return head[-1:].isdecimal() and tail[:1].isdecimal()


def _escape(text: str) -> str:
    return re.sub(r"[][\\.^$*+?{}|()]", r"\\\g<0>", text)


def advice(unknown: Sequence[str], known: Collection[str], *, can_rename: bool) -> str:
    """Name the likely cause of unknown names, and what helps. Only runs can be renamed."""
    if renaming := likely_renaming(unknown, known):
        return str(renaming) if can_rename else f"{renaming.cause}. Make them agree in the files."
    if {name.lower() for name in unknown} & {name.lower() for name in known}:
        return "The names differ in letter case. Make them agree in the files."
    if long := min((name for name in known if name.startswith(f"{unknown[0]}_")), default=None):
        return (
            f"These names seem to be cut short: {unknown[0]!r} for {long!r}. "
            "Write them in full in this file."
        )
    return "It seems to come from another assembly. Check the sample, and the assembly."
