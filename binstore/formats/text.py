"""Files as text: decompressed, decoded and cut into blocks of whole lines."""

import hashlib
import io
import json
from collections.abc import Generator, Iterator
from itertools import batched
from pathlib import Path
from typing import Literal, NamedTuple, cast

lazy from xopen import xopen

from binstore.errors import InputError

COMPRESSIONS: tuple[Literal["gz", "bz2", "xz", "zst"], ...] = "gz", "bz2", "xz", "zst"
MAX_TABLE_LINE = 1_000_000
MAX_SEQUENCE_LINE = 250_000_000
MAX_SMALL_FILE = 100_000_000
_BLOCK = 1 << 18  # Small enough to stay in the cache through several passes.


class Block(NamedTuple):
    text: str
    """Whole lines, each ending in a line feed."""
    lines: range
    """Their numbers in the file, from 1."""


def blocks(path: Path, max_line: int | None = MAX_TABLE_LINE) -> Generator[Block]:
    """Yield a file's text, whatever its compression, Unicode form and line ends.

    Without ``max_line``, a block may end within a line.
    """
    line = 1
    try:
        if path.suffix[1:] in COMPRESSIONS and not path.stat().st_size:
            raise EOFError("it is empty")
        with xopen(path, "rb", threads=0) as raw:
            encoding = json.detect_encoding(cast(io.BufferedReader, raw).peek(4)[:4])
            stream = io.TextIOWrapper(raw, encoding)
            while text := stream.read(_BLOCK):
                if max_line is not None:
                    text += stream.readline(max_line + 1)
                    text += "" if text.endswith("\n") else "\n"
                block = Block(text, range(line, line + text.count("\n")))
                yield checked(path, block, max_line)
                line = block.lines.stop
    except InputError, MemoryError:
        raise
    except UnicodeDecodeError as error:
        raise _not_text(path, line + error.object.count(b"\n", 0, error.start)) from error
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise unreadable(path, error) from error
    except Exception as error:  # Each decompressor has exceptions of its own.
        cause = f"the compressed file is cut short or damaged ({error})"
        raise InputError(path, None, cause, "Copy or download it again.") from error


def enlarged(content: Iterator[Block], factor: int) -> Iterator[Block]:
    """Join blocks, so many at a time."""
    for several in batched(content, factor, strict=False):
        texts, lines = zip(*several, strict=True)
        yield Block("".join(texts), range(lines[0].start, lines[-1].stop))


def checked(path: Path, block: Block, max_line: int | None) -> Block:
    """Refuse what is no text, or ends in too long a line. Only the last line can be that long."""
    text, lines = block
    if "\0" in text:
        raise _not_text(path, lines.start + text.count("\n", 0, text.index("\0")))
    if max_line is not None and len(text) - text.rfind("\n", 0, -1) - 2 > max_line:
        cause = f"the line is longer than {max_line:,} characters"
        raise InputError(path, lines[-1], cause, "Check that this is the file you meant.")
    return block


def _not_text(path: Path, line: int) -> InputError:
    fix = "Save a spreadsheet as 'CSV UTF-8', unpack a zip or tar archive, or convert with iconv."
    return InputError(path, line, "this is not UTF-8 or UTF-16 text", fix)


def unreadable(path: Path, error: OSError) -> InputError:
    return InputError(path, None, str(error.strerror).lower(), "Check the path.")


def numbered_lines(path: Path, max_line: int = MAX_TABLE_LINE) -> Iterator[tuple[int, str]]:
    """Yield a file's lines, without their ends, each after its number."""
    for text, lines in blocks(path, max_line):
        yield from zip(lines, text.split("\n"), strict=False)


def small_file(path: Path) -> list[str]:
    """Return the lines of a file that is read whole, such as a sample sheet."""
    pieces, size = [], 0
    for text, lines in blocks(path):
        pieces.append(text)
        if (size := size + len(text)) > MAX_SMALL_FILE:
            cause = f"the file is longer than {MAX_SMALL_FILE:,} characters"
            raise InputError(path, lines[-1], cause, "Check that this is the file you meant.")
    return "".join(pieces).split("\n")


def sha256(path: Path) -> str:
    try:
        with io.FileIO(path) as file:
            digest = hashlib.sha256()  # file_digest would clear a large buffer for each small file.
            while block := file.read(_BLOCK):
                digest.update(block)
            return digest.hexdigest()
    except OSError as error:
        raise unreadable(path, error) from error
