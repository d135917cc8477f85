import random
from fractions import Fraction
from math import comb

import pytest
from sklearn import metrics as sklearn

from binstore.metrics.clustering import (
    Contingency,
    adjusted_rand_index,
    count_pairs,
    normalized_mutual_information,
    rand_index,
)


def scores(bins, genomes, weights=None):
    table = Contingency.of(zip(bins, genomes, weights or [1] * len(bins), strict=True))
    pairs = count_pairs(table)
    return adjusted_rand_index(pairs), normalized_mutual_information(table), rand_index(pairs)


def labels(rng, n):
    return rng.choices(range(rng.randint(1, 9)), k=n)


def test_scores_agree_with_scikit_learn():
    rng = random.Random(1)
    for _ in range(150):
        n = rng.randint(2, 60)
        bins, genomes = labels(rng, n), labels(rng, n)
        theirs = (
            sklearn.adjusted_rand_score,
            sklearn.normalized_mutual_info_score,
            sklearn.rand_score,
        )
        assert scores(bins, genomes) == pytest.approx([f(genomes, bins) for f in theirs], abs=1e-12)


def test_a_weight_is_as_many_items():
    rng = random.Random(2)
    bins, genomes, weights = labels(rng, 30), labels(rng, 30), rng.choices(range(6), k=30)
    spelled = [
        [x for x, n in zip(side, weights, strict=True) for _ in range(n)]
        for side in (bins, genomes)
    ]
    assert scores(bins, genomes, weights) == scores(*spelled)


def test_scores_are_symmetric():
    rng = random.Random(3)
    bins, genomes = labels(rng, 50), labels(rng, 50)
    assert scores(bins, genomes) == scores(genomes, bins)


@pytest.mark.parametrize("same", [[1, 1, 1], [1, 2, 3], [1, 1, 2]])
def test_identical_groupings_score_one(same):
    assert scores(same, same) == (1, 1, 1)


def test_nothing_to_compare_is_undefined():
    assert scores([], []) == (None, None, None)
    assert scores([1], [1]) == (None, 1, None)


def test_ari_is_exact_at_a_trillion_bases():
    a, b, c = 10**12, 10**12 + 1, 7
    both = comb(a, 2) + comb(b, 2) + comb(c, 2)
    bins, genomes = comb(a + c, 2) + comb(b, 2), comb(a, 2) + comb(b + c, 2)
    chance = Fraction(bins * genomes, comb(a + b + c, 2))
    exact = (both - chance) / (Fraction(bins + genomes, 2) - chance)
    assert scores("xxy", "ABB", [a, c, b])[0] == float(exact) < 1
