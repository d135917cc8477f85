"""Writing pages and charts. Each is signed, and only a signed file is ever replaced."""

import zlib
from pathlib import Path

from binstore.errors import BinstoreError
from binstore.formats.drafts import replacing

_SIGNATURE = b"Drawn by binstore"
_TAIL_BYTES = 128


def require_replaceable(path: Path) -> None:
    if not path.is_file() or not (size := path.stat().st_size):
        return
    with path.open("rb") as file:
        file.seek(max(size - _TAIL_BYTES, 0))
        if _SIGNATURE not in file.read():
            raise BinstoreError(
                f"{path} exists, and is not a page or chart that binstore wrote",
                "It was left as it is. Give another name, or delete it first.",
            )


def write_signed(path: Path, content: bytes) -> None:
    require_replaceable(path)
    with replacing(path) as draft:
        draft.write_bytes(_signed(content))


def _signed(content: bytes) -> bytes:
    """Add the signature near the end, as a comment of the file's format."""
    if content.startswith(b"\x89PNG"):
        text = b"Comment\0" + _SIGNATURE
        chunk = len(text).to_bytes(4) + b"tEXt" + text + zlib.crc32(b"tEXt" + text).to_bytes(4)
        return content[:-12] + chunk + content[-12:]  # The last 12 bytes are the closing chunk.
    if content.startswith(b"%PDF"):
        body, keyword, tail = content.rpartition(b"startxref")
        return body + b"%" + _SIGNATURE + b"\n" + keyword + tail
    return content + b"\n<!-- " + _SIGNATURE + b" -->\n"
