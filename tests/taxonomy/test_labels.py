"""Taxonomic labels as the truth of a genome dataset, and as must-link constraints."""

from itertools import combinations

import pytest

import binstore
from binstore.errors import BinstoreError
from binstore.operations import constraints
from tests.support.basics import RUN as OTHER_RUN
from tests.support.basics import TRUTH as OTHER_TRUTH
from tests.support.basics import records, rows, snapshot, table
from tests.support.taxa import CONTIGS, NODES, TRUTH, assignments, write_dump

RUN = "contig\tbin\nc1\tx\nc2\tx\nc3\ty\nc4\ty\nc5\ty\n"
KRAKEN = "".join(
    f"{'C' if taxid else 'U'}\t{contig}\t{taxid}\t{length}\t0:1\n"
    for (contig, _, _, length), taxid in zip(CONTIGS, [25, 91, 0, 31, 30], strict=True)
)
ABOVE = "Proteobacteria,Gammaproteobacteria,Some order,Some family"
TAXAASSIGN = f"""c1,{ABOVE},Escherichia,Escherichia coli
c2,{ABOVE},Escherichia,Escherichia coli
c4,{ABOVE},Vibrio,Vibrio cholerae
c5,{ABOVE},Vibrio,__Unclassified__
"""


@pytest.fixture
def labelled(db, write):
    run, labels, dump = write("one.tsv", RUN), write("kraken.txt", KRAKEN), write_dump(write)
    db.ingest("real", run, truth=labels, truth_rank="species", taxonomy=dump)
    return db


@pytest.fixture
def simulated(db, write):
    db.ingest("sim", write("one.tsv", RUN), truth=write("truth.binning", TRUTH))
    return db


def genomes(db, scoring="default"):
    query = f"SELECT genome, size_bp FROM genomes WHERE scoring = '{scoring}' AND NOT excluded"
    return dict(rows(db, query))


def test_labels_score_as_the_truth_that_they_amount_to(labelled, write, tmp_path):
    lengths = write("lengths.tsv", table("contig length", [(c[0], c[3]) for c in CONTIGS]))
    truth = "contig,genome\nc1,Escherichia coli\nc2,Escherichia coli\nc4,Vibrio cholerae\n"
    plain, named = (binstore.connect(tmp_path / name) for name in ("plain.db", "named.db"))
    plain.ingest("real", "one.tsv", truth=write("plain.csv", truth), contigs=lengths)
    labels = write("x_ASSIGNMENTS.csv", TAXAASSIGN)
    named.ingest("real", "one.tsv", truth=labels, truth_rank="species", contigs=lengths)
    for view in ("scores", "bins", "genomes", "contingency", "leaderboard"):
        assert snapshot(labelled)[view] == snapshot(named)[view] == snapshot(plain)[view]
    assert rows(labelled, "SELECT unlabelled_seq, unlabelled_bp FROM scores") == [(0.4, 0.15)]


def test_the_labelled_share_is_told(db, write, caplog):
    labels = write("kraken.txt", KRAKEN)
    db.ingest("real", truth=labels, truth_rank="species", taxonomy=write_dump(write))
    assert "3 of 5 contigs (60.0%) have a species" in caplog.text


def test_labels_serve_other_ranks_and_scorings_without_the_dump(labelled):
    labelled.score("genus", truth_rank="genus")
    labelled.score("no coli", exclude_genomes=["Escherichia coli"])
    assert genomes(labelled, "genus") == {"Escherichia": 7000, "Vibrio": 2000}
    assert genomes(labelled, "no coli") == {"Vibrio cholerae": 1500}


def test_the_same_file_at_another_rank_replaces_the_truth(db, write):
    run, truth, dump = write("one.tsv", RUN), write("truth.binning", TRUTH), write_dump(write)
    for rank, n_genomes in [("species", 3), ("genus", 2), (None, 5)]:
        db.ingest("d", run, truth=truth, truth_rank=rank, taxonomy=dump, reread=rank is None)
        assert len(genomes(db)) == n_genomes


def test_labels_need_a_rank_that_they_reach(simulated, write):
    write_dump(write)
    for options, message in [
        ({}, "a taxon, not a bin"),
        ({"truth_rank": "species"}, "--taxonomy"),
        ({"truth_rank": "order", "taxonomy": "taxdump"}, "no label reaches the rank 'order'"),
        ({"truth_rank": "specie"}, "Did you mean 'species'"),
        ({"truth_rank": "species", "kind": "plasmid"}, "genome dataset"),
    ]:
        with pytest.raises(BinstoreError, match=message):
            simulated.ingest("real", truth=write("kraken.txt", KRAKEN), **options)


def test_species_level_tells_mixed_strains_from_contamination(simulated, write):
    simulated.score("species", truth_rank="species", taxonomy=write_dump(write))
    assert rows(simulated, "SELECT scoring, bin, genome, purity_bp FROM bins ORDER BY ALL") == [
        ("default", "x", "coli_1", 4 / 7),
        ("default", "y", "cholerae", 0.5),
        ("species", "x", "Escherichia coli", 1),
        ("species", "y", "Vibrio cholerae", 0.5),
    ]
    assert genomes(simulated, "species")["vibrio"] == 500


