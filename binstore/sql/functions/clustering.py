"""ari(), nmi() and rand_index(): aggregates over rows of (bin, genome, weight)."""

from collections.abc import Callable
from functools import partial
from io import BytesIO
from itertools import chain, repeat, starmap

from binstore.metrics import clustering
from binstore.metrics.clustering import Contingency, count_pairs
from binstore.store import Session

_SCORES: dict[str, Callable[[Contingency], float | None]] = {
    "ari": lambda table: clustering.adjusted_rand_index(count_pairs(table)),
    "rand_index": lambda table: clustering.rand_index(count_pairs(table)),
    "nmi": clustering.normalized_mutual_information,
}
NAMES = tuple(_SCORES)

# DuckDB has no aggregates in Python, but a macro around its own acts as one. Each row becomes a
# line of text, which takes a fraction of the memory of lists. Reads are many and weigh much alike,
# so light rows are only counted. Heavy ones, as contigs are, seldom repeat and are passed whole.
_LINE_MACRO = """
CREATE TEMP MACRO weighted_line(name, bin, genome, weight) AS
    to_json(bin::VARCHAR) || '\t' || to_json(genome::VARCHAR) || '\t' || CASE
        WHEN weight < 0 THEN error(name || '() takes no negative weights')
        WHEN weight % 1 != 0 THEN error(name || '() takes whole weights')
        ELSE weight::BIGINT
    END"""
_MACRO = """
CREATE TEMP MACRO {name}(bin, genome, weight := 1) AS {name}_of_lines(
    -- With FILTER in the place of if(), DuckDB would hold on to every line.
    histogram(if(weight <= 500, weighted_line('{name}', bin, genome, weight), NULL)),
    encode(string_agg(if(weight > 500, weighted_line('{name}', bin, genome, weight), NULL), '\n')))
"""


def _of_lines(name: str, light: dict[str, int] | None, heavy: bytes | None) -> float | None:
    heavy_lines = map(bytes.decode, BytesIO(heavy or b""))
    counted = chain((light or {}).items(), zip(heavy_lines, repeat(1)))
    return _SCORES[name](Contingency.of(starmap(_item, counted)))


def _item(line: str, n_rows: int) -> tuple[str, str, int]:
    bin_name, genome, weight = line.split("\t")  # As JSON, a name holds no tab or line break.
    return bin_name, genome, int(weight) * n_rows


def register(session: Session) -> None:
    session.run(_LINE_MACRO)
    for name in NAMES:
        takes = ["MAP(VARCHAR, UBIGINT)", "BLOB"]
        session.define_function(f"{name}_of_lines", partial(_of_lines, name), takes, "DOUBLE")
        session.run(_MACRO.format(name=name))
