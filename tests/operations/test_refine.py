import shutil
from itertools import pairwise, product

import duckdb
import numpy as np
import pytest

import binstore
from binstore.errors import BinstoreError
from binstore.metrics.mad import STATISTICS, Rule, mad_filter
from binstore.operations.refine.groups import Groups
from binstore.operations.refine.histograms import histograms
from binstore.operations.refine.rounds import STOPS, filter_groups
from tests.support.basics import records, rows, snapshot, table

# Bin x holds genome A and one contig of B, which gives itself away by depth and GC content.
DEPTHS = {"a1": 9, "a2": 10, "a3": 10.5, "a4": 11, "b1": 50, "b2": 49, "b3": 51}
N_GC = {"a1": 39, "a2": 40, "a3": 41, "a4": 42, "b1": 70, "b2": 69, "b3": 71}
BINS = {name: "y" if name in ("b2", "b3") else "x" for name in DEPTHS}


@pytest.fixture(scope="module")
def ingested(tmp_path_factory):
    home = tmp_path_factory.mktemp("refine")
    files = {
        "m.tsv": table("contig bin", BINS.items()),
        "truth.tsv": table("contig genome", ((name, name[0]) for name in DEPTHS)),
        "contigs.fa": "".join(f">{c}\n{'G' * n}{'A' * (100 - n)}\n" for c, n in N_GC.items()),
        "depth.txt": table(
            "contigName contigLen totalAvgDepth", ((c, 100, d) for c, d in DEPTHS.items())
        ),
    }
    for name, text in files.items():
        (home / name).write_text(text)
    run, truth, *contigs = map(home.joinpath, files)
    binstore.connect(home / "binstore.duckdb").ingest("d", run, truth=truth, contigs=contigs)
    return home


@pytest.fixture
def mixed(ingested, db, tmp_path):
    shutil.copytree(ingested, tmp_path, dirs_exist_ok=True)
    return db


def removed(db, run):
    members = "SELECT contig FROM memberships WHERE run = '{}'"
    return [row[0] for row in rows(db, f"{members.format('m')} EXCEPT {members.format(run)}")]


@pytest.mark.parametrize("by", ["coverage", "GC"])
def test_the_stray_contig_leaves_and_the_leaderboard_shows_the_trade(mixed, cli, by):
    output = cli("refine", "--dataset", "d", "--run", "m", "--by", by).stdout
    assert output.split("\n")[2].split() == ["purity_bp", "0.8571", "1.0000", "0.1429"]
    run = f"m-mad-{by.lower()}"
    assert removed(mixed, run) == ["b1"]
    assert rows(mixed, "SELECT run, parent, binned_seq FROM leaderboard ORDER BY run") == [
        ("m", None, 1),
        (run, "m", pytest.approx(6 / 7)),
    ]


def test_each_round_and_histogram_is_stored(mixed):
    mixed.refine("d", "m")
    assert rows(mixed, "SELECT size, median, n_removed, stop FROM mad_rounds WHERE bin = 'x'") == [
        (5, 10.5, 1, None),
        (4, 10.25, 0, "p within tolerance"),
    ]
    bars = records(mixed, "FROM mad_histograms WHERE bin = 'x'")
    assert [(bar["n_before"], bar["n_after"]) for bar in bars] == [(1, 1)] * 4 + [(1, 0)]
    assert bars[0]["cut_high"] == pytest.approx(10.5 + 3 * 1.4826 * 0.5)


def test_a_loaded_column_is_kept_and_contigs_without_it_stay(mixed, write, cli):
    text = "Genes\n\nContig;Coding Density\r\na1;0.1\na2;0.9\na3;0.91\na4;0.92\nb1;NA\nzz;1\n"
    arguments = ["refine", "--dataset", "d", "--run", "m", "--by", "coding_density"]
    assert "3 contigs without" in cli(*arguments, "--values", write("v.csv", text)).stderr
    cli(*arguments, "--name", "again")
    assert removed(mixed, "again") == removed(mixed, "m-mad-coding_density") == ["a1"]
    assert len(rows(mixed, "FROM contig_values")) == 4


