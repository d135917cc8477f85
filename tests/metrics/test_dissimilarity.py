import random
from collections import Counter
from itertools import permutations, product
from math import fsum, nan

import pytest
from pytest import approx

from benchmarks.repeat_rich import repeat_rich_pair
from binstore.metrics import matching_few, matching_search
from binstore.metrics.dissimilarity import dissimilarity

ALPHAS = [0, 1e-12, 0.1, 0.5, 0.8, 1]


def brute_force(bins_a, bins_b, lengths, alpha):
    """The definition, taken literally: the least cost over all matchings of all contigs."""
    unmatched, total, options = 0, 0, []
    for contig, length in lengths.items():
        a, b = ([n for n in bins for c in bins[n] if c == contig] for bins in (bins_a, bins_b))
        k = min(len(a), len(b))
        unmatched += abs(len(a) - len(b)) * length**alpha
        total += (len(a) + len(b)) * length**alpha
        if len(a) < len(b):
            ways = {tuple(sorted(zip(a, p, strict=True))) for p in permutations(b, k)}
        else:
            ways = {tuple(sorted(zip(p, b, strict=True))) for p in permutations(a, k)}
        options.append([[(cell, length) for cell in way] for way in ways])

    def cost(matching):
        cells = Counter()
        for way in matching:
            for cell, length in way:
                cells[cell] += length
        by_bin = {}
        for cell, size in cells.items():
            for bin_ in enumerate(cell):
                by_bin.setdefault(bin_, []).append(size**alpha)
        return sum(sum(values) - max(values) for values in by_bin.values())

    return (unmatched + min(map(cost, product(*options)))) / (total or 1)


def small_case(seed):
    """Up to 4 bins a side, with copies in several bins or one, and tied and zero lengths."""
    rng = random.Random(seed)
    pool = rng.choice([[0, 1, 2], range(1, 50), [10, 300, 4000, 50_000], range(100, 10_000)])
    n_repeats = rng.randint(1, 5)
    lengths = {f"c_{i}": rng.choice(pool) for i in range(n_repeats + rng.randint(0, 8))}
    sides = [{str(i): [] for i in range(rng.randint(2, 4))} for _ in "ab"]
    for (i, contig), bins in product(enumerate(lengths), sides):
        n_copies = rng.choice([1, 2, 2, 3, 3] if i < n_repeats else [0, 1, 1, 1])
        for home in rng.choices(list(bins.values()), k=n_copies):
            home.append(contig)
    return *sides, lengths


@pytest.mark.parametrize("alpha", ALPHAS)
@pytest.mark.parametrize("first_width", [1, matching_search.FIRST_WIDTH])
def test_equals_brute_force_over_all_matchings(alpha, first_width, monkeypatch):
    # A width of 1 makes even these small cases depend on the bounds.
    monkeypatch.setattr(matching_search, "FIRST_WIDTH", first_width)
    if first_width == 1:
        monkeypatch.setattr(matching_few, "MAX_MATCHINGS", 1)
    for seed in range(120):
        case = small_case(seed)
        result = dissimilarity(*case, alpha)
        assert result.dissimilarity == approx(brute_force(*case, alpha), abs=1e-11), seed
        assert result.proven
        assert result.dissimilarity_lower == result.dissimilarity


@pytest.mark.parametrize("budget", [0, 0.0003, 0.001, 0.0015])
def test_a_spent_budget_brackets_the_optimum(budget):
    n_unproven = 0
    for seed in range(200):
        case, alpha = small_case(seed), ALPHAS[seed % len(ALPHAS)]
        result, exact = dissimilarity(*case, alpha, budget), brute_force(*case, alpha)
        assert result.dissimilarity_lower - 1e-11 <= exact <= result.dissimilarity + 1e-11, seed
        assert not result.proven or result.dissimilarity == approx(exact, abs=1e-11)
        n_unproven += not result.proven
    assert n_unproven > 0


def test_a_larger_budget_narrows_the_bracket_until_it_is_proven():
    pair = repeat_rich_pair(seed=2, n_repeats=40)
    results = [dissimilarity(*pair, budget=budget) for budget in (0, 0.02, 0.1, 5)]
    lowers = [result.dissimilarity_lower for result in results]
    uppers = [result.dissimilarity for result in reversed(results)]
    assert lowers + uppers == sorted(lowers + uppers)
    assert [result.proven for result in results] == [False, False, False, True]