def test_taxa_of_one_name_stay_apart(simulated, write):
    nodes = [(*node[:3], "Twin" if node[2] == "genus" else node[3]) for node in NODES]
    simulated.score("genus", truth_rank="genus", taxonomy=write_dump(write, nodes=nodes))
    assert genomes(simulated, "genus") == {"Twin (20)": 8000, "Twin (30)": 2000}


def test_a_scoring_by_rank_covers_only_datasets_with_taxa(simulated, write):
    simulated.ingest("bare", write("b.tsv", OTHER_RUN), truth=write("t.tsv", OTHER_TRUTH))
    with pytest.raises(BinstoreError, match="--taxonomy"):
        simulated.score("species", truth_rank="species")
    with pytest.raises(BinstoreError, match="no truth of a genome dataset has a taxon"):
        simulated.score("species", dataset="bare", truth_rank="species")
    assert simulated.score("species", truth_rank="species", taxonomy=write_dump(write)) == 1


def test_a_later_truth_with_new_ids_is_not_scored_without_the_dump(simulated, write):
    simulated.score("species", truth_rank="species", taxonomy=write_dump(write))
    with pytest.raises(BinstoreError, match="--taxonomy"):
        simulated.ingest("sim", truth=write("truth.binning", TRUTH.replace("\t25\t", "\t24\t")))


def test_real_taxaassign_output_is_a_truth(db, write, reference):
    labels = reference / "formats/taxaassign/test_ASSIGNMENTS.csv"
    contigs = [(f"seq{n}", 100) for n in range(1, 11)]
    run = write("one.tsv", table("contig bin", [(name, "x") for name, _ in contigs]))
    lengths = write("lengths.tsv", table("contig length", contigs))
    db.ingest("real", run, truth=labels, truth_rank="genus", contigs=lengths)
    assert records(db, "FROM scores")[0]["precision_seq"] == 0.3
    assert len(genomes(db)) == 7


@pytest.fixture
def classified(simulated, write):
    run = write("guess.txt", assignments(c1=21, c2=25, c3=21, c4=31, c5=31))
    simulated.ingest("t", run, truth="truth.binning", kind="taxon", taxonomy=write_dump(write))
    return simulated


def test_constraints_link_every_pair_of_a_taxon(classified, cli):
    done = cli("constraints", "--dataset", "t", "--run", "guess")
    pairs = [*combinations(["c1", "c2", "c3"], 2), ("c4", "c5")]
    assert done.stdout == "".join(f"{a},{b},1\n" for a, b in pairs)
    assert "accuracy 0.3333, over the 3 pairs" in done.stderr


def test_constraints_are_judged_by_rank_or_by_genome(classified):
    options = {"dataset": "t", "run": "guess", "force": True}
    assert classified.constraints("a.csv", rank="genus", **options)[-2:] == (4, 1)
    assert classified.constraints("a.csv", against="sim", **options)[-2:] == (4, 0)
    assert classified.constraints("a.csv", min_length=2000, **options) == (1, 2, 1, "t", 1, 1)


def test_constraints_from_labels_that_are_the_truth_have_no_accuracy(labelled, tmp_path):
    assert labelled.constraints("links.csv", dataset="real").accuracy is None
    assert (tmp_path / "links.csv").read_text() == "c1,c2,1\n"


def test_constraints_replace_no_input_and_have_a_limit(labelled, tmp_path, monkeypatch):
    with pytest.raises(BinstoreError, match="one of its inputs"):
        labelled.constraints("kraken.txt", dataset="real", force=True)
    monkeypatch.setattr(constraints, "MAX_PAIRS", 1)
    with pytest.raises(BinstoreError, match="2 pairs, and the limit is 1"):
        labelled.constraints("links.csv", dataset="real", rank="genus")
    assert not (tmp_path / "links.csv").exists()


def test_constraints_take_one_assembly_of_a_sample(db, write):
    for assembly, n_contigs in {"short": 3, "long": 2}.items():
        write(
            f"{assembly}/r.tsv", table("contig lineage", [(n, "s__X y") for n in range(n_contigs)])
        )
    db.ingest("d", "{assembly}/{run}.tsv", kind="taxon", sample="s")
    with pytest.raises(BinstoreError, match="--assembly"):
        db.constraints("links.csv", dataset="d", run="r")
    assert db.constraints("links.csv", dataset="d", run="r", assembly="short").n_pairs == 3


def test_names_that_solidbin_would_misread_are_refused(db, write):
    db.ingest("t", write("one.txt", "contig\tlineage\nc#1\ts__A b\nc2\ts__A b\n"), kind="taxon")
    with pytest.raises(BinstoreError, match="'c#1'"):
        db.constraints("links.csv", dataset="t", run="one")


def test_the_leaderboard_shows_the_labelled_share(labelled, cli):
    assert "60.0%" in cli("leaderboard").stdout
