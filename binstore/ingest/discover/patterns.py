"""Paths with placeholders, such as results/{sample}/{run}_bins.tsv."""

import glob
import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from binstore.errors import InputError

_WILDCARD = re.compile(r"(\{[A-Za-z_]\w*\}|\*)", re.ASCII)


class Match(NamedTuple):
    path: Path
    values: dict[str, str]
    """What each placeholder stood for."""


def is_pattern(text: str) -> bool:
    return bool(_WILDCARD.search(text)) and not Path(text).exists()


def fill(pattern: str, values: Mapping[str, str]) -> str:
    """Put values in place of their placeholders, and leave the others."""
    return _WILDCARD.sub(lambda found: values.get(found[0][1:-1], found[0]), pattern)


def expand(text: str, samples: Collection[str] = ()) -> list[Match]:
    """List what a path or pattern names. Known samples settle where {sample} ends."""
    pattern = Path(text).expanduser() if text.startswith("~/") else Path(text)
    if not is_pattern(str(pattern)):
        if not pattern.exists():
            raise InputError(text, None, "no such file or folder", "Check the path.")
        if not (pattern.is_file() or pattern.is_dir()):
            raise InputError(text, None, "a pipe cannot be read twice", "Save it to a file first.")
        return [Match(pattern, {})]
    pieces = _WILDCARD.split(str(pattern))
    wild = "".join("*" if n % 2 else glob.escape(piece) for n, piece in enumerate(pieces))
    shortest, longest = _regex(pieces, "[^/]+?"), _regex(pieces, "[^/]+")
    matches = []
    only_folders = "/" if text.endswith("/") else ""
    for name in sorted(glob.glob(wild + only_folders)):  # noqa: PTH207 (it may be absolute)
        path = Path(name)
        if found := shortest.fullmatch(path.as_posix()):
            other = longest.fullmatch(found.string) if len(pieces) > 3 else None
            if other and other.groupdict() != found.groupdict():
                found = _by_sample(path, pieces, samples, [found, other])
            matches.append(Match(path, found.groupdict()))
    if not matches:
        what = "folder" if only_folders else "file"
        raise InputError(text, None, f"no {what} matches this pattern", "Check the path.")
    return matches


def split_label(text: str) -> tuple[str | None, str]:
    """Split LABEL=PATH, unless the whole is a path with = in it."""
    label, equals, path = text.partition("=")
    if not (equals and label and path):
        return None, text
    try:
        expand(text)
    except InputError:
        if "/" not in label or Path(path).exists():
            return label, path
    return None, text


def _regex(pieces: list[str], value: str, sample: str | None = None) -> re.Pattern[str]:
    parts = []
    for n, piece in enumerate(pieces):
        name = piece[1:-1]
        if n % 2 == 0:
            parts.append(re.escape(piece.replace("\\", "/")))
        elif piece == "*":
            parts.append("[^/]*?")
        elif piece in pieces[:n]:
            parts.append(f"(?P={name})")
        else:
            parts.append(
                f"(?P<{name}>{re.escape(sample) if sample and name == 'sample' else value})"
            )
    return re.compile("".join(parts))


def _by_sample(
    path: Path, pieces: list[str], samples: Collection[str], readings: list[re.Match[str]]
) -> re.Match[str]:
    """Split a name such as gut_1_metabat_2 at the longest known sample."""
    for sample in sorted((name for name in samples if name in str(path)), key=len, reverse=True):
        found, other = (_regex(pieces, v, sample).fullmatch(str(path)) for v in ("[^/]+?", "[^/]+"))
        if found and other and found.groupdict() == other.groupdict():
            return found
    cause = f"the pattern fits in two ways: {' or '.join(str(r.groupdict()) for r in readings)}"
    raise InputError(path, None, cause, "List the files in a sample sheet, and use --sheet.")