def test_loaded_coverage_is_not_mixed_with_the_assemblys(mixed, write):
    done = mixed.refine("d", "m", values=write("v.tsv", "contig\tcoverage\na1\t1\na2\t2\n"))
    assert (done.n_filtered, done.n_removed) == (2, 0)


def test_bins_with_one_value_have_no_rounds(mixed, write):
    done = mixed.refine("d", "m", values=write("v.tsv", "contig\tcoverage\na1\t1\nb2\t2\n"))
    assert (done.n_filtered, done.n_removed, rows(mixed, "FROM mad_rounds")) == (2, 0, [])


def test_the_printed_scores_are_those_of_the_chosen_sample(db, write, cli):
    truth = write("truth.tsv", "contig\tgenome\tlength\na\tx\t100\nb\ty\t100\n")
    for sample, second_bin in {"pure": 2, "mixed": 1}.items():
        bins = write(f"{sample}.tsv", f"contig\tbin\na\t1\nb\t{second_bin}\n")
        db.ingest("d", {"m": bins}, truth=truth, sample=sample)
    db.refine("d", "m", "length")
    said = cli("refine", "--dataset", "d", "--run", "m", "--by", "length", "--sample", "mixed")
    assert said.stdout.splitlines()[2].split() == ["purity_bp", "0.5000", "0.5000", "0.0000"]


def test_degree_comes_from_a_graph(mixed, write):
    pairs = [("a1", "a2"), ("a2", "a3"), ("a3", "a4"), *(("b1", f"hub{n}") for n in range(9))]
    mixed.refine("d", "m", "degree", graph=write("edges.tsv", table("from to", pairs)))
    assert removed(mixed, "m-mad-degree") == ["b1"]


def test_refining_again_replaces_the_run_and_removal_leaves_no_trace(mixed):
    before = snapshot(mixed)
    mixed.refine("d", "m", name="clean")
    mixed.refine("d", "m", name="clean", cut=0.1)
    assert rows(mixed, "SELECT DISTINCT bin FROM bins WHERE run = 'clean'") == [("x",)]
    mixed.remove("d", run="clean")
    assert snapshot(mixed) == before


def test_every_sample_of_a_plasmid_run_is_refined_as_the_function_would(db, write):
    values = np.random.default_rng(0).lognormal(2, 0.8, (2, 60))
    for sample, row in zip("st", values, strict=True):
        bins = [(f"c{n}", n % 3, 100) for n in range(60)]
        write(f"{sample}/m.tsv", table("contig bin length", bins))
        write(f"{sample}/truth.tsv", table("contig bin length", bins))
        write(f"{sample}/v.tsv", table("contig x", ((f"c{n}", x) for n, x in enumerate(row))))
    db.ingest("d", "{sample}/m.tsv", truth="{sample}/truth.tsv", kind="plasmid")
    with pytest.raises(BinstoreError, match="for sample 's' or sample 't'"):
        db.refine("d", "m", "x", values="s/v.tsv")
    db.refine("d", "m", "x", values="{sample}/v.tsv", name="r")
    expected = {
        (sample, f"c{3 * place + first}")
        for sample, row in zip("st", values, strict=True)
        for first in range(3)
        for place in np.flatnonzero(~mad_filter(row[first::3]).outliers)
    }
    assert len(expected) < 120
    assert set(rows(db, "SELECT sample, contig FROM memberships WHERE run = 'r'")) == expected
    for sample in "st":
        rounds = records(db, f"FROM mad_rounds WHERE sample = '{sample}'")
        assert [each["round"] for each in rounds] == [*range(len(rounds))]
        for before, each in pairwise(rounds):
            is_same_bin = before["bin"] == each["bin"]
            assert each["parent_round"] == (before["round"] if is_same_bin else None)


