"""One ranking over several datasets, each of which weighs alike."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from binstore.metrics.arrays import Array
from binstore.ranking import places
from binstore.store import Record

_ALIKE = ("kind", "scoring", "taxon_rank", "metric")
"""Leaderboards are ranked together if they agree in these."""
COLUMNS = (*_ALIKE, "dataset", "entry", "assembly", "run", "score", "n_failed", "n_missing")
"""What the rows of the leaderboards must have."""


def rank_overall(leaderboards: Iterable[Record]) -> list[Record]:
    """Return rows like those of the view ``overall_leaderboard``."""
    alike = defaultdict(list)
    for row in leaderboards:
        alike[tuple(row[name] for name in _ALIKE)].append(row)
    return [row for rows in alike.values() for row in _rank(rows)]


def _rank(rows: list[Record]) -> list[Record]:
    by_entry: dict[str, dict[str, Record]] = defaultdict(dict)
    for row in sorted(rows, key=lambda row: (row["entry"], row["dataset"])):
        by_entry[row["entry"]][row["dataset"]] = row
    datasets, metric = sorted({row["dataset"] for row in rows}), rows[0]["metric"]
    scores = [[own.get(name, {}).get("score") for name in datasets] for own in by_entry.values()]
    merit = places.turned(metric, np.array(scores, dtype=float))

    def evidence(tested: Array) -> places.Evidence | None:
        return places.evidence_of_means("datasets", merit[tested])

    placed = places.place(metric, [*by_entry], merit, evidence).rows
    return [row | _describe([*by_entry[row["entry"]].values()], datasets) for row in placed]


def _describe(own: list[Record], datasets: list[str]) -> Record:
    scores = {row["dataset"]: row["score"] for row in own}
    return {name: own[0][name] for name in (*_ALIKE, "assembly", "run")} | {
        "n_datasets": len(datasets),
        "n_datasets_missing": len(datasets) - len(own),
        "n_failed": sum(row["n_failed"] for row in own),
        "n_missing": sum(row["n_missing"] for row in own),
        "dataset_scores": {name: scores.get(name) for name in datasets},
    }
