"""Labels in memory."""

import numpy as np
import pandas as pd
import pytest

from binstore import BinstoreError
from tests.support.basics import members, rows

LABELS = {"c1": "x", "c2": "x", "c3": "y", "c4": "y", "c5": "y"}
SCORES = "SELECT DISTINCT * EXCLUDE (dataset, sample, run, entry) FROM scores"


def test_frames_series_and_dicts_score_exactly_as_their_files_do(small):
    run, truth = (pd.read_csv(name, sep="\t") for name in ("one.tsv", "truth.tsv"))
    numbered = pd.Series([0, 0, 1, 1, 1, np.nan], index=[*LABELS, "c6"])
    given = {
        "frame": run,
        "indexed": run.set_index("contig"),
        "unnamed index": pd.DataFrame({"cluster": LABELS}),
        "untitled": pd.DataFrame(LABELS.items()),
        "filtered": run.iloc[::-1],
        "series": numbered,
        "category": pd.Series(LABELS, dtype="category"),
        "dict": LABELS | {"c6": None},
        "noise": dict(zip(numbered.index, np.array([7, 7, 8, 8, 8, -1]), strict=True)),
    }
    assert small.ingest("frame", given, truth=truth).added == len(given)
    by_contig = truth.set_index("contig")
    small.ingest("series", {"mine": LABELS}, truth=by_contig.genome, contigs=by_contig.length)
    assert len(rows(small, SCORES)) == 1
    assert sorted(members(small, "series")) == ["0", "1"]

    done = small.ingest("frame", {"dict": LABELS | {"c1": "y"}, "frame": run}, truth=truth)
    assert (done.replaced, done.unchanged, done.truths) == (1, 1, 0)
    assert rows(small, "SELECT DISTINCT source_path FROM runs WHERE dataset != 'd'") == [(None,)]


def test_labels_in_memory_pass_the_same_checks(small):
    for runs, message in [
        ({"mine": {"k1": "x", "k2": "x"}}, "<mine>:2: none of its 2 contigs is in sample 'd'"),
        ({"mine": pd.DataFrame({"contig": ["c1"], "bin": "x", "length": 5})}, "is 5 bp here"),
        ({"mine": pd.DataFrame({"contig": ["c1"], "length": 5})}, "^<mine>"),
        ({"mine": np.array([1, 2])}, r"pd\.Series\(labels, index=contigs\)"),
        ({"mine": {"x": ["c1", "c2"], "y": {"c3"}}}, "Give each contig one label"),
        (pd.Series(LABELS), "a run in memory has no label"),
    ]:
        with pytest.raises(BinstoreError, match=message):
            small.ingest("d", runs)
