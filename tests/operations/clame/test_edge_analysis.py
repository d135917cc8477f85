import numpy as np
import pytest

import binstore
from benchmarks.simulate_reads import simulate_reads
from binstore.operations.clame.analysis import PRESETS, analyse_edges
from binstore.operations.clame.joining import UNBINNED
from binstore.operations.overlaps.graph import Graph
from binstore.operations.overlaps.workspace import workspace
from tests.support.graphs import overlapped


def method(preset, min_size=100):
    return PRESETS[preset].changed(min_size=min_size)


def analysed(reads, preset, min_size=100):
    with overlapped(reads) as graph:
        return analyse_edges(graph, method(preset, min_size))


def scores(preset, **recipe):
    """Return the precision, the recall and the share of reads binned."""
    reads, genomes = simulate_reads(**recipe)
    bins = analysed(reads, preset).bins
    binned = bins != UNBINNED
    shared = np.zeros((bins.max() + 1, genomes.max() + 1))
    np.add.at(shared, (bins[binned], genomes[binned]), 1 / binned.sum())
    return shared.max(axis=1).sum(), shared.max(axis=0).sum(), binned.mean()


def test_table_s1_after_column_is_the_subgraph_left_connected():
    six = [(4, 0), (4, 1), (4, 2), (4, 5), (1, 5), (1, 3), (5, 3), (0, 2)]
    ten = [(7 + n, 7 + (n + 1) % 10) for n in range(10)] + [(8, 10), (9, 14), (11, 16)]
    bridge = [(6, read) for read in (0, 1, 3, 4, 9, 11, 14, 15)]
    with workspace(binstore.connect()) as work:
        graph = Graph.from_pairs(17, [np.array(six + ten + bridge)], work)
        analysis = analyse_edges(graph, method("paper", min_size=2))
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


def test_unconnected_genomes_of_equal_depth_are_not_joined():
    assert scores("default", seed=103, depths=(30, 30, 30), copies=0)[0] == pytest.approx(1)


def test_a_genome_in_many_pieces_is_joined_again():
    recipe = {"genome_bp": 40_000, "repeat_bp": 1500, "copies": 4}
    assert min(scores("default", seed=104, **recipe)) >= 0.8


def test_the_papers_settings_leave_genomes_mixed():
    assert scores("paper", seed=100)[0] < 0.75


def test_outliers_return_to_the_pool_and_form_a_bin():
    reads, genomes = simulate_reads(depths=(15, 150), copies=1, repeat_bp=200, error_rate=0)
    analysis = analysed(reads, "paper")
    assert sum(each.parent is None for each in analysis.rounds) > 1
    assert np.bincount(genomes[analysis.bins == 1]).argmax() == 0


@pytest.mark.parametrize("preset", PRESETS)
def test_bins_do_not_depend_on_the_order_of_the_reads(preset):
    reads, _ = simulate_reads(seed=5)
    order = np.random.default_rng(0).permutation(len(reads))
    one = analysed(reads, preset)
    other = analysed([reads[n] for n in order], preset)
    assert one.bins.max() > 0
    assert (one.bins[order] == other.bins).all()
    assert sorted(each.p or 0 for each in one.rounds) == sorted(e.p or 0 for e in other.rounds)


@pytest.mark.parametrize("reads", [[b"ACGT"], [b"A" * 80], [b"A" * 80] * 3, [b"A" * 80, b"C"]])
def test_the_smallest_inputs_are_binned_at_minimum_size_one(reads):
    bins = analysed(reads, "default", min_size=1).bins
    assert sorted(set(bins)) == list(range(len(set(reads))))
