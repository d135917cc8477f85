import numpy as np
import pytest

from binstore.metrics.mad import Rule, Stop, mad_filter

TABLE_S1 = [3, 4, 2, 3, 5, 3, 8, 2, 3, 4, 3, 4, 2, 2, 4, 3, 3]


def test_table_s1_has_one_outlier():
    result = mad_filter(TABLE_S1)
    first, last = result.rounds
    assert (first.median, first.mad, first.cut, first.n_removed) == (3, 1.4826, 3, 1)
    assert (first.mean, first.sd, first.p) == pytest.approx((3.41, 1.46, 1.28), abs=0.005)
    assert (last.parent, len(last.members), last.stop) == (0, 16, Stop.NORMAL)
    assert np.compress(result.outliers, TABLE_S1).tolist() == [8]


def test_a_value_exactly_at_the_cut_is_an_outlier():
    values = [-1, -1, 0, 0, 0, 1, 1, 2 * 1.4826]
    assert mad_filter(values, Rule(cut=2, tolerance=9)).rounds[0].n_removed == 1


def test_the_cut_falls_until_p_is_within_tolerance():
    values = np.random.default_rng(0).lognormal(3, 0.6, 500)
    rounds = mad_filter(values, Rule(tolerance=0)).rounds
    assert len(rounds) > 3
    assert [each.cut for each in rounds[:-1]] == [3 - step / 4 for step in range(len(rounds) - 1)]
    assert rounds[-1].p <= 1 < rounds[-2].p


@pytest.mark.parametrize(
    ("values", "rule", "stop", "n_outliers"),
    [
        ([5, 5, 5, 5, 900], Rule(), Stop.NO_SPREAD, 0),
        ([7], Rule(), Stop.NO_SPREAD, 0),
        ([-3, -2, -1, -50], Rule(), Stop.NO_P, 1),
        (range(1, 1001), Rule(cut=0.25, tolerance=-1), Stop.NO_CUT, 814),
        ([1, 2, 3, 50], Rule(min_size=4), Stop.TOO_SMALL, 4),
    ],
)
def test_filtering_says_why_it_stopped(values, rule, stop, n_outliers):
    result = mad_filter(values, rule)
    assert (result.rounds[-1].stop, result.outliers.sum()) == (stop, n_outliers)


def test_no_values_give_no_rounds():
    assert mad_filter([]).rounds == []


def test_groups_are_filtered_as_if_alone():
    random = np.random.default_rng(1)
    groups = random.integers(5, size=400)
    values = random.lognormal(groups, 0.7)
    together = mad_filter(values, regroup=groups.take).outliers
    assert together.any()
    for group in range(5):
        assert (together[groups == group] == mad_filter(values[groups == group]).outliers).all()


def test_the_order_of_values_changes_no_digit():
    values = np.random.default_rng(2).lognormal(size=1000)
    forward, backward = mad_filter(values), mad_filter(values[::-1])
    assert [each.p for each in forward.rounds] == [each.p for each in backward.rounds]
    assert (forward.outliers == backward.outliers[::-1]).all()
