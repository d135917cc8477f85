"""The test of each two runs of a leaderboard, as if there were no others."""

import numpy as np

from binstore.metrics.arrays import Columns, where
from binstore.metrics.resampling import LEVEL
from binstore.ranking.places import Placed, sign_of


def pair_tests(placed: Placed) -> Columns:
    """Return columns of the table run_difference; none if there is no pair or nothing to draw."""
    tests = placed.differences
    if tests is None or not len(tests.df):
        return {}
    first, second = np.triu_indices(sum(bool(row["resampled"]) for row in placed.rows), 1)
    p = tests.p()
    columns = {
        "first_position": first,
        "second_position": second,
        "lead": sign_of(placed.rows[0]["metric"]) * tests.difference,
        "margin": tests.margin(),
        "p": p,
        "is_significant": p < LEVEL,
        "n_differing": tests.n_differing,
    }
    return where(columns, ~np.isnan(tests.difference))  # Those two runs share no sample.