def test_paths_dropped_for_lack_of_memory_leave_a_valid_bound(monkeypatch):
    pair = repeat_rich_pair(seed=1, n_repeats=20)
    exact = dissimilarity(*pair).dissimilarity
    monkeypatch.setattr(matching_search, "MAX_WAITING_CHOICES", 0)
    result = dissimilarity(*pair)
    assert not result.proven
    assert result.dissimilarity_lower < exact <= result.dissimilarity


def test_swapping_the_sides_swaps_extra_and_missing():
    for seed in range(100):
        a, b, lengths = small_case(seed)
        forth, back = dissimilarity(a, b, lengths), dissimilarity(b, a, lengths)
        assert forth.dissimilarity == approx(back.dissimilarity, abs=1e-11)
        assert (forth.extra, forth.missing) == approx((back.missing, back.extra))


@pytest.mark.parametrize("alpha", [0, 0.5, 1])
def test_the_same_bins_under_other_names_score_zero(alpha):
    bins, _, lengths = repeat_rich_pair(seed=3, n_repeats=30)
    renamed = dict(zip(reversed(bins), bins.values(), strict=True))
    result = dissimilarity(bins, renamed, lengths, alpha)
    assert (result.dissimilarity, result.proven, result.errors) == (0, True, ())


@pytest.mark.parametrize("alpha", ALPHAS)
def test_bins_with_no_contig_in_common_score_one(alpha):
    lengths = {"x": 7, "y": 11, "z": 13}
    predicted = {"1": ["x", "x"], "2": ["x", "y"]}
    assert dissimilarity(predicted, {"1": ["z"]}, lengths, alpha).dissimilarity == 1
    assert dissimilarity({}, {"1": ["z"]}, lengths, alpha).missing == 1


def test_two_empty_sets_score_zero():
    assert dissimilarity({}, {}, {}).dissimilarity == 0


def test_copies_in_one_bin_count_and_the_unmatched_one_is_surplus():
    result = dissimilarity({"p": ["x", "x"]}, {"t": ["x"]}, {"x": 100})
    assert (result.dissimilarity, result.extra, result.surplus) == approx((1 / 3,) * 3)


def test_errors_add_up_to_each_part_of_the_score():
    parts = {"split": "splits", "join": "joins", "extra": "extra", "missing": "missing"}
    for seed in range(100):
        result = dissimilarity(*small_case(seed), ALPHAS[seed % len(ALPHAS)])
        for kind, part in parts.items():
            cost = fsum(error.cost for error in result.errors if error.kind == kind)
            assert cost == approx(getattr(result, part), abs=1e-12)


@pytest.mark.parametrize("alpha", [0, 0.5])
def test_the_order_of_bins_and_contigs_changes_nothing(alpha):
    a, b, lengths = repeat_rich_pair(seed=5, n_repeats=50)
    backwards = [{name: bins[name][::-1] for name in reversed(bins)} for bins in (a, b)]
    assert dissimilarity(a, b, lengths, alpha, 0.1) == dissimilarity(
        *backwards, lengths, alpha, 0.1
    )


def test_a_contig_in_thousands_of_bins_on_both_sides_ends_with_a_bound():
    a = {f"a{i}": ["everywhere", f"c{i}"] for i in range(3000)}
    b = {f"b{i * 7 % 3000}": ["everywhere", f"c{i}"] for i in range(3000)}
    result = dissimilarity(a, b, {"everywhere": 50} | {f"c{i}": 900 for i in range(3000)})
    assert (result.dissimilarity_lower, result.proven) == (0, False)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"alpha": 1.5}, "alpha must be between 0 and 1"),
        ({"alpha": nan}, "alpha must be between 0 and 1"),
        ({"budget": -1}, "budget must be"),
        ({"lengths": {}}, "contig 'x' needs a length"),
        ({"lengths": {"x": -5}}, "contig 'x' needs a length"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        dissimilarity({"p": ["x"]}, {"t": ["x"]}, **{"lengths": {"x": 1}} | arguments)
