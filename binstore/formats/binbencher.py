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
MAX_CHARACTERS = 2_000_000_000
_MEMBERS = ("version", "genomes", "sequences", "taxmaps")
_FLAGS = {1: "organism", 2: "virus", 4: "plasmid"}
_RANK_PREFIXES = "sgfocpd"  # By convention, the level above the genomes is the species.
_TOP = "top"
_PIECE_CHARACTERS = 1 << 22
# No quote that ends a name is followed by anything but a space or a comma, so this is in no name.
_BETWEEN_CONTIGS = re.compile(r'\]\s*\]\s*(,)\s*\[\s*"[^\s,]')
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
    with closing(blocks(path, MAX_CHARACTERS)) as content:
        start = next((block.text[:1000] for block in content), "")
    return bool(re.match(r'\s*\{\s*"', start))


def read_reference(path: Path, folder: Path) -> list[Genome]:
    """Return the genomes, and write the long array of contigs into a folder, as shorter arrays.

    DuckDB parses a file of JSON on one core, but several files on all.
    """
    text = "".join(block.text for block in blocks(path, MAX_CHARACTERS))
    spans = dict(_members(path, text))
    for number, piece in enumerate(_pieces(text, *spans.pop("sequences"))):
        (folder / f"{number:04}.json").write_text(piece, encoding="utf-8")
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


def _members(path: Path, text: str) -> Iterator[tuple[str, tuple[int, int]]]:
    """Find where each value lies. None holds an object, so a string before a colon is a key."""
    keys = []
    for name in _MEMBERS:
        if not (found := re.search(rf'"{name}"\s*:', text)):
            cause = f"this is no whole BinBencher reference: it has no {name!r}"
            raise InputError(path, None, cause, _FIX)
        keys.append((found.start(), found.end(), name))
    for (_, start, name), (following, _, _) in pairwise([*sorted(keys), (len(text), 0, "")]):
        yield (
            name,
            (start, max(start, text.rfind("}" if following == len(text) else ",", 0, following))),
        )


def _pieces(text: str, start: int, stop: int) -> Iterator[str]:
    opening = ""
    while found := _BETWEEN_CONTIGS.search(text, start + _PIECE_CHARACTERS, stop):
        yield f"{opening}{text[start : found.start(1)]}]"
        opening, start = "[", found.end(1)
    yield opening + text[start:stop]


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
