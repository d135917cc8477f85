"""Truths with positions against the expected values of public data."""

from itertools import groupby
from operator import itemgetter

import pytest

import binstore
from tests.support.basics import read_tsv, records, rows
from tests.support.references import needs_minimap2


@pytest.fixture(scope="module")
def mini(reference, tmp_path_factory):
    data = reference / "mini-study"
    db = binstore.connect(tmp_path_factory.mktemp("mini") / "mini.duckdb")
    hits = data / "hits/{sample}/{assembly}.paf.gz"
    db.truth("mini", hits, kind="genome", references=data / "references")
    pooled = {"multi-{run}": data / "multi-sample/{run}.tsv"}
    db.ingest("mini", {"{run}": data / "runs/{sample}/{assembly}/{run}.tsv", **pooled})
    return db


@pytest.mark.parametrize(
    ("file", "view", "n_keys"),
    [("expected", "scores", 3), ("expected-bins", "bins", 4), ("expected-genomes", "genomes", 3)],
)
def test_mini_study(mini, reference, file, view, n_keys):
    expected = read_tsv(reference / f"mini-study/{file}.tsv")
    columns = [*expected[0]]
    found = rows(mini, f"SELECT DISTINCT {', '.join(columns)} FROM {view}")
    by_key = {row[:n_keys]: row[n_keys:] for row in found}
    assert len(found) == len(expected)
    for row in map(itemgetter(*columns), expected):
        values = [text if text[0].isalpha() else float(text) for text in row[n_keys:]]
        assert [*by_key[row[:n_keys]]] == pytest.approx(values, abs=1e-9), row


def test_the_assemblies_of_a_sample_compete_without_missing_results(mini):
    board = mini.leaderboard(sample="S1").set_index("entry")
    scores = mini.sql("FROM scores WHERE sample = 'S1'").set_index("entry")
    assert {"k51/metabat1", "k83/metabat1"} <= set(board.index) == set(scores.index)
    assert board.recovery_bp.to_dict() == pytest.approx(scores.recovery_bp.to_dict())


def test_assemblies_are_one_sample_and_runs_are_compared_within_each(mini):
    assert mini.leaderboard().set_index("entry").n_samples["k83/metabat1"] == 3
    mini.compare()
    pairs = "SELECT assembly, count(*) FROM comparisons WHERE sample = 'S1' GROUP BY ALL ORDER BY 1"
    assert rows(mini, pairs) == [("k51", 4 * 3 / 2), ("k83", 8 * 7 / 2)]


@needs_minimap2
def test_minimap2_gives_the_truth_of_the_published_hits(mini, reference, db):
    data = reference / "mini-study"
    contigs = data / "assemblies/{sample}/{assembly}.fa.gz"
    db.truth("mini", references=data / "references", contigs=contigs, assembly="k83")
    query = "SELECT genome, contig FROM truth WHERE (sample, assembly) = ('S1', 'k83') ORDER BY ALL"
    assert rows(db, query) == rows(mini, query)


@pytest.mark.parametrize("case", ["upstream-toy", "simulated", "cami1-low"])
def test_binbencher(db, reference, case):
    data = reference / "binbencher" / case
    genomes = read_tsv(data / "expected_genomes.tsv")
    scorings = [row for row in read_tsv(data.parent / "scorings.tsv") if row["case"] == case]
    for split, alike in groupby(
        sorted(scorings, key=itemgetter("separator")), itemgetter("separator")
    ):
        runs = {row["scoring"]: data / row["binning"] for row in alike}
        db.ingest(case, runs, truth=data / "reference.json", split=split.strip("-") or None)
    organisms = [row["genome"] for row in genomes if int(row["flags"]) & 1]
    names = {}
    for row in scorings:
        settings = {"only_genomes": organisms} if row["keep_flags"] == "1" else {}
        if row["min_size"] != "1":
            settings |= {
                "min_bin_size": int(row["min_size"]),
                "min_bin_contigs": int(row["min_seqs"]),
            }
        names[row["scoring"]] = row["scoring"] if settings else "default"
        if settings:
            db.score(row["scoring"], **settings)

    expected = read_tsv(data / "expected_counts.tsv")
    limits = [*{(row["min_recall"], row["min_precision"]) for row in expected}]
    with db.read() as session:
        counts = session.rows(
            """SELECT scoring, run, rank::VARCHAR, basis, pair[1], pair[2],
                recovered::VARCHAR, passing_bins::VARCHAR
            FROM unnest($limits) AS limits (pair),
                binbencher_counts(pair[1]::DOUBLE, pair[2]::DOUBLE)""",
            limits=limits,
        )
    found = {row[1:6]: row[6:] for row in counts if row[0] == names[row[1]]}
    assert found == {(*row.values(),)[:5]: (*row.values(),)[5:] for row in expected}

    sizes = """SELECT DISTINCT genome, reference_bp::VARCHAR AS genome_size,
        assembled_bp::VARCHAR AS assembly_size FROM genomes ORDER BY genome"""
    assert records(db, sizes) == [{k: v for k, v in g.items() if k != "flags"} for g in genomes]
