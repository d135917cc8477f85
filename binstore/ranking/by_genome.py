"""The scores of one sample when its genomes are drawn anew."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from binstore.metrics import formulas
from binstore.metrics.arrays import Array
from binstore.metrics.matches import UNITS
from binstore.metrics.terms import Terms
from binstore.scoring.stored_matches import load_matches
from binstore.store import Session


class GenomeDraws:
    """The terms of some runs, with a row for each run and a column for each genome's name."""

    def __init__(self, session: Session, scoring: str, run_ids: Sequence[int | None]) -> None:
        self._matches = load_matches(session, scoring, run_ids)
        self._terms = {unit: Terms(self._matches, unit) for unit in UNITS}
        self._matrix = cache(self._as_matrix)
        self.n_genomes = int(self._matches.genomes["name_number"].max(initial=-1)) + 1

    def scores(self, metric: str, weights: Array | None) -> Array:
        """Return a metric for each run and column of weights, or else for each genome alone."""
        unit = formulas.split_unit(metric)[1]

        def sums(term: str) -> Array:
            matrix = self._matrix(term, unit)
            return matrix if weights is None else matrix @ weights

        return formulas.evaluate(metric, sums)

    def _as_matrix(self, term: str, unit: str) -> Array:
        genomes = self._matches.genomes
        matrix = np.zeros((self._matches.n_runs, self.n_genomes))
        matrix[genomes["run"], genomes["name_number"]] = self._terms[unit].of(term)
        return matrix
