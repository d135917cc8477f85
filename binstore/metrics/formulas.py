"""Each metric of a run against its truth, as one function of sums over the genomes.

The same function gives the stored score and every bootstrap resample. NaN stands for undefined.
"""

from collections.abc import Callable, Iterable

import numpy as np

from binstore.metrics import clustering
from binstore.metrics.arrays import Array, Columns, divide, sums_by
from binstore.metrics.catalog import METRICS, PAIR_COUNTS
from binstore.metrics.matches import UNITS, Matches
from binstore.metrics.recovery import LOSSES
from binstore.metrics.terms import Terms

Sums = Callable[[str], Array]
"""Gives the sum of one of the terms in terms.py."""
Formula = Callable[[Sums], Array]


def scores(matches: Matches, names: Iterable[str]) -> Columns:
    """Return those of the metrics that follow from the matches, with a value for each run."""
    sums = {unit: _with_bin_sums(matches, unit) for unit in UNITS}
    return {
        name: evaluate(name, sums[split_unit(name)[1]])
        for name in names
        if split_unit(name)[0] in _FORMULAS
    }


def evaluate(metric: str, sums: Sums) -> Array:
    """Apply a metric's formula. Rounding, or the weights of a resample, cannot leave its range."""
    known = METRICS[metric]
    values = np.asarray(_FORMULAS[split_unit(metric)[0]](sums))
    return values if known.maximum is None else np.clip(values, known.minimum, known.maximum)


def split_unit(metric: str) -> tuple[str, str]:
    """Split a metric's name into that of its formula and its unit."""
    unit = "seq" if metric.endswith("_seq") or metric in PAIR_COUNTS else "bp"
    return metric.removesuffix(f"_{unit}"), unit


def _with_bin_sums(matches: Matches, unit: str) -> Sums:
    """Add the sums that cover bins without a genome. Metrics of them cannot be resampled."""
    terms, bins = Terms(matches, unit), matches.bins

    def total(name: str) -> Array:
        if name == "n_bins":
            return np.bincount(bins["run"], minlength=matches.n_runs)
        if name == "run_size":
            is_known = sums_by(bins["run"], ~bins["is_measured"], matches.n_runs) == 0
            size = sums_by(bins["run"], bins[f"size_{unit}"], matches.n_runs)
            return np.where(is_known | (unit == "seq"), size, np.nan)
        return terms.total(name)

    return total


def _share(part: str, whole: str) -> Formula:
    return lambda s: divide(s(part), s(whole))


def _standard_error(spread: str, count: str) -> Formula:
    return lambda s: np.sqrt(divide(s(spread), s(count) * (s(count) - 1)))


def _f_score(first: str, second: str) -> Formula:
    """The harmonic mean. It is 0 if either side is 0, even when the other is undefined."""

    def f_score(s: Sums) -> Array:
        a, b = _FORMULAS[first](s), _FORMULAS[second](s)
        return np.where((a == 0) | (b == 0), 0, divide(2 * a * b, a + b))

    return f_score


def _pairs(s: Sums) -> clustering.Pairs:
    squares = (s(f"{side}_squares") for side in ("cell", "bin", "genome"))
    return clustering.pairs_of_squares(s("assigned"), *squares)


def _nmi(s: Sums) -> Array:
    total = np.maximum(s("assigned").astype(float), 1)
    entropies = (np.log(total) - s(f"{side}_logs") / total for side in ("cell", "bin", "genome"))
    is_identical = s("bin_squares") + s("genome_squares") == 2 * s("cell_squares")
    nmi = np.where(is_identical, 1, divide(*clustering.nmi_fraction(*entropies)))
    return np.where(s("assigned") > 0, nmi, np.nan)


_FORMULAS: dict[str, Formula] = {
    "recovery": _share("recovered", "weight"),
    "avg_recovery": _share("recovery", "n_weighed"),
    **{f"lost_{loss}": _share(f"lost_{loss}", "weight") for loss in LOSSES},
    "high_quality_genomes": lambda s: s("n_high"),
    "medium_quality_genomes": lambda s: s("n_medium"),
    "sample_f1": _f_score("purity", "completeness"),
    "purity": _share("lead", "judged"),
    "misclassification": lambda s: 1 - _FORMULAS["purity"](s),
    "completeness": _share("best", "size"),
    "accuracy": _share("right", "included_truth"),
    "binned": _share("binned", "truth"),
    "overlap": _share("overlap", "binned"),
    "unlabelled": lambda s: divide(s("run_size") - s("assigned"), s("run_size")),
    "avg_f1": _f_score("avg_purity", "avg_completeness"),
    "avg_purity": _share("purity", "n_kept_bins"),
    "avg_purity_sem": _standard_error("purity_spread", "n_kept_bins"),
    "avg_completeness": _share("completeness", "n_sized"),
    "avg_completeness_sem": _standard_error("completeness_spread", "n_sized"),
    "cami1_f1": _f_score("avg_purity", "cami1_completeness"),
    "cami1_completeness": _share("bin_completeness", "n_cami1"),
    "cami1_completeness_sem": _standard_error("bin_completeness_spread", "n_cami1"),
    "ari": lambda s: divide(*clustering.ari_fraction(_pairs(s))),
    "nmi": _nmi,
    "rand": lambda s: divide(*clustering.rand_fraction(_pairs(s))),
    "f1": _f_score("precision", "recall"),
    "precision": _share("largest_of_bins", "assigned"),
    "recall": _share("largest_of_genomes", "assigned"),
    "pairs_tp": lambda s: _pairs(s).tp,
    "pairs_fp": lambda s: _pairs(s).fp,
    "pairs_fn": lambda s: _pairs(s).fn,
    "pairs_tn": lambda s: np.maximum(_pairs(s).tn, 0),
    "plasmid_f1": _f_score("plasmid_precision", "plasmid_recall"),
    "plasmid_precision": _share("shared_of_bins", "run_size"),
    "plasmid_recall": _share("shared_of_genomes", "size"),
    "n_bins": lambda s: s("n_bins"),
}
