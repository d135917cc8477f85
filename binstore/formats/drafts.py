"""Writing results without harming what is already on disk."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from binstore.errors import BinstoreError
from binstore.formats.full_disk import writing_to


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a draft to write, which takes the place of ``path`` only once it is whole."""
    target = path.resolve()  # Through a link, replace the file and keep the link.
    if not target.parent.is_dir():
        raise BinstoreError(f"there is no folder {str(path.parent)!r}", "Create it first.")
    if target.exists() and not target.is_file():
        raise BinstoreError(f"{path} is not a regular file", "Give the name of a file to write.")
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        with writing_to(target):
            yield draft
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