def test_bad_input_is_explained_and_changes_nothing(mixed, write):
    mixed.ingest("d", {"one": "m.tsv"})
    before = mixed.path.read_bytes()
    for options, content, message in [
        ({"by": "degree"}, None, "has a 'degree'\n.*--graph"),
        ({"by": "contig"}, None, "cannot name a variable"),
        ({"run": "n"}, None, "unknown run"),
        ({"name": "m"}, None, "cannot be named"),
        ({"name": "one"}, None, "`binstore refine` did not make"),
        ({"tolerance": -2}, None, "tolerance -2"),
        ({"by": "x"}, "contig\ty\na1\t1\n", "no header line has the columns"),
        ({"by": "x"}, "contig\tx\na1\t1\na2\t1,500\n", "v.tsv:3: the x '1,500' is not"),
        ({"by": "x"}, "contig\tx\na1\tinf\n", "v.tsv:2: the x 'inf' is not"),
        ({"by": "x"}, "contig\tx\na1\t1\na1\t2\n", "v.tsv:3: contig 'a1' has another x"),
        ({"by": "x"}, "contig\tx\nk141\t1\n", "no contig of sample 'd' a x: it has 'k141'"),
    ]:
        with pytest.raises(BinstoreError, match=message):
            mixed.refine("d", values=content and write("v.tsv", content), **{"run": "m"} | options)
    assert mixed.path.read_bytes() == before


def test_sql_filters_any_group_of_values(mixed):
    found = mixed.sql(
        """SELECT bin, mad_filter(coverage).outliers AS default_cut,
            mad_filter(coverage, cut := 2).outliers AS low_cut
        FROM memberships JOIN contigs USING (contig) GROUP BY bin ORDER BY bin"""
    )
    assert [list(each) for each in found.default_cut] == [[50], []]
    assert list(found.low_cut[0]) == [9, 50]


def test_sql_flags_keep_their_places_and_skip_nulls(mixed):
    [result] = mixed.sql("SELECT mad_filter_of_list([3, NULL, 80, 2, 4]) AS f").f
    assert list(result["is_outlier"]) == [False, None, True, False, False]
    assert (result["median"], result["rounds"][-1]["size"]) == (3.5, 3)
    assert mixed.sql("SELECT mad_filter(NULL) IS NULL AS undefined FROM contigs").undefined[0]
    with pytest.raises((BinstoreError, duckdb.Error), match="finite"):
        mixed.sql("SELECT mad_filter_of_list([1, 'inf'::DOUBLE])")


def test_each_assembly_is_refined_by_its_own_values(db, write):
    for assembly, stray in {"k21": "c0", "k99": "c3"}.items():
        depths = {f"c{n}": 10 + n for n in range(5)} | {stray: 90}
        write(f"{assembly}/m.tsv", table("contig bin", ((contig, "x") for contig in depths)))
        write(f"{assembly}/v.tsv", table("contig depth", depths.items()))
    db.ingest("d", "{assembly}/m.tsv")
    with pytest.raises(BinstoreError, match="Add --assembly"):
        db.refine("d", "m", "depth", values="k21/v.tsv")
    with pytest.raises(BinstoreError, match="unknown assembly"):
        db.refine("d", "m", "depth", assembly="k2")
    db.refine("d", "m", "depth", values="{assembly}/v.tsv", name="both")
    db.refine("d", "m", "depth", assembly="k99", name="one")
    query = "SELECT run, assembly, string_agg(contig, '' ORDER BY contig) FROM memberships"
    assert rows(db, f"{query} WHERE run != 'm' GROUP BY ALL ORDER BY ALL") == [
        ("both", "k21", "c1c2c3c4"),
        ("both", "k99", "c0c1c2c4"),
        ("one", "k99", "c0c1c2c4"),
    ]
    for view in ("mad_rounds", "mad_histograms", "contig_values"):
        assert rows(db, f"SELECT DISTINCT assembly FROM {view} ORDER BY 1") == [("k21",), ("k99",)]


