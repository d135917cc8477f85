"""The scores of one sample when its genomes are drawn anew."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np

from binstore.metrics import formulas
from binstore.metrics.arrays import Array
from binstore.metrics.differences import GenomeParts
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

    def scores(self, metric: str, weights: Array) -> Array:
        """Return a metric for each run and column of weights."""
        unit = formulas.split_unit(metric)[1]
        return formulas.evaluate(metric, lambda term: self._matrix(term, unit) @ weights)

    def parts(self, metrics: Sequence[str]) -> GenomeParts:
        """Say what each genome does to the sum of some metrics."""
        used: dict[tuple[str, str], Array] = {}

        def without_each(unit: str, term: str) -> Array:
            matrix = used[term, unit] = self._matrix(term, unit)
            sums: Array = matrix.sum(axis=1, keepdims=True) - matrix
            return sums

        without = [
            formulas.evaluate(metric, partial(without_each, formulas.split_unit(metric)[1]))
            for metric in metrics
        ]
        # The terms are never negative, and square roots of distinct weights keep them apart.
        outcome = sum(np.sqrt((n + 2) * matrix) for n, matrix in enumerate(used.values()))
        genomes = self._matches.genomes
        alone = -1 - np.arange(self.n_genomes)
        bin_id = np.tile(alone, (self._matches.n_runs, 1))
        best = np.ma.filled(genomes["bin_id"], -1)
        bin_id[genomes["run"], genomes["name_number"]] = np.where(
            best < 0, alone[genomes["name_number"]], best
        )
        return GenomeParts(-np.nan_to_num(without).sum(axis=0), np.asarray(outcome), bin_id)

    def _as_matrix(self, term: str, unit: str) -> Array:
        genomes = self._matches.genomes
        matrix = np.zeros((self._matches.n_runs, self.n_genomes))
        matrix[genomes["run"], genomes["name_number"]] = self._terms[unit].of(term)
        return matrix
