"""The rules of formats in which a row is not simply one contig in one bin."""

import re
from collections.abc import Iterator

Row = dict[str, str]
"""A row's cells by field. ``last`` is its last cell."""

LINEAGE_RANKS = ("domain", "phylum", "class", "order", "family", "genus", "species")
LIST_SEPARATOR = re.compile(r"[,; ]+")
_RANK_PREFIX = re.compile("^[a-z]{1,2}__")


def mob_recon(row: Row) -> Iterator[Row]:
    contig = row["contig"].removeprefix(row.get("file", "") + "|")
    yield {
        # Older releases join the description, such as length=900 or [topology=circular], on.
        "contig": re.sub(r"[_|]\[?[A-Za-z]+=.*", "", contig),
        "bin": row["bin"] if row.get("molecule", "plasmid").lower() == "plasmid" else "",
        "length": row.get("length", ""),
    }


def plasbin_flow(row: Row) -> Iterator[Row]:
    # Older releases double some tabs, so the contigs may be in any later column.
    for item in row["last"].split(","):
        contig, _, multiplicity = item.strip().rpartition(":")
        if float(multiplicity) >= 1:
            yield {"contig": contig, "bin": row["bin"]}


def hyasp(row: Row) -> Iterator[Row]:
    links = (re.sub(r"[+-]$", "", link.strip()) for link in row["contig"].split(","))
    return ({"contig": contig, "bin": row["bin"]} for contig in dict.fromkeys(links))


def contig_list(row: Row) -> Iterator[Row]:
    contigs = filter(None, LIST_SEPARATOR.split(row["contig"]))
    return ({"contig": contig, "bin": row["bin"]} for contig in contigs)


def cat(row: Row) -> Iterator[Row]:
    """CAT lists the ids from the root down, or GTDB's names, and stars some of them."""
    is_unassigned = row["verdict"].lower().startswith(("no taxid", "unclassified"))
    lineage = "" if is_unassigned else row["bin"].replace("*", "")
    lowest = lineage.rpartition(";")[2]
    yield {"contig": row["contig"], "bin": lowest if lowest.isdecimal() else lineage}


def ranks_in_columns(row: Row) -> Iterator[Row]:
    """Join a column for each rank into a lineage. The cells may have their prefixes already."""
    if "genus" not in row:
        raise KeyError("genus")
    ranks = [rank for rank in ("domain", "kingdom", *LINEAGE_RANKS[1:]) if rank in row]
    steps = (f"{rank[0]}__{_RANK_PREFIX.sub('', row[rank])}" for rank in ranks)
    yield {**row, "bin": ";".join(steps)}
