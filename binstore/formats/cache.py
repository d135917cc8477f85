"""Files that are slow to make and the same for every database, kept in the user's cache folder."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from binstore.errors import BinstoreError
from binstore.formats.drafts import replacing


def cached(name: str, make: Callable[[], bytes]) -> bytes:
    """Return what ``make`` returns. The name must change whenever that would."""
    folder = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111
    file = folder / "binstore" / name
    with suppress(OSError):
        return file.read_bytes()
    content = make()
    with suppress(OSError, BinstoreError):
        file.parent.mkdir(parents=True, exist_ok=True)
        with replacing(file) as draft:
            draft.write_bytes(content)
    return content