def test_a_refined_run_keeps_copies_odd_bin_names_and_gaps(db, write):
    bins = [("0", "a", 100), ("0", "a", 100), ("0", "b", 110), ("-1x", "b", 110), ("1", "c", 50)]
    write("s.tsv", table("plasmid contig contig_len", bins))
    write("t.tsv", table("plasmid contig contig_len", []))
    sheet = [("m", "s", "s.tsv", ""), ("m", "t", "t.tsv", ""), ("m", "u", "", "failed")]
    db.ingest("d", sheet=write("runs.tsv", table("run sample path status", sheet)))
    for _ in range(2):  # The second time finds the same bins stored.
        assert db.refine("d", "m", "length", name="r") == ("r", 4, 0)
    for query in ("sample, bin, contig, copies FROM memberships", "sample, status FROM runs"):
        parent, child = (rows(db, f"SELECT {query} WHERE run = '{r}' ORDER BY ALL") for r in "mr")
        assert parent == child
    assert rows(db, "SELECT bin, size FROM mad_rounds") == [("0", 2), ("0", 2)]


def test_a_refined_run_is_neither_overwritten_by_a_file_nor_left_with_a_false_parent(
    mixed, write, cli
):
    mixed.refine("d", "m", name="clean")
    with pytest.raises(BinstoreError, match="would replace run 'clean'"):
        mixed.ingest("d", write("clean.tsv", "contig\tbin\na1\tx\n"))
    write("m.tsv", "contig\tbin\na1\tx\na2\tx\n")
    assert "refine again" in cli("ingest", "--dataset", "d", "m=m.tsv").stderr
    assert rows(mixed, "SELECT parent FROM runs WHERE run = 'clean'") == [(None,)]


def awkward_groups():
    random = np.random.default_rng(0)
    drawn = [
        (random.lognormal(2, spread, size) - shift).round(decimals)
        for size, decimals, spread, shift in product(
            [1, 2, 3, 7, 50, 400], [0, 1, 6], [0.1, 1, 3], [0, 9]
        )
    ]
    made = [[0, 0], [5, 5, 5, 900], [1, 2, 3], [1e99, 1e99], [0.1, np.nextafter(0.1, 1)]]
    return [np.sort(np.array(values, float)) for values in drawn + made]


@pytest.mark.parametrize("rule", [Rule(), Rule(0.5, -1), Rule(4.1, 0, min_size=3)])
def test_filtering_all_bins_at_once_equals_filtering_each(rule):
    groups = [values for values in awkward_groups() if len(values) >= rule.min_size]
    kept, rounds = filter_groups(Groups.of(groups), rule)
    for number, values in enumerate(groups):
        alone, own = mad_filter(values, rule), rounds["group"] == number
        left = kept.values[kept.starts[number] :][: kept.sizes[number]]
        assert left.tolist() == values[~alone.outliers].tolist()
        assert [STOPS[stop] for stop in rounds["stop"][own]] == [r.stop for r in alone.rounds]
        expected = np.array([each.statistics() for each in alone.rounds], float)
        found = np.column_stack([rounds[name][own] for name in STATISTICS])
        assert found == pytest.approx(expected, rel=1e-9, nan_ok=True)


def test_histograms_count_every_value_in_its_own_bar():
    groups = awkward_groups()[:-1]  # The last is narrower than floats can divide into bars.
    results = [*map(mad_filter, groups)]
    kept = [values[~result.outliers] for values, result in zip(groups, results, strict=True)]
    cuts = np.array([result.rounds[-1].limits or (np.nan, np.nan) for result in results])
    bars = histograms(Groups.of(groups), Groups.of(kept), *cuts.T)
    for number, values in enumerate(groups):
        _, lows, highs, n_before, n_after = (own[bars["group"] == number] for own in bars.values())
        assert all(high <= low for high, low in zip(highs, lows[1:], strict=False))
        edges = [-np.inf, *lows[1:], np.inf]
        assert min(n_before) > 0 and list(n_before) == np.histogram(values, edges)[0].tolist()
        assert list(n_after) == np.histogram(kept[number], edges)[0].tolist()
