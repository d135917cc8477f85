import random
import tracemalloc

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components

from benchmarks.simulate_reads import simulate_reads
from binstore.errors import BinstoreError
from binstore.operations.overlaps import edges, search, words
from tests.support.graphs import edges_of, overlapped, reverse_complement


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
    return np.array([graph.neighbour_sums(row) for row in np.eye(graph.n_reads, dtype=int)])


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


@pytest.mark.parametrize("crowded_owners", [0, 2, 1000])
@pytest.mark.parametrize("overlap_bp", [1, 3, 21, 30, 32, 33, 64, 70, 129])
def test_the_graph_equals_a_naive_search(overlap_bp, crowded_owners, monkeypatch):
    # Tiny batches put boundaries everywhere.
    monkeypatch.setattr(search, "CROWDED_OWNERS", crowded_owners)
    monkeypatch.setattr(search, "TASK_BP", 30 * overlap_bp)
    monkeypatch.setattr(words, "CHUNK_LIMBS", 4 * overlap_bp + 30)
    for name, size in {"RUN_KEYS": 300, "BLOCK_KEYS": 100, "SAMPLE_STEP": 4}.items():
        monkeypatch.setattr(edges, name, size)
    reads = awkward_reads(crowded_owners, overlap_bp)
    expected, chance = naive_adjacency(reads, overlap_bp), np.random.default_rng(overlap_bp)
    assert expected.any()
    with overlapped(reads, overlap_bp) as graph:
        assert (adjacency(graph) == expected).all()

        for size in (5, 15, 30, len(reads)):
            some = np.sort(chance.choice(len(reads), size, replace=False))
            found, labels = graph.subgraphs(some), connected_components(expected[some][:, some])[1]
            assert ((found == found[:, None]) == (labels == labels[:, None])).all()

        labels = chance.permutation(len(reads)).astype(np.int32) // 2
        members = labels == np.arange(labels.max() + 1)[:, None]
        touching = np.triu(members @ expected @ members.T, 1)
        assert np.array_equal(graph.contacts(labels), touching.nonzero())


def test_the_longest_overlap_is_found_in_long_sequences():
    genome = bytes(random.Random(0).choices(b"ACGT", k=30_000))
    reads = [genome, reverse_complement(genome[20_001:21_001]), genome[-999:] + b"N"]
    with overlapped(reads, 1000) as graph:
        assert edges_of(graph) == {(0, 1)}


@pytest.mark.parametrize("crowded_owners", [1, 1000])
@pytest.mark.parametrize("kept_bits", [0, 0xC000000000000000])
def test_a_hash_collision_makes_no_edge_and_loses_none(kept_bits, crowded_owners, monkeypatch):
    good_hash = words._hash
    monkeypatch.setattr(words, "_hash", lambda limbs: good_hash(limbs) & np.uint64(kept_bits))
    monkeypatch.setattr(search, "CROWDED_OWNERS", crowded_owners)
    reads = awkward_reads(1, 70)
    with overlapped(reads) as graph:
        assert (adjacency(graph) == naive_adjacency(reads, 70)).all()


@pytest.mark.parametrize("reads", [[b""], [b"ACGT"] * 2, [b"N" * 99] * 2, [b"ACGT" * 30]])
def test_reads_without_overlaps_have_no_edges(reads):
    with overlapped(reads) as graph:
        assert graph.degrees().tolist() == [0] * len(reads)


@pytest.mark.parametrize("kind", ["one read repeated", "poly-A tails"])
def test_a_billion_edges_fit_in_little_memory(kind):
    n_reads = 50_000
    heads, _ = simulate_reads(40 * n_reads, depths=[1], read_bp=40, copies=0)
    if kind == "poly-A tails":
        reads = [head + b"A" * 75 for head in heads]
    else:
        reads = [b"".join(heads[:3])] * n_reads
    tracemalloc.start()
    with overlapped(reads) as graph:
        degrees, labels = graph.degrees(), graph.subgraphs(np.arange(n_reads))
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert set(degrees) == {n_reads - 1}
    assert len(set(labels)) == 1
    assert peak_bytes < 200e6


@pytest.mark.parametrize(
    ("setting", "value", "message"),
    [
        ("MAX_LINKS", 10, "limit of 10"),
        ("LINK_BYTES", 10**9, "more than --memory allows"),
        ("CROWDED_HIT_BYTES", 10**9, "more than --memory allows"),
    ],
)
def test_too_many_repetitive_overlaps_are_refused_unlisted(setting, value, message, monkeypatch):
    monkeypatch.setattr(search, "CROWDED_OWNERS", 0)
    monkeypatch.setattr(search, setting, value)
    with pytest.raises(BinstoreError, match=message), overlapped(awkward_reads(0, 20), 20, "1GB"):
        pass
