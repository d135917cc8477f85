"""Errors that a user can mend. The library raises them and the command line prints them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path


class BinstoreError(Exception):
    """A refusal, with its cause and what to do about it."""

    def __init__(self, cause: str, fix: str = "") -> None:
        super().__init__(f"{cause}\n  {fix}" if fix else cause)
        self.cause = cause
        self.fix = fix


class InputError(BinstoreError):
    """A fault in a file, at a line (from 1) if it has one."""

    def __init__(self, path: Path | str, line: int | None, cause: str, fix: str) -> None:
        super().__init__(f"{path}:{line}: {cause}" if line else f"{path}: {cause}", fix)
        self.path = Path(path)
        self.line = line


class InputErrors(BinstoreError):
    """The faults of several files, reported at once."""

    SHOWN = 50

    def __init__(self, errors: Sequence[BinstoreError]) -> None:
        report = [f"{len(errors)} problems in the input", *map(str, errors[: self.SHOWN])]
        if len(errors) > self.SHOWN:
            report.append(f"... and {len(errors) - self.SHOWN} more")
        super().__init__("\n".join(report))
        self.errors = list(errors)


@contextmanager
def gathering(errors: list[BinstoreError]) -> Iterator[None]:
    """Add a refusal to the list and go on, so that all bad files are reported at once."""
    try:
        yield
    except BinstoreError as error:
        errors.append(error)


def raise_all(errors: Sequence[BinstoreError]) -> None:
    """Raise the errors, if there are any."""
    if errors:
        raise errors[0] if len(errors) == 1 else InputErrors(errors)


def require_known(what: str, name: str, known: Sequence[str]) -> None:
    """Refuse a name that is not among the known ones, and suggest the likely one."""
    if name in known:
        return
    choices = f"Choose from: {examples(known, 12)}." if known else f"There is no {what} yet."
    raise BinstoreError(f"unknown {what} {name!r}", did_you_mean(name, known) or choices)


def did_you_mean(name: str, known: Sequence[str]) -> str:
    """Suggest the known names that are much like a name, if any are."""
    close = get_close_matches(name, known, n=3)
    return f"Did you mean {' or '.join(map(repr, close))}?" if close else ""


def examples(names: Sequence[str], limit: int = 3) -> str:
    """List the first few names, quoted, for a message."""
    distinct = [*dict.fromkeys(names)]
    shown = [repr(name[:80]) for name in distinct[:limit]]
    return ", ".join([*shown, "..."] if len(distinct) > limit else shown)


def counted(n: int, noun: str) -> str:
    """Put a number before its noun.

    >>> counted(1, "run"), counted(1500, "contig")
    ('1 run', '1,500 contigs')
    """
    return f"{n:,} {noun}{'' if n == 1 else 's'}"
