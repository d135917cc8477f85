"""Ranks, and the two ways in which files name a taxon: by NCBI id and by lineage."""

import re
from typing import NamedTuple

from binstore.formats.rewrites import LINEAGE_RANKS

_BELOW_KINGDOM = (*LINEAGE_RANKS[1:], "strain")

OLD_DEPTHS = {rank: depth for depth, rank in enumerate(("superkingdom", *_BELOW_KINGDOM), 1)}
NEW_DEPTHS = {"cellular root": 1, "acellular root": 1, "domain": 2, "realm": 2, "kingdom": 3} | {
    rank: depth for depth, rank in enumerate(_BELOW_KINGDOM, 4)
}
"""The ranks that are scored, with their levels, before and since NCBI gave up superkingdoms."""

RANKS = ("superkingdom", *NEW_DEPTHS)
"""Every rank, from the top."""

UNCLASSIFIED = ("0", "unclassified (taxid 0)")

TAXON_ID = r"(?:(-?\d{1,18})(?:\.0)?|.* \(taxid (\d{1,18})\))"
"""A label that is an id, which one of the two groups holds. Both Python and DuckDB apply it."""

_STEP = re.compile(r"([a-z]{1,2}|-)__?(?:[a-z]{1,2}__)?(.*)", re.IGNORECASE)
_PREFIXES = {rank[0]: rank for rank in LINEAGE_RANKS} | {"sk": "domain", "t": "strain"}
_DOMAINS = {"bacteria", "archaea", "eukaryota", "eukarya", "viruses"}
"""These are domains under any prefix: Greengenes writes k__Bacteria, and MMseqs2 -_Bacteria."""
_NAMED_DEPTHS = {**OLD_DEPTHS, "domain": 1}
_NO_NAME = re.compile(
    r"[_ (]*(unclassified( bacteria| archaea)?|unassigned|unknown|no support|not classified"
    r"|n/?a|nan|none|root|-|)[_)]*",
    re.IGNORECASE,
)


class Taxon(NamedTuple):
    rank: str
    depth: int
    taxid: int | None
    name: str


Lineage = tuple[Taxon, ...]


def taxid_of(label: str) -> int | None:
    """Return the id that a label holds, if it is not a lineage.

    >>> taxid_of("562"), taxid_of("Bacteria (taxid 2)"), taxid_of("d__Bacteria")
    (562, 2, None)
    """
    found = re.fullmatch(TAXON_ID, label)
    return int(found[1] or found[2]) if found else None


def parse_lineage(label: str) -> Lineage | None:
    """Read names that carry their ranks as prefixes; None if the label is no such thing.

    >>> [taxon.name for taxon in parse_lineage("k__Bacteria; f__; g__Escherichia; s__coli")]
    ['Bacteria', 'Escherichia', 'Escherichia coli']
    """
    if taxid_of(label) == 0:
        return ()
    taxa: list[Taxon] = []
    for step in map(str.strip, re.split(r"[;|]", label)):
        if _NO_NAME.fullmatch(step):
            continue
        if not (found := _STEP.fullmatch(step)):
            return None
        name = found[2].strip()
        rank = _PREFIXES.get(found[1].lower(), "domain" if name.lower() in _DOMAINS else None)
        if not rank or _NO_NAME.fullmatch(name) or any(rank == taxon.rank for taxon in taxa):
            continue
        if taxa and _needs_parent(name, rank):
            name = f"{taxa[-1].name} {name}"
        taxa.append(Taxon(rank, _NAMED_DEPTHS[rank], None, name))
    return tuple(sorted(taxa, key=lambda taxon: taxon.depth))


def _needs_parent(name: str, rank: str) -> bool:
    """An epithet, or "uncultured bacterium", is no whole name; GTDB's "mle1-7 sp0001" is."""
    is_epithet = rank in ("species", "strain") and " " not in name
    is_code = any(map(str.isdecimal, name.partition(" ")[0]))
    return name[0].islower() and (is_epithet or not is_code)
