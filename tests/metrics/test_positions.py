"""The arithmetic of positions against sets of single bases."""

import random
from collections import defaultdict

import numpy as np
import pytest

from binstore.metrics.contig_parts import labels
from binstore.metrics.intervals import MAX_POSITION, added
from binstore.metrics.positions import Positions

SEQUENCES = {
    "genome": [0, 0, 1, 2, 2],
    "reference": [0, 0, 1, 2, 3],
    "length": [60, 30, 50, 40, 45],
}
"""The last genome is a taxon of two references."""


def columns(rows):
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}


def stretch(rng, length):
    start = rng.randrange(length)
    return start, rng.randint(start + 1, length)


def random_alignments(rng):
    rows = []
    for contig in range(12):
        length = rng.randint(5, 30)
        for _ in range(rng.choice([0, 1, 1, 2, 5]) or contig == 0):
            sequence = rng.randrange(5)
            ends = *stretch(rng, SEQUENCES["length"][sequence]), *stretch(rng, length)
            rows.append(
                {"contig_id": 100 + contig, "length": length, "n_labels": 1, "sequence": sequence}
                | dict(zip(("start", "stop", "contig_start", "contig_stop"), ends, strict=True))
            )
    rng.shuffle(rows)
    return rows


def bases(rows, genome=None):
    own = [row for row in rows if genome in (None, SEQUENCES["genome"][row["sequence"]])]
    return {(r["contig_id"], n) for r in own for n in range(r["contig_start"], r["contig_stop"])}


def completeness(rows, genome):
    covered, sizes = defaultdict(set), defaultdict(int)
    for sequence, (owner, reference, length) in enumerate(zip(*SEQUENCES.values(), strict=True)):
        if owner == genome:
            sizes[reference] += length
            own = [row for row in rows if row["sequence"] == sequence]
            covered[reference] |= {(sequence, n) for r in own for n in range(r["start"], r["stop"])}
    return max(len(covered[reference]) / size for reference, size in sizes.items())


@pytest.mark.parametrize("offset", [0, MAX_POSITION - 40])
def test_unions_count_each_position_once(offset):
    rng = random.Random(1)
    for _ in range(200):
        rows = [(rng.randrange(4), *stretch(rng, 40)) for _ in range(rng.randrange(15))]
        group, start, stop = np.array(rows, dtype=int).reshape(-1, 3).T
        unions = [len({n for g, a, b in rows if g == own for n in range(a, b)}) for own in range(4)]
        assert np.bincount(group, added(group, start + offset, stop + offset), 4).tolist() == unions


def test_labels_follow_the_parts():
    rng = random.Random(2)
    for _ in range(100):
        rows, expected = random_alignments(rng), []
        for contig in sorted({row["contig_id"] for row in rows}):
            own = [row for row in rows if row["contig_id"] == contig]
            parts, needed = [len(bases(own, genome)) for genome in range(3)], own[0]["length"] / 2
            whole = [genome for genome in range(3) if parts[genome] >= needed]
            chimera = [parts.index(max(parts))] if len(bases(own)) >= needed else []
            expected += [(contig, genome) for genome in whole or chimera]
        table = columns(rows)
        genome = np.array(SEQUENCES["genome"])[table["sequence"]]
        found = labels(table | {"contig": table["contig_id"], "genome": genome}, 50, 50)
        assert [*zip(found["contig"], found["genome"], strict=True)] == expected


def test_bins_and_genomes_are_measured_as_by_single_bases():
    rng = random.Random(3)
    sequences = {name: np.array(values) for name, values in SEQUENCES.items()}
    bins = {"bin_id": np.array([1, 2, 4]), "dropped": np.zeros(3, dtype=bool)}
    for _ in range(100):
        rows, min_length = random_alignments(rng), rng.choice([0, 0, 15, 99])
        members = sorted({(rng.randrange(98, 114), rng.randint(1, 4)) for _ in range(14)})
        placed = Positions(columns(rows), sequences, min_length).measure(
            *np.array(members).T, bins, {"excluded": np.zeros(3, dtype=bool)}
        )
        rows = [row for row in rows if row["length"] >= min_length]
        in_bins = [[r for r in rows if (r["contig_id"], n) in members] for n in bins["bin_id"]]
        expected = [
            (row, genome, len(bases(own, genome)) / len(bases(own)), completeness(own, genome))
            for row, own in enumerate(in_bins)
            for genome in range(3)
            if bases(own, genome)
        ]
        names = "bin", "genome", "purity", "completeness"
        assert [*zip(*map(placed.fits.get, names), strict=True)] == expected
        binned = [row for own in in_bins for row in own]
        for name, own in [("assembled_bp", rows), ("binned_bp", binned)]:
            sizes = [round(completeness(own, g) * bp) for g, bp in enumerate([90, 50, 42])]
            assert placed.genomes[name].tolist() == sizes
