import random
import tracemalloc

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components

from benchmarks.simulate_reads import simulate_reads
from binstore.errors import BinstoreError
from binstore.operations.clame import overlaps, words
from binstore.operations.clame.overlaps import overlap_graph


def reverse_complement(read):
    return read.translate(bytes.maketrans(b"ACGT", b"TGCA"))[::-1]


def naive_adjacency(reads, overlap_bp):
    reads = [read.upper() for read in reads]
    joined = np.zeros((len(reads), len(reads)), bool)
    for row, read in enumerate(reads):
        for word in (read[:overlap_bp], read[-overlap_bp:]):
            if len(word) == overlap_bp and set(word) <= set(b"ACGT"):
                other_strand = reverse_complement(word)
                joined[row] |= [word in other or other_strand in other for other in reads]
    np.fill_diagonal(joined, False)
    return joined | joined.T


def adjacency(graph):
    return np.array([graph.neighbour_sums(row) for row in np.eye(len(graph.crowd), dtype=int)])


def awkward_reads(seed, overlap_bp):
    """Reads of any length, case and strand from a genome with tandem repeats and a palindrome."""
    chance = random.Random(seed)
    unique = bytes(chance.choices(b"ACGT", k=3 * overlap_bp))
    genome = unique + reverse_complement(unique[-overlap_bp:]) + b"A" * 2 * overlap_bp
    genome += b"AC" * overlap_bp + bytes(chance.choices(b"ACGT", k=2 * overlap_bp))
    reads = []
    for _ in range(50):
        start = chance.randrange(len(genome))
        read = bytearray(genome[start : start + chance.randrange(3 * overlap_bp)])
        if read and chance.random() < 0.3:
            read[chance.randrange(len(read))] = chance.choice(b"ACGTNNR")
        reads.append(chance.choice([bytes, bytes.lower, reverse_complement])(bytes(read)))
    return reads + reads[:5]


@pytest.mark.parametrize("crowded_pairs", [0, 12, 4096])
@pytest.mark.parametrize("overlap_bp", [1, 3, 8, 21, 31, 32, 33, 64, 70, 129])
def test_the_graph_equals_a_naive_search(overlap_bp, crowded_pairs, monkeypatch):
    monkeypatch.setattr(overlaps, "CROWDED_PAIRS", crowded_pairs)
    monkeypatch.setattr(words, "CHUNK_BP", 7 * overlap_bp + 30)
    reads = awkward_reads(crowded_pairs, overlap_bp)
    graph, expected = overlap_graph(reads, overlap_bp), naive_adjacency(reads, overlap_bp)
    assert expected.any()
    assert (adjacency(graph) == expected).all()

    chance = np.random.default_rng(overlap_bp)
    for size in (5, 15, 30, len(reads)):
        some = np.sort(chance.choice(len(reads), size, replace=False))
        found, labels = graph.subgraphs(some), connected_components(expected[some][:, some])[1]
        assert ((found == found[:, None]) == (labels == labels[:, None])).all()

    labels = chance.permutation(len(reads)) // 2
    members = labels == np.arange(labels.max() + 1)[:, None]
    touching = members @ expected @ members.T & ~np.eye(len(members), dtype=bool)
    assert (graph.contacts(labels).toarray() == touching).all()


@pytest.mark.parametrize("kept_bits", [0, 0xC000000000000000])
def test_a_hash_collision_makes_no_edge_and_loses_none(kept_bits, monkeypatch):
    good_hash = words._hash
    monkeypatch.setattr(words, "_hash", lambda limbs: good_hash(limbs) & np.uint64(kept_bits))
    reads = awkward_reads(1, 70)
    assert (adjacency(overlap_graph(reads, 70)) == naive_adjacency(reads, 70)).all()


@pytest.mark.parametrize("reads", [[], [b""], [b"ACGT"] * 2, [b"N" * 99] * 2, [b"ACGT" * 30]])
def test_reads_without_overlaps_have_no_edges(reads):
    assert overlap_graph(reads, 70).degrees().tolist() == [0] * len(reads)


@pytest.mark.parametrize("kind", ["one read repeated", "poly-A tails"])
def test_five_billion_edges_fit_in_little_memory(kind):
    n_reads = 100_000
    heads, _ = simulate_reads(40 * n_reads, depths=[1], read_bp=40, copies=0)
    if kind == "poly-A tails":
        reads = [head + b"A" * 75 for head in heads]
    else:
        reads = [b"".join(heads[:3])] * n_reads
    tracemalloc.start()
    graph = overlap_graph(reads, 70)
    degrees, labels = graph.degrees(), graph.subgraphs(np.arange(n_reads))
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert set(degrees) == {n_reads - 1}
    assert len(set(labels)) == 1
    assert peak_bytes < 300e6


@pytest.mark.parametrize("crowded_pairs", [0, 4096])
def test_too_many_overlaps_are_refused_before_they_are_listed(crowded_pairs, monkeypatch):
    monkeypatch.setattr(overlaps, "CROWDED_PAIRS", crowded_pairs)
    monkeypatch.setattr(overlaps, "MAX_PAIRS", 10)
    with pytest.raises(BinstoreError, match="limit of 10"):
        overlap_graph(awkward_reads(0, 20), 20)
