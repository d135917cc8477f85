"""ari(), nmi() and rand_index(): aggregates over rows of (bin, genome, weight)."""

from collections.abc import Callable
from functools import partial
from typing import Any

from binstore.metrics import clustering
from binstore.metrics.clustering import Contingency, count_pairs
from binstore.store import Session

_SCORES: dict[str, Callable[[Contingency], float | None]] = {
    "ari": lambda table: clustering.adjusted_rand_index(count_pairs(table)),
    "rand_index": lambda table: clustering.rand_index(count_pairs(table)),
    "nmi": clustering.normalized_mutual_information,
}
NAMES = tuple(_SCORES)


def _of_items(name: str, bins: Any, genomes: Any, weights: Any) -> float | None:
    items = zip(bins or [], genomes or [], weights or [], strict=True)
    labelled = [item for item in items if None not in item]
    if any(weight < 0 for *_, weight in labelled):
        raise ValueError(f"{name}() takes no negative weights")
    return _SCORES[name](Contingency.of(labelled))


def register(session: Session) -> None:
    for name in NAMES:
        # DuckDB has no aggregates in Python, but a macro that gathers lists acts as one.
        session.define_function(
            f"{name}_of_lists",
            partial(_of_items, name),
            ["VARCHAR[]", "VARCHAR[]", "BIGINT[]"],
            "DOUBLE",
        )
        session.run(
            f"""CREATE TEMP MACRO {name}(bin, genome, weight := 1) AS {name}_of_lists(
                list(bin::VARCHAR),
                list(genome::VARCHAR),
                list(if(weight % 1 != 0, error('{name}() takes whole weights'), weight::BIGINT)))"""
        )
