import numpy as np
import pytest

from benchmarks.clame_accuracy import accuracy
from benchmarks.simulate_reads import simulate_reads
from binstore.operations.clame.analysis import PRESETS, analyse_edges
from binstore.operations.clame.graph import Graph
from binstore.operations.clame.mending import UNBINNED, adopt_neighbours
from binstore.operations.clame.overlaps import overlap_graph


def method(preset, min_size=100):
    return PRESETS[preset].changed(min_size=min_size)


def graph_of(pairs):
    return Graph.from_pairs(np.max(pairs) + 1, *np.transpose(pairs))


def scores(preset, **recipe):
    reads, genomes = simulate_reads(**recipe)
    return accuracy(overlap_graph(reads, 70), genomes, preset)


def test_table_s1_after_column_is_the_subgraph_left_connected():
    six = [(4, 0), (4, 1), (4, 2), (4, 5), (1, 5), (1, 3), (5, 3), (0, 2)]
    ten = [(7 + n, 7 + (n + 1) % 10) for n in range(10)] + [(8, 10), (9, 14), (11, 16)]
    bridge = [(6, read) for read in (0, 1, 3, 4, 9, 11, 14, 15)]
    analysis = analyse_edges(graph_of(six + ten + bridge), method("paper", min_size=2))
    assert analysis.degrees.tolist() == [3, 4, 2, 3, 5, 3, 8, 2, 3, 4, 3, 4, 2, 2, 4, 3, 3]
    assert analysis.bins.tolist() == [1] * 6 + [UNBINNED] + [0] * 10
    after = analysis.rounds[1]
    assert (after.mean, after.sd, after.p) == pytest.approx((3.33, 1.03, 0.93), abs=0.005)
    assert analysis.bin_of_round == {1: 1, 2: 0}


@pytest.mark.parametrize(
    "recipe",
    [
        {"seed": 100},
        {"seed": 101, "genome_bp": 30_000, "depths": (25, 35, 50)},
        {"seed": 102, "depths": (20, 100), "error_rate": 0.004, "repeat_bp": 300},
        {"seed": 200, "genome_bp": 30_000, "tailed": 0.03},
    ],
)
def test_defaults_part_genomes_that_share_a_repeat(recipe):
    precision, recall, binned = scores("default", **recipe)
    assert precision >= 0.95
    assert recall >= 0.7
    assert binned >= 0.85


def test_genomes_of_equal_depth_are_not_rejoined():
    assert scores("default", seed=103, genome_bp=20_000, depths=(30, 30, 30))[0] >= 0.95


def test_the_papers_settings_leave_genomes_mixed():
    assert scores("paper", seed=100)[0] < 0.75


def test_outliers_return_to_the_pool_and_form_a_bin():
    reads, genomes = simulate_reads(depths=(15, 150), copies=1, repeat_bp=200, error_rate=0)
    analysis = analyse_edges(overlap_graph(reads, 70), method("paper"))
    assert sum(each.parent is None for each in analysis.rounds) > 1
    assert np.bincount(genomes[analysis.bins == 1]).argmax() == 0


@pytest.mark.parametrize("preset", PRESETS)
def test_bins_do_not_depend_on_the_order_of_the_reads(preset):
    reads, _ = simulate_reads(seed=5)
    order = np.random.default_rng(0).permutation(len(reads))
    one = analyse_edges(overlap_graph(reads, 70), method(preset))
    other = analyse_edges(overlap_graph([reads[n] for n in order], 70), method(preset))
    assert one.bins.max() > 0
    assert (one.bins[order] == other.bins).all()
    assert sorted(each.p or 0 for each in one.rounds) == sorted(e.p or 0 for e in other.rounds)


def test_a_read_between_two_bins_joins_neither():
    graph = graph_of([(0, 3), (2, 3), (1, 4), (4, 5), (0, 6)])
    bins = np.array([0, 1, 2, -1, -1, -1, -1])
    assert adopt_neighbours(graph, bins).tolist() == [0, 1, 2, -1, 1, -1, 0]


@pytest.mark.parametrize("reads", [[], [b"ACGT"], [b"A" * 80], [b"A" * 80] * 3, [b"A" * 80, b"C"]])
def test_the_smallest_inputs_are_binned_at_minimum_size_one(reads):
    bins = analyse_edges(overlap_graph(reads, 70), method("default", min_size=1)).bins
    assert sorted(set(bins)) == list(range(len(set(reads))))
