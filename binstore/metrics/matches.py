"""From contingency counts to each bin's lead genome and each genome's best bin.

Several runs are matched at once. Every table has a column ``run`` that numbers them from 0, and
is sorted by it and then by its ids, which follow the names. So a tie goes to the first name.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from binstore.metrics import quality, recovery
from binstore.metrics.arrays import (
    NONE,
    Array,
    Columns,
    best_by,
    distinct_pairs,
    divide,
    maxima_by,
    paired,
    running_sums,
    sums_by,
    take,
    where,
)

UNITS = ("bp", "seq")


@dataclass(frozen=True)
class Matches:
    """The tables bin_score, genome_score and overlap, whose comments explain the columns.

    A column ``bin`` or ``genome`` holds row numbers of that table. What a cell shares and has not
    ceded is ``assigned`` to it.
    """

    n_runs: int
    bins: Mapping[str, Array]
    genomes: Mapping[str, Array]
    cells: Mapping[str, Array]
    fits: Mapping[str, Array] | None = None
    """The table reference_fit, if the truths have positions."""


def match(
    counts: Columns,
    genomes: Columns,
    n_runs: int,
    *,
    drop_smallest: float = 0,
    judges_unlabelled: bool = False,
) -> Matches:
    """Match bins and genomes, given as the tables cell and genome_size.

    With ``judges_unlabelled``, a contig that the truth lacks counts against its bin.
    """
    run, bin_id, counts["bin"] = distinct_pairs(counts["run"], counts["bin_id"])
    bins = {"run": run, "bin_id": bin_id}
    labelled = where(counts, counts["genome_id"] != NONE)
    labelled["genome"] = rows_in(genomes, "genome_id", labelled)
    bin_row, genome_row, labelled["cell"] = distinct_pairs(labelled["bin"], labelled["genome"])
    cells = {"run": run[bin_row], "bin": bin_row, "genome": genome_row}

    judged = counts if judges_unlabelled else labelled
    for unit in UNITS:
        cells[f"shared_{unit}"] = sums_by(labelled["cell"], labelled[f"n_{unit}"], len(bin_row))
        bins[f"size_{unit}"] = _bin_sizes(counts, f"n_{unit}", len(run))
        bins[f"judged_{unit}"] = _bin_sizes(judged, f"n_{unit}", len(run))
    bins["is_measured"] = _bin_sizes(counts, "n_unmeasured", len(run)) == 0

    bins |= _best_partners(cells, "bin", "genome", len(run))
    bins["excluded"] = take(genomes["excluded"], bins["genome"], False)
    bins["dropped"] = _are_smallest(bins, n_runs, drop_smallest)
    bins["grade"] = _grades(bins, genomes)
    cells |= _assigned(labelled, cells)
    genomes = genomes | _best_partners(cells, "genome", "bin", len(genomes["run"]))
    genomes |= _counted_once(labelled, bins, len(genomes["run"]))
    genomes |= _recovered(labelled, bins, genomes, cells)
    return Matches(n_runs, bins, genomes, cells)


def without_small_bins(counts: Columns, min_bp: int, min_contigs: int) -> Columns:
    """Return the counts as if the contigs of the bins under either size were in none."""
    if not (min_bp or min_contigs):
        return counts
    runs, _, bin_row = distinct_pairs(counts["run"], counts["bin_id"])
    bp, n = (_bin_sizes(counts | {"bin": bin_row}, f"n_{unit}", len(runs)) for unit in UNITS)
    counts = where(counts, ((bp >= min_bp) & (n >= min_contigs))[bin_row])
    rows, contig, n_contigs = _single_contigs(counts, "run")
    bin_id = counts["bin_id"][rows]
    counts["is_first_bin"][rows] = bin_id == best_by(contig, bin_id * 0, n_contigs, bin_id)[contig]
    return counts


def rows_in(table: Mapping[str, Array], id_name: str, others: Mapping[str, Array]) -> Array:
    """Find the rows of a table that others name by their run and an id."""
    keys, wanted = (paired(each["run"], each[id_name]) for each in (table, others))
    return np.where(others[id_name] == NONE, NONE, np.searchsorted(keys, wanted))


def grade(completeness: Array, contamination: Array) -> Array:
    grades = np.where(np.isnan(contamination), quality.UNGRADED, quality.LOW)
    for limits in (quality.MEDIUM_QUALITY, quality.HIGH_QUALITY):
        grades += (completeness > limits.completeness) & (contamination < limits.contamination)
    return grades


def _bin_sizes(counts: Columns, column: str, n_bins: int) -> Array:
    return sums_by(counts["bin"], counts[column] * counts["is_first_genome"], n_bins)


def _best_partners(cells: Columns, side: str, partner: str, n_rows: int) -> Columns:
    """Give each bin or genome the partner that it shares most bp with."""
    best = best_by(cells[side], cells["shared_bp"], n_rows)
    return {
        partner: take(cells[partner], best, NONE),
        f"n_{partner}s": np.bincount(cells[side], minlength=n_rows),
        **{f"shared_{unit}": take(cells[f"shared_{unit}"], best) for unit in UNITS},
    }


def _are_smallest(bins: Columns, n_runs: int, percent: float) -> Array:
    """Mark the smallest bins of each run, which hold together at most a percentage of its bp."""
    run, size = bins["run"], bins["judged_bp"]
    marks = np.zeros(len(run), dtype=bool)
    if percent:
        order = np.lexsort((size, run))
        limits = percent * sums_by(run, size, n_runs)[run]
        marks[order] = 100 * running_sums(run, size[order]) <= limits
    return marks & (size > 0)


def _grades(bins: Columns, genomes: Columns) -> Array:
    shared, judged = bins["shared_bp"], bins["judged_bp"]
    completeness = divide(shared, take(genomes["size_bp"], bins["genome"]))
    grades = grade(completeness, divide(judged - shared, judged))
    return np.where(bins["excluded"] | bins["dropped"], quality.UNGRADED, grades)


def _single_contigs(labelled: Columns, owner: str) -> tuple[Array, Array, int]:
    """Return the rows of single contigs, numbered by contig and run or bin, and how many differ."""
    rows = np.flatnonzero(labelled["contig_id"] != NONE)
    owners, _, numbers = distinct_pairs(labelled[owner][rows], labelled["contig_id"][rows])
    return rows, numbers, len(owners)


def _assigned(labelled: Columns, cells: Columns) -> Columns:
    """Give a contig of several genomes only to the one that shares most with its bin."""
    rows, member, n_members = _single_contigs(labelled, "bin")
    cell = labelled["cell"][rows]
    others = rows[cell != best_by(member, cells["shared_bp"][cell], n_members, cell)[member]]
    return {
        f"assigned_{unit}": cells[f"shared_{unit}"]
        - sums_by(labelled["cell"][others], labelled[f"n_{unit}"][others], len(cells["bin"]))
        for unit in UNITS
    }


def _counted_once(labelled: Columns, bins: Columns, n_genomes: int) -> Columns:
    """Count the contigs that are binned, rightly binned and in several bins, each only once."""
    bin_row, is_first_bin = labelled["bin"], labelled["is_first_bin"]
    states = {
        "right": (labelled["genome"] == bins["genome"][bin_row]) & ~bins["excluded"][bin_row],
        "overlap": ~is_first_bin,
    }
    rows, contig, n_contigs = _single_contigs(labelled, "run")
    for state in states.values():
        state[rows] = maxima_by(contig, state[rows], n_contigs)[contig]
    once = is_first_bin & labelled["is_first_genome"]
    return {
        f"own_{name}_{unit}": sums_by(
            labelled["genome"], labelled[f"n_{unit}"] * (once & state), n_genomes
        )
        for name, state in {"binned": once, **states}.items()
        for unit in UNITS
    }


def _recovered(labelled: Columns, bins: Columns, genomes: Columns, cells: Columns) -> Columns:
    """Return each genome's recovery and losses, and the best grade among the bins that it leads."""
    n_genomes, size = len(genomes["run"]), genomes["size_bp"]
    surplus = where(labelled, _surplus_rows(labelled, bins))
    shared = cells["shared_bp"] - sums_by(surplus["cell"], surplus["n_bp"], len(cells["bin"]))
    judged = bins["judged_bp"] - _bin_sizes(surplus, "n_bp", len(bins["run"]))
    fits = cells | {
        "purity": divide(shared, judged[cells["bin"]], undefined=0),
        "completeness": divide(shared, size[cells["genome"]], undefined=0),
    }
    binned = sums_by(labelled["genome"], labelled["n_bp"] * labelled["is_first_bin"], n_genomes)
    leading = where(bins, bins["genome"] != NONE)
    return recovery.recover(fits, divide(binned, size, undefined=0), np.ones(n_genomes)) | {
        "grade": maxima_by(leading["genome"], leading["grade"], n_genomes),
        "weight_bp": size,
        "assembled_bp": size,
        "binned_bp": binned,
        "held_bp": genomes["shared_bp"],
    }


def _surplus_rows(labelled: Columns, bins: Columns) -> Array:
    """Find the rows of contigs that are in more bins than they have genomes, and must leave."""
    rows, member, n_members = _single_contigs(labelled, "bin")
    one_row = np.empty(n_members, dtype=int)
    one_row[member] = rows
    members = where(labelled, one_row)
    stays = recovery.stays(
        paired(members["run"], members["contig_id"]),
        members["bin"],
        bins["judged_bp"][members["bin"]],
        np.bincount(member),
    )
    surplus: Array = rows[~stays[member]]
    return surplus
