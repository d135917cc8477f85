"""Looking up ids in a dump of the NCBI taxonomy."""

from functools import cache
from pathlib import Path

from binstore.errors import InputError
from binstore.taxonomy.dump import GET_ONE, open_dump
from binstore.taxonomy.lineage import NEW_DEPTHS, OLD_DEPTHS, Lineage, Taxon


class Taxonomy:
    """Works out each node's lineage once, from its parent's."""

    def __init__(self, dump: Path, scratch: Path) -> None:
        self._nodes, self._names, self._merged = open_dump(dump, scratch)
        self._node = cache(self._nodes.rows)
        is_old = self._nodes.text.find(b"superkingdom") >= 0
        self._depths = OLD_DEPTHS if is_old else NEW_DEPTHS
        self._found: dict[int, Lineage] = {}

    def lineage(self, taxid: int) -> Lineage | None:
        """Return the ranked taxa from the top down to an id or its successor; None if unknown."""
        if taxid in self._found or self._node(taxid):
            return self._of_node(taxid)
        successors = [int(row[0]) for row in self._merged.rows(taxid)]
        return next((self._of_node(new) for new in successors if self._node(new)), None)

    def _of_node(self, taxid: int) -> Lineage:
        ranks: dict[int, str] = {}
        while taxid not in self._found:
            rows = self._node(taxid)
            if taxid in ranks or not rows:
                fault = "is its own ancestor" if rows else "is a parent, but has no row"
                raise InputError(self._nodes.shown, None, f"{taxid} {fault}", GET_ONE)
            parent, ranks[taxid] = int(rows[0][0]), rows[0][1]
            if parent == taxid:
                self._found[taxid] = ()
            taxid = parent
        lineage = self._found[taxid]
        for taxid, rank in reversed(ranks.items()):
            self._found[taxid] = lineage = self._extended(lineage, taxid, rank)
        return lineage

    def _extended(self, above: Lineage, taxid: int, rank: str) -> Lineage:
        if rank == "no rank" and above and above[-1].rank == "species":
            rank = "strain"
        depth = self._depths.get(rank, 0)
        if depth <= (above[-1].depth if above else 0):
            return above
        names = (row[0] for row in self._names.rows(taxid) if row[-1] == "scientific name")
        return (*above, Taxon(rank, depth, taxid, next(names, str(taxid))))
