"""Lineages of names, as classifiers and people write them."""

import pytest

from binstore.formats.readers import read_binning
from binstore.taxonomy.lineage import parse_lineage

BACILLUS = {"domain": "Bacteria", "genus": "Bacillus"}


def names(label):
    return {taxon.rank: taxon.name for taxon in parse_lineage(label)}


@pytest.mark.parametrize(
    ("label", "taxa"),
    [
        ("-_cellular organisms;-_Bacteria;k_Bacillati;g_Bacillus", BACILLUS),
        ("k__Bacteria|g__Bacillus", BACILLUS),
        ("k__Bacillati;g__Bacillus", {"genus": "Bacillus"}),
        ("f__koll11;s__xy2-1 sp0042", {"family": "koll11", "species": "xy2-1 sp0042"}),
        ("o__Ordo;f__koll11;g__b12", {"order": "Ordo", "family": "koll11", "genus": "b12"}),
        ("g__Vibrio;s__sp0042", {"genus": "Vibrio", "species": "Vibrio sp0042"}),
        ("f__Fam;g__uncultured", {"family": "Fam", "genus": "Fam uncultured"}),
    ],
)
def test_each_name_gets_its_rank(label, taxa):
    assert names(label) == taxa


@pytest.mark.parametrize(
    "text",
    [
        "contig,domain,genus,species\nc1,d__Bacteria,g__Bacillus,s__\n",
        "ID,kingdom,genus,species\nc1,Bacteria,Bacillus,\n",
        "contig,domain,kingdom,genus,species\nc1,Bacteria,Bacillati,Bacillus,NA\n",
        "scaffold,Superkingdom,Family,Genus\nc1,Bacteria,(unassigned),Bacillus\n",
        "# contig,classification,reason,lineage\n"
        "c1,taxid assigned,x,root;d__Bacteria;g__Bacillus*\n",
    ],
)
def test_a_column_for_each_rank_makes_a_lineage(write, text):
    (chunk,) = read_binning(write("taxa.csv", text), "taxon", None)
    contig, label = chunk.text.strip().split("\t")
    assert (contig, names(label)) == ("c1", BACILLUS)


@pytest.mark.parametrize(
    "text",
    [
        "readID\tseqID\ttaxID\tscore\nr1\tNC_1\t21\t9\nr2\tNC_1\t30\t9\n",
        "r1\t21\tspecies\tEscherichia coli\t4\t4\t3\t0.9\nr2\t30\tgenus\tVibrio\t2\t2\t2\t1.0\n",
    ],
    ids=["centrifuge", "mmseqs2"],
)
def test_a_classifier_gives_each_query_its_taxon(write, text):
    (chunk,) = read_binning(write("out.tsv", text), "taxon", None)
    assert [*chunk.layout.first_rows] == [("r1", "21"), ("r2", "30")]


def test_cat_gives_each_contig_the_last_id_of_its_lineage(write):
    text = (
        "# contig\tclassification\treason\tlineage\tlineage scores\n"
        "c1\tno taxid assigned\tno ORFs found\nc2\ttaxid assigned\t2/2\t1;2;30*\t1.00;1.00;0.90\n"
    )
    assert [chunk.text for chunk in read_binning(write("out", text), "taxon", None)] == [
        "c1\t\nc2\t30\n"
    ]
