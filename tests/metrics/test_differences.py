import numpy as np
import pytest
from scipy import stats

from binstore.metrics.differences import differences_of_means, t_test_p


@pytest.mark.parametrize("df", [1, 2, 11, 53, 1499])
def test_p_values_agree_with_scipy(df):
    t = np.array([0, 0.5, 2, 3.5, 5])
    assert t_test_p(t, np.ones(5), df) == pytest.approx(2 * stats.t.sf(t, df), rel=1e-3)


def test_a_pair_gets_scipys_paired_test_and_interval():
    values = np.random.default_rng(0).normal(size=(2, 15))
    ours, theirs = differences_of_means(values), stats.ttest_rel(*values)
    assert ours.p()[0] == pytest.approx(theirs.pvalue, rel=1e-4)
    assert (ours.difference + ours.margin())[0] == pytest.approx(
        theirs.confidence_interval().high, abs=1e-4
    )


@pytest.mark.parametrize("n_samples", [2, 5, 6, 10, 40])
def test_equal_runs_are_told_apart_no_more_often_than_the_level(n_samples):
    rng = np.random.default_rng(n_samples)
    for draw in (rng.normal, lambda size: rng.poisson(2, size) * 1.0):
        pairs = [differences_of_means(draw(size=(2, n_samples))).p()[0] < 0.05 for _ in range(600)]
        assert stats.binomtest(sum(pairs), 600, 0.05, "greater").pvalue > 0.01


def test_holms_correction_holds_the_level_over_all_pairs():
    rng = np.random.default_rng(0)
    false_alarms = [
        not differences_of_means(rng.normal(size=(6, 10))).are_tied().all() for _ in range(200)
    ]
    assert 2 <= sum(false_alarms) <= 15


def test_a_planted_difference_is_found():
    rng = np.random.default_rng(0)
    shift = np.array([[1.5], [0]])
    assert (
        sum(
            differences_of_means(rng.normal(size=(2, 20)) + shift).p()[0] < 0.05 for _ in range(100)
        )
        > 90
    )


@pytest.mark.parametrize(("n_better", "is_shown"), [(2, False), (5, False), (6, True)])
def test_a_steady_lead_takes_six_samples(n_better, is_shown):
    assert (
        differences_of_means(np.array([[1.0] * n_better, [0] * n_better])).are_tied()[0] != is_shown
    )
