"""The ranking over several datasets."""

from binstore.report.caveats import first_rows
from binstore.report.drawings import METRIC, draw
from binstore.report.figures import Figure, Listing, is_ranked
from binstore.report.sources import LeaderboardMap

_SCORES = LeaderboardMap("dataset_scores", "dataset", "score")

FIGURES: list[Figure] = [
    Figure(
        "datasets-map",
        "Every run in every dataset",
        "Darker is better. A question mark stands where a dataset lacks the run.",
        _SCORES,
        draw("runs.dataset_map", METRIC),
        applies=is_ranked,
        caveats=(first_rows,),
        wide=True,
    ),
]

LISTINGS: list[Listing] = [Listing("run", "In each dataset", _SCORES, applies=is_ranked)]
