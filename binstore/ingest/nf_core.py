"""The names of nf-core/mag, in which MEGAHIT-gut1 is the assembly MEGAHIT of the sample gut1."""

import re
from collections.abc import Collection, Iterable

from binstore.formats.catalog import NF_CORE
from binstore.formats.chunks import Chunk
from binstore.ingest.sources import Place

_ASSEMBLER = "(MEGAHIT|SPAdes|SPAdesHybrid|FLYE|METAMDBG)"
_ASSEMBLY = re.compile(f"{_ASSEMBLER}-(.+)")

BIN = (
    rf"^{_ASSEMBLER}-([A-Za-z0-9]+)-(.+?)"
    r"(?:\.\d+(?:_[A-Za-z]\w*)?|_\d+(?:_sub)?|\.(?:unbinned|noclass|tooShort|lowDepth).*|)$"
)
"""A bin's assembler, binner and sample."""


def keeps_whole_names(of_runs: Collection[tuple[str, str | None]], samples: Iterable[str]) -> bool:
    """Say whether a dataset calls its samples as the pipeline calls its assemblies.

    The samples and assemblies of its runs have the first word, so that no run ever moves.
    """
    if any(_ASSEMBLY.fullmatch(sample) for sample, _ in of_runs):
        return True
    is_split = any(re.fullmatch(_ASSEMBLER, assembly or "") for _, assembly in of_runs)
    return not is_split and any(map(_ASSEMBLY.fullmatch, samples))


def by_whole_name(places: Iterable[Place]) -> dict[Place, Place]:
    """Let files that are named as the pipeline names them find the places that its map made."""
    whole = {Place(f"{place.assembly}-{place.sample}", None): place for place in places}
    return {name: place for name, place in whole.items() if _ASSEMBLY.fullmatch(name.sample)}


def with_assembly_apart(chunk: Chunk) -> Chunk:
    layout = chunk.layout
    if layout.format is NF_CORE and (found := _ASSEMBLY.fullmatch(layout.sample or "")):
        return chunk._replace(layout=layout._replace(assembly=found[1], sample=found[2]))
    return chunk
