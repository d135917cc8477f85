import numpy as np
import pytest

import binstore
from binstore.operations.clame.false_mates import are_false_mates
from binstore.operations.overlaps.graph import Graph
from binstore.operations.overlaps.workspace import workspace

PIECES = np.repeat(np.int32([0, 1]), 1000)
IN_ORDER = np.arange(2000, dtype=np.int32).reshape(-1, 2)
AT_RANDOM = np.random.default_rng(1).permutation(IN_ORDER.ravel()).reshape(-1, 2)


@pytest.mark.parametrize(
    ("mates", "depth", "edge", "expected"),
    [
        pytest.param(AT_RANDOM, 20, (0, 1), True, id="parted by chance"),
        pytest.param(IN_ORDER, 20, (0, 1), False, id="together"),
        pytest.param(AT_RANDOM[:50], 20, (0, 1), False, id="too few pairs"),
        pytest.param(AT_RANDOM, 500, (0, 1), False, id="pieces too short for both mates"),
        pytest.param(AT_RANDOM, 20, (0, 1999), False, id="pieces that touch"),
    ],
)
def test_mates_are_doubted_only_on_clear_evidence(mates, depth, edge, expected):
    with workspace(binstore.connect()) as work:
        graph = Graph.from_pairs(len(PIECES), [np.int32([edge])], work)
        assert are_false_mates(graph, PIECES, np.full(len(PIECES), depth), mates) is expected
