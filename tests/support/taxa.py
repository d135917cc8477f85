"""A small taxonomy with invented ids, and files that use it."""

from tests.support.basics import table

NODES = [
    (1, 1, "no rank", "root"),
    (5, 1, "no rank", "cellular organisms"),
    (2, 5, "superkingdom", "Bacteria"),
    (3, 2, "kingdom", "Pseudomonadati"),
    (10, 3, "phylum", "Pseudomonadota"),
    (20, 10, "genus", "Escherichia"),
    (21, 20, "species", "Escherichia coli"),
    (22, 20, "species", "Escherichia albertii"),
    (23, 21, "subspecies", "Escherichia coli alpha"),
    (24, 23, "no rank", "Escherichia coli K-12"),
    (25, 24, "no rank", "Escherichia coli K-12 MG1655"),
    (30, 10, "genus", "Vibrio"),
    (31, 30, "species", "Vibrio cholerae"),
    (40, 2, "phylum", "Unused"),
]
MERGED = [(91, 21)]

CONTIGS = [
    ("c1", "coli_1", 25, 4000),
    ("c2", "coli_2", 21, 3000),
    ("c3", "albertii", 22, 1000),
    ("c4", "cholerae", 31, 1500),
    ("c5", "vibrio", 30, 500),
]
TRUTH = table("@@SEQUENCEID BINID TAXID LENGTH", CONTIGS)


def dump_files(nodes=NODES, merged=MERGED):
    def rows(entries):
        return "".join("\t|\t".join(map(str, entry)) + "\t|\n" for entry in entries)

    return {
        "nodes.dmp": rows((*node[:3], "", 0, 1) for node in nodes),
        "names.dmp": rows(
            (node[0], name, "", kind)
            for node in nodes
            for name, kind in [("A synonym", "synonym"), (node[3], "scientific name")]
        ),
        "merged.dmp": rows(merged),
    }


def write_dump(write, folder="taxdump", **content):
    paths = [write(f"{folder}/{name}", text) for name, text in dump_files(**content).items()]
    return paths[0].parent


def assignments(**taxids):
    return table("@@SEQUENCEID TAXID", taxids.items())
