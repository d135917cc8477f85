"""What each genome adds to the sums that the metrics are made of.

A genome brings along its contigs, wherever they are binned, and the bins that it leads. Summed as
they are, the terms give a run's scores; summed with weights, they give a bootstrap resample.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from binstore.metrics import quality
from binstore.metrics.arrays import NONE, Array, best_by, divide, exact_product, sums_by, take
from binstore.metrics.matches import Matches
from binstore.metrics.recovery import LOSSES


class Terms:
    """The terms in one unit, bp or seq. Each is worked out when it is first asked for."""

    def __init__(self, matches: Matches, unit: str) -> None:
        self._matches = matches
        self._unit = unit
        self.of: Callable[[str], Array] = cache(lambda name: _TERMS[name](self))
        """Return a term, with a value for each run and genome."""
        self.total: Callable[[str], Array] = cache(self._total)
        """Return the sum of a term for each run."""

    def _total(self, name: str) -> Array:
        sums = sums_by(self._matches.genomes["run"], self.of(name), self._matches.n_runs)
        return sums if sums.dtype.kind == "f" else sums.astype(object)  # Products stay exact.

    def genome(self, column: str) -> Array:
        return self._matches.genomes[column.format(self._unit)]

    def bin(self, column: str) -> Array:
        return self._matches.bins[column.format(self._unit)]

    def cell(self, column: str) -> Array:
        return self._matches.cells[column.format(self._unit)]

    def included(self, values: Array) -> Array:
        """Leave out the values of the excluded genomes."""
        return np.where(self.genome("excluded"), 0, values)

    def by_lead(self, values: Array) -> Array:
        """Give each bin's value to its lead genome, unless that is excluded."""
        sums = sums_by(self.bin("genome") - NONE, values, len(self.genome("run")) + 1)
        return self.included(sums[1:])

    def by_cell(self, values: Array) -> Array:
        return sums_by(self.cell("genome"), values, len(self.genome("run")))

    def run_mean(self, name: str, count: str, runs: Array) -> Array:
        return divide(self.total(name), self.total(count), undefined=0)[runs]


def _bin_purity(t: Terms) -> Array:
    return divide(t.bin("shared_{}"), t.bin("judged_{}"), undefined=0)


def _is_kept(t: Terms) -> Array:
    return (t.bin("judged_{}") > 0) & ~t.bin("dropped")


def _bin_completeness(t: Terms) -> Array:
    return divide(t.bin("shared_{}"), take(t.genome("size_{}"), t.bin("genome")), undefined=0)


def _purity_spread(t: Terms) -> Array:
    deviation = _bin_purity(t) - t.run_mean("purity", "n_kept_bins", t.bin("run"))
    return t.by_lead(deviation**2 * _is_kept(t))


def _completeness_spread(t: Terms) -> Array:
    deviation = t.of("completeness") - t.run_mean("completeness", "n_sized", t.genome("run"))
    spread: Array = deviation**2 * t.of("n_sized")
    return spread


def _bin_completeness_spread(t: Terms) -> Array:
    mean = t.run_mean("bin_completeness", "n_cami1", t.genome("run"))
    of_bins = t.by_lead((_bin_completeness(t) - take(mean, t.bin("genome"))) ** 2)
    spread: Array = of_bins + mean**2 * (t.of("n_cami1") - t.of("n_led_bins"))
    return spread


def _largest(t: Terms, column: str, side: str, n_rows: int) -> Array:
    """Keep, of each bin's or each genome's cells, only the largest."""
    sizes, largest = t.cell(column), np.zeros(len(t.cell(side)) + 1, dtype=bool)
    largest[best_by(t.cell(side), sizes, n_rows)] = True
    return t.by_cell(sizes * largest[:-1])


def _bin_total(t: Terms) -> Array:
    return t.bin("judged_{}")[t.cell("bin")]


def _times_log(counts: Array, totals: Array) -> Array:
    product: Array = counts * np.log(np.maximum(totals, 1))
    return product


def _weighted(column: str) -> Callable[[Terms], Array]:
    return lambda t: t.of("weight") * t.genome(column)


_TERMS: dict[str, Callable[[Terms], Array]] = {
    # Recovery
    "weight": lambda t: t.included(t.genome("weight_bp")),
    "n_weighed": lambda t: t.of("weight") > 0,
    "recovery": lambda t: t.of("n_weighed") * t.genome("recovery"),
    "recovered": _weighted("recovery"),
    **{f"lost_{loss}": _weighted(f"lost_{loss}") for loss in LOSSES},
    "n_high": lambda t: t.genome("grade") >= quality.HIGH,
    "n_medium": lambda t: t.genome("grade") >= quality.MEDIUM,
    # Genomes and their best bins
    "size": lambda t: t.included(t.genome("size_{}")),
    "n_sized": lambda t: t.of("size") > 0,
    "best": lambda t: t.included(t.genome("shared_{}")),
    "completeness": lambda t: divide(t.of("best"), t.of("size"), undefined=0),
    "completeness_spread": _completeness_spread,
    # Contigs, each counted once
    "truth": lambda t: t.genome("own_{}"),
    "included_truth": lambda t: t.included(t.genome("own_{}")),
    "binned": lambda t: t.genome("own_binned_{}"),
    "right": lambda t: t.genome("own_right_{}"),
    "overlap": lambda t: t.genome("own_overlap_{}"),
    # Bins and their lead genomes
    "lead": lambda t: t.by_lead(t.bin("shared_{}")),
    "judged": lambda t: t.by_cell(t.cell("assigned_{}") * ~t.bin("excluded")[t.cell("bin")]),
    "n_kept_bins": lambda t: t.by_lead(_is_kept(t)),
    "purity": lambda t: t.by_lead(_bin_purity(t) * _is_kept(t)),
    "purity_spread": _purity_spread,
    "n_led_bins": lambda t: t.by_lead(t.bin("genome") != NONE),
    "n_cami1": lambda t: t.included(np.maximum(t.of("n_led_bins"), t.genome("size_seq") > 0)),
    "bin_completeness": lambda t: t.by_lead(_bin_completeness(t)),
    "bin_completeness_spread": _bin_completeness_spread,
    # The contingency table, with one genome for each contig
    "assigned": lambda t: t.by_cell(t.cell("assigned_{}")),
    "largest_of_bins": lambda t: _largest(t, "assigned_{}", "bin", len(t.bin("run"))),
    "largest_of_genomes": lambda t: _largest(t, "assigned_{}", "genome", len(t.genome("run"))),
    "cell_squares": lambda t: t.by_cell(exact_product(*[t.cell("assigned_{}")] * 2)),
    "bin_squares": lambda t: t.by_cell(exact_product(t.cell("assigned_{}"), _bin_total(t))),
    "genome_squares": lambda t: exact_product(*[t.of("assigned")] * 2),
    "cell_logs": lambda t: t.by_cell(_times_log(*[t.cell("assigned_{}")] * 2)),
    "bin_logs": lambda t: t.by_cell(_times_log(t.cell("assigned_{}"), _bin_total(t))),
    "genome_logs": lambda t: _times_log(*[t.of("assigned")] * 2),
    # Plasmids, of which a contig may belong to several
    "shared_of_bins": lambda t: _largest(t, "shared_{}", "bin", len(t.bin("run"))),
    "shared_of_genomes": lambda t: _largest(t, "shared_{}", "genome", len(t.genome("run"))),
}
