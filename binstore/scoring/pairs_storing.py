"""Writing measured pairs to the tables, many at a time."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from binstore.scoring.pairs_measure import Measured
from binstore.store import Record, Session
from binstore.store.definition import COMPARISON_TABLES

_MAX_WAITING_ROWS = 500_000


def store_all(session: Session, scoring: str, pairs: Iterable[Measured]) -> Iterator[Record]:
    """Store each pair in place of what was stored about it, and yield its comparison."""
    waiting: list[Measured] = []
    n_rows = 0
    for pair in pairs:
        waiting.append(pair)
        n_rows += 1 + len(pair.repeat_copies) + pair.largest_parts.shape[1]
        if n_rows > _MAX_WAITING_ROWS:
            _store(session, scoring, waiting)
            waiting, n_rows = [], 0
        yield pair.comparison
    if waiting:
        _store(session, scoring, waiting)


def _store(session: Session, scoring: str, pairs: Sequence[Measured]) -> None:
    comparisons, copies, parts = zip(*pairs, strict=True)
    keys = {key: np.array([row[key] for row in comparisons]) for key in ("binning_a", "binning_b")}
    with session.viewing(replaced=keys):
        for table in COMPARISON_TABLES:
            session.run(
                f"""DELETE FROM _store.{table} AS old USING replaced WHERE scoring = $scoring
                AND old.binning_a = replaced.binning_a AND old.binning_b = replaced.binning_b""",
                scoring=scoring,
            )
    session.insert("_store.comparison", comparisons)

    def insert(table: str, names: Sequence[str], own_columns: Sequence[np.ndarray]) -> None:
        n_rows = [columns.shape[1] for columns in own_columns]
        owners = {key: ids.repeat(n_rows) for key, ids in keys.items()}
        columns = dict(zip(names, np.ascontiguousarray(np.hstack(own_columns)), strict=True))
        session.insert_arrays(f"_store.{table}", owners | columns, scoring=scoring)

    # As floats, None becomes NaN, which is stored as NULL.
    copy_columns = [np.array(own, float).reshape(-1, 3).T for own in copies]
    insert("repeat_copy", ("contig_id", "bin_a", "bin_b"), copy_columns)
    insert("largest_part", ("bin_a", "bin_b", "leads_a", "leads_b"), parts)
