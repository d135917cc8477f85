"""Notes and progress, on standard error."""

import logging
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import click

_ERASE_LINE = "\r\033[K"
_MAX_NOTES = 12


class _Handler(logging.Handler):
    """Keeps notes, and on a terminal shows the current step on a line that the next overwrites."""

    def __init__(self) -> None:
        super().__init__()
        self.started = time.monotonic()
        self.n_notes = 0

    def emit(self, record: logging.LogRecord) -> None:
        text = printable(record.getMessage())
        if record.levelno >= logging.WARNING:
            self.n_notes += 1
            if self.n_notes <= _MAX_NOTES:
                say(f"{click.style('note:', fg='yellow')} {text}")
        elif sys.stderr.isatty():
            line = f"[{time.monotonic() - self.started:.0f} s] {text}"
            click.echo(
                _ERASE_LINE + line[: shutil.get_terminal_size().columns - 1], nl=False, err=True
            )


@contextmanager
def messages_shown() -> Iterator[None]:
    logger, handler = logging.getLogger("binstore"), _Handler()
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        erase_progress()
        if handler.n_notes > _MAX_NOTES:
            say(f"({handler.n_notes - _MAX_NOTES:,} more notes are not shown)")


def say(text: str) -> None:
    """Tell the user what was done."""
    erase_progress()
    click.echo(text, err=True)


def erase_progress() -> None:
    if sys.stderr.isatty():
        click.echo(_ERASE_LINE, nl=False, err=True)


def printable(text: str) -> str:
    """Spell out control characters, which could otherwise rewrite the terminal."""
    return (
        text
        if text.isprintable()
        else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
    )
