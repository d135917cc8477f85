"""Scores of one sample as functions of sums over its genomes, so that genomes can be resampled.

A genome that is drawn brings along its contigs, wherever they are binned, and the bins that it
leads. With every weight at 1, the results are the stored scores.
"""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from binstore.metrics.resampling import Floats
from binstore.store import Session

# Each term is an aggregate over a genome's own row, the bins that it leads, or its cells.
_TERMS = {
    "genome_score": {
        "truth": "sum(size_{unit})",
        "n_genomes": "count_if(NOT excluded)",
        "size": "sum(size_{unit}) FILTER (NOT excluded)",
        "best": "sum(shared_{unit}) FILTER (NOT excluded)",
        "completeness": "sum(shared_{unit} / nullif(size_{unit}, 0)) FILTER (NOT excluded)",
    },
    "bin_score": {
        "lead": "sum(shared_{unit}) FILTER (NOT excluded)",
        "n_kept": "count(quality)",
        "purity": "sum(purity_{unit}) FILTER (quality IS NOT NULL)",
        "bin_completeness": "sum(completeness_{unit}) FILTER (NOT excluded)",
        "further_bins": "greatest(count_if(NOT excluded) - 1, 0)",
        "high": "bool_or(quality = 'high')",
        "medium": "bool_or(quality IN ('high', 'medium'))",
    },
    "overlap": {
        "binned": "sum(shared_{unit})",
        "largest": "max(shared_{unit})",
        "cell_squares": "sum(shared_{unit} ** 2)",
        "genome_squares": "sum(shared_{unit}) ** 2",
        "cell_logs": "sum(shared_{unit} * ln(nullif(shared_{unit}, 0)))",
        "genome_logs": "sum(shared_{unit}) * ln(nullif(sum(shared_{unit}), 0))",
    },
    """overlap JOIN (
        SELECT scoring, binning_id, bin_id, judged_bp, judged_seq, excluded FROM _store.bin_score
    ) USING (scoring, binning_id, bin_id)""": {
        "judged": "sum(shared_{unit}) FILTER (NOT excluded)",
        "bin_squares": "sum(shared_{unit}::DOUBLE * judged_{unit})",
        "bin_logs": "sum(shared_{unit} * ln(nullif(judged_{unit}, 0)))",
    },
}

Sums = Callable[[str], Floats]


def _f1(a: str, b: str) -> Callable[[Sums], Floats]:
    return lambda s: 2 / (1 / _FORMULAS[a](s) + 1 / _FORMULAS[b](s))


def _ari(s: Sums) -> Floats:
    n = s("binned")
    both, bins, genomes = (s(f"{side}_squares") - n for side in ("cell", "bin", "genome"))
    chance = bins * genomes / (n * (n - 1))
    return np.where(
        bins + genomes == 2 * both, 1, (both - chance) / ((bins + genomes) / 2 - chance)
    )


def _nmi(s: Sums) -> Floats:
    n = s("binned")
    joint, bins, genomes = (np.log(n) - s(f"{side}_logs") / n for side in ("cell", "bin", "genome"))
    return 2 - 2 * joint / (bins + genomes)


_FORMULAS: dict[str, Callable[[Sums], Floats]] = {
    "purity": lambda s: s("lead") / s("judged"),
    "misclassification": lambda s: 1 - s("lead") / s("judged"),
    "completeness": lambda s: s("best") / s("size"),
    "accuracy": lambda s: s("lead") / s("size"),
    "binned": lambda s: s("binned") / s("truth"),
    "recall": lambda s: s("largest") / s("binned"),
    "avg_purity": lambda s: s("purity") / s("n_kept"),
    "avg_completeness": lambda s: s("completeness") / s("n_genomes"),
    "cami1_completeness": lambda s: s("bin_completeness") / (s("n_genomes") + s("further_bins")),
    "sample_f1": _f1("purity", "completeness"),
    "avg_f1": _f1("avg_purity", "avg_completeness"),
    "cami1_f1": _f1("avg_purity", "cami1_completeness"),
    "high_quality_genomes": lambda s: s("high"),
    "medium_quality_genomes": lambda s: s("medium"),
    "ari": _ari,
    "nmi": _nmi,
}


class GenomeTerms:
    """The terms of some runs of one sample: a row per run, and a column per genome."""

    def __init__(self, session: Session, scoring: str, binnings: Sequence[int | None]) -> None:
        self._session = session
        self._values = {"scoring": scoring, "binnings": binnings}
        self._n_runs = len(binnings)
        self._genomes = np.array(
            session.column(
                """SELECT DISTINCT genome_id FROM _store.genome_score
                WHERE scoring = $scoring AND binning_id IN (SELECT unnest($binnings::INTEGER[]))
                ORDER BY ALL""",
                **self._values,
            )
        )
        self._term = cache(self._fetch)

    def __len__(self) -> int:
        return len(self._genomes)

    def score(self, metric: str, weights: Floats) -> Floats | None:
        """Return the metric for each run and column of weights, or None if it is no such sum."""
        unit = "seq" if metric.endswith("_seq") else "bp"
        if formula := _FORMULAS.get(metric.removesuffix(f"_{unit}")):
            with np.errstate(all="ignore"):
                return formula(lambda name: self._term(name, unit) @ weights)
        return None

    def _fetch(self, name: str, unit: str) -> Floats:
        table = next(table for table, terms in _TERMS.items() if name in terms)
        found = self._session.arrays(
            f"""SELECT row, genome_id,
                coalesce(({_TERMS[table][name].format(unit=unit)})::DOUBLE, 0) AS term
            FROM _store.{table}
            JOIN unnest($binnings::INTEGER[]) WITH ORDINALITY AS runs (binning_id, row)
                USING (binning_id)
            WHERE scoring = $scoring AND genome_id IS NOT NULL
            GROUP BY row, genome_id""",
            **self._values,
        )
        matrix = np.zeros((self._n_runs, len(self)))
        matrix[found["row"] - 1, np.searchsorted(self._genomes, found["genome_id"])] = found["term"]
        return matrix
