"""Saying which folder is full, as the errors of a failed write do not."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from binstore.errors import BinstoreError

_REASONS = [os.strerror(code) for code in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)]


def lack_of_space(error: BaseException) -> str | None:
    """Return the system's reason if a write found no room. DuckDB passes it on only as text."""
    if isinstance(error, BinstoreError):
        return None
    return next((reason.lower() for reason in _REASONS if reason in str(error)), None)


@contextmanager
def writing_to(place: Path | str, scratch: Path | None = None) -> Iterator[None]:
    """Turn a lack of space into a refusal that names the place, or else the scratch folder.

    Python's own errors name no file. Where there is a scratch folder, they are about that.
    """
    try:
        yield
    except Exception as error:
        if not (reason := lack_of_space(error)):
            raise
        if scratch and (isinstance(error, OSError) or str(scratch) in str(error)):
            cause = f"there is no room for temporary files in {scratch.parent} ({reason})"
            fix = "Free some space there, or set TMPDIR to a folder on a larger disk."
            raise BinstoreError(cause, fix) from error
        cause = f"there is no room to write to {place} ({reason})"
        raise BinstoreError(cause, "Free some space in that folder, or write elsewhere.") from error
