import gzip
import shutil
from pathlib import Path

import numpy as np
import pytest

import binstore
from benchmarks.clame_accuracy import sequence
from binstore.operations.clame.joining import UNBINNED, join_pieces
from binstore.operations.overlaps.graph import Graph
from binstore.operations.overlaps.workspace import workspace
from tests.support.basics import rows


def joined(parts, edges=(), mates=(), min_size=100):
    """Join parts given as (size, depth), or (size, depth, UNBINNED) for reads in no piece.

    The reads of a part form a chain. Edges and mates name parts, and link their first reads.
    Return the bin of each part's last read, numbered in order of appearance.
    """
    sizes, depths = ([part[n] for part in parts] for n in (0, 1))
    numbers = [UNBINNED if UNBINNED in part else n for n, part in enumerate(parts)]
    stops = np.cumsum(sizes)
    starts, chained = stops - sizes, np.setdiff1d(np.arange(stops[-1]), stops - 1)
    links = [
        np.column_stack([chained, chained + 1]),
        starts[np.reshape(edges, (-1, 2)).astype(int)],
    ]
    pairs = starts[np.reshape(mates, (-1, 2)).astype(int)] + np.arange(len(mates))[:, None]
    with workspace(binstore.connect()) as work:
        graph = Graph.from_pairs(stops[-1], links, work)
        pieces, values = np.int32(numbers).repeat(sizes), np.float64(depths).repeat(sizes)
        bins = join_pieces(graph, pieces, values, pairs, None, min_size).bin_of_read
    assert (bins[pairs[:, 0]] == bins[pairs[:, 1]]).all()
    seen = {UNBINNED: UNBINNED}
    return [seen.setdefault(number, len(seen) - 1) for number in bins[stops - 1]]


def test_pieces_at_one_repeat_are_joined_by_depth():
    parts = [(2000, 20), (3000, 40), (1500, 21), (1000, 39), (900, 19.5), (50, 120, UNBINNED)]
    assert joined(parts, [(n, 5) for n in range(5)]) == [0, 1, 0, 1, 0, UNBINNED]


def test_pieces_of_equal_depth_are_joined_only_if_connected():
    assert joined([(1000, 20)] * 4, edges=[(0, 1)], mates=[(1, 2)]) == [0, 0, 0, 1]


def test_a_small_piece_that_resembles_two_genomes_does_not_bridge_them():
    assert joined([(5000, 20), (5000, 30), (40, 24)], [(0, 2), (1, 2)]) == [0, 1, 0]


def test_a_neighbour_is_preferred_to_a_distant_piece_of_more_similar_depth():
    parts = [(5000, 20), (5000, 30), (40, 24), (5, 90, UNBINNED)]
    assert joined(parts, [(0, 3), (1, 3)], mates=[(1, 2), (1, 2)]) == [0, 1, 1, UNBINNED]


def test_pieces_too_small_for_a_bin_make_one_together():
    assert joined([(60, 8), (60, 8), (60, 8)], mates=[(0, 1)]) == [0, 0, UNBINNED]


def test_a_small_part_linked_to_one_bin_joins_it():
    parts = [(1000, 20), (50, 80), (5, 3, UNBINNED), (500, 3, UNBINNED)]
    assert joined(parts, [(0, 1), (0, 2), (0, 3)]) == [0, 0, 0, UNBINNED]


def test_a_bin_that_its_mates_leave_too_small_is_dropped():
    assert joined([(1000, 20), (105, 80)], mates=[(0, 1)] * 10) == [0, UNBINNED]


def test_real_genomes_that_share_a_repeat_are_parted_even_at_equal_depth(reference, db, write):
    if not shutil.which("art_illumina"):
        pytest.skip("art_illumina is not installed")
    depths, repeat = {}, b""
    for name, depth in {
        "Hpylori_SJM180": 12,
        "Saureus_N315": 12,
        "Kpneumoniae_MGH78578": 25,
    }.items():
        lines = gzip.decompress((reference / f"mini-study/references/{name}.fa.gz").read_bytes())
        bases = b"".join(lines.splitlines()[1:])
        repeat = repeat or bases[200_000:201_000]
        genome = repeat.join(bases[start : start + 25_000] for start in range(0, 100_000, 25_000))
        depths[write(name, b">genome\n%s\n" % genome)] = depth
    sample = sequence(depths, Path.cwd(), seed=1)
    db.ingest("d", truth=sample.truth)
    db.clame("d", "c", [sample.first, sample.second])
    [(precision, recall, binned)] = rows(
        db, "SELECT precision_seq, recall_seq, binned_seq FROM scores"
    )
    assert precision >= 0.95
    assert recall >= 0.75
    assert binned >= 0.85
