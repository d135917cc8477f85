"""BinBencher's reference: a JSON object with the members genomes, sequences and taxmaps."""

import json
import re
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from binstore.errors import InputError
from binstore.formats.text import blocks

FORMAT = "binbencher"
_MEMBERS = ("version", "genomes", "sequences", "taxmaps")
_FLAGS = {1: "organism", 2: "virus", 4: "plasmid"}
_RANK_PREFIXES = "sgfocpd"  # By convention, the level above the genomes is the species.
_TOP = "top"
_PIECE_CHARACTERS = 1 << 22
_MAX_PIECE_CHARACTERS = 500_000_000
_KEY = re.compile(rf'"({"|".join(_MEMBERS)})"\s*:')
"""No member holds an object, so a string before a colon is a key."""
_BETWEEN_ITEMS = re.compile(r'\]\s*\]\s*(,)\s*\[\s*"[^\s,]')
"""A contig's or source's name is followed by a comma, so this quote does not end one."""
_FIX = "Give a reference of version 2, as `binbench makeref` writes it."


class Genome(NamedTuple):
    name: str
    group: str | None
    """Its flags, as in "virus+plasmid"."""
    sources: list[tuple[str, int]]
    clades: list[str]
    """From its parent upwards."""

    @property
    def lineage(self) -> str:
        steps = zip(_RANK_PREFIXES, self.clades, strict=False)
        return ";".join(reversed([f"{r}__{re.sub('[;|]', '_', c)}" for r, c in steps if c != _TOP]))


def is_reference(path: Path) -> bool:
    with closing(blocks(path, max_line=None)) as content:
        start = next((block.text[:1000] for block in content), "")
    return bool(re.match(r'\s*\{\s*"', start))


def read_reference(path: Path, folder: Path) -> list[Genome]:
    """Return the genomes, and write the long array of contigs into a folder, as shorter arrays.

    DuckDB parses a file of JSON on one core, but several files on all.
    """
    text = _without_most_contigs(path, folder)
    spans = dict(_members(path, text))
    (folder / "rest.json").write_text(text[slice(*spans.pop("sequences"))], encoding="utf-8")
    members = {name: _decoded(path, text, *span) for name, span in spans.items()}
    if members["version"] != 2:
        raise InputError(path, None, f"the reference has version {members['version']!r}", _FIX)
    try:
        return _genomes(members["genomes"], [dict(level) for level in members["taxmaps"]])
    except KeyError as error:
        raise InputError(path, None, f"the taxmaps give {error} no parent", _FIX) from error
    except (TypeError, ValueError) as error:
        cause = f"the genomes or taxmaps are not as BinBencher writes them ({error})"
        raise InputError(path, None, cause, _FIX) from error


def _without_most_contigs(path: Path, folder: Path) -> str:
    """Move the pieces that hold only contigs into files. Their line ends stay, for messages."""
    kept: list[str] = []
    member = ""
    for number, piece in enumerate(_pieces(path)):
        keys = _KEY.findall(piece) if ":" in piece else []
        if member == "sequences" and not keys and piece.rstrip().endswith("]"):
            (folder / f"{number:04}.json").write_text(f"[{piece}]", encoding="utf-8")
            kept.append("\n" * piece.count("\n"))
        else:
            kept.append(f",{piece}" if number else piece)
            member = keys[-1] if keys else member
    return "".join(kept)


def _pieces(path: Path) -> Iterator[str]:
    """Cut the text at some of the commas between two contigs or genomes."""
    text = ""
    for block in blocks(path, max_line=None):
        start, searched = 0, len(text)
        text += block.text
        while found := _BETWEEN_ITEMS.search(text, max(searched, start + _PIECE_CHARACTERS)):
            yield text[start : found.start(1)]
            start = found.end(1)
        text = text[start:]
        if len(text) > _MAX_PIECE_CHARACTERS:
            cause = f"there is no contig or genome in {_MAX_PIECE_CHARACTERS:,} characters"
            raise InputError(path, block.lines.start, cause, _FIX)
    yield text


def _members(path: Path, text: str) -> Iterator[tuple[str, tuple[int, int]]]:
    """Find where each value lies. A key that comes again ends up in one, as damage."""
    found = {key[1]: key for key in reversed([*_KEY.finditer(text)])}
    keys = sorted((*key.span(), name) for name, key in found.items())
    for name in _MEMBERS:
        if name not in found:
            cause = f"this is no whole BinBencher reference: it has no {name!r}"
            raise InputError(path, None, cause, _FIX)
    if not text.rstrip().endswith("}"):
        raise InputError(path, text.count("\n") + 1, "the JSON is damaged or cut short", _FIX)
    for (_, start, name), (following, _, _) in pairwise([*keys, (len(text), 0, "")]):
        yield (
            name,
            (start, max(start, text.rfind("}" if following == len(text) else ",", 0, following))),
        )


def _decoded(path: Path, text: str, start: int, stop: int) -> Any:
    try:
        return json.loads(text[start:stop])
    except json.JSONDecodeError as error:
        line = text.count("\n", 0, start + error.pos) + 1
        raise InputError(path, line, f"the JSON is damaged: {error.msg}", _FIX) from error


def _genomes(listed: list[Any], parents: list[dict[str, str]]) -> list[Genome]:
    genomes = []
    for name, flags, sources in listed:
        clades = [name]
        for level in parents:
            clades.append(level[clades[-1]])
        group = "+".join(flag for bit, flag in _FLAGS.items() if flags & bit)
        lengths = [(str(source), int(length)) for source, length in sources]
        genomes.append(Genome(str(name), group or None, lengths, [*map(str, clades[1:])]))
    if not parents or len({genome.clades[-1] for genome in genomes}) > 1:
        return [genome._replace(clades=[*genome.clades, _TOP]) for genome in genomes]
    return genomes
