"""Bins measured by the positions of reference genomes that their contigs cover.

Contigs that overlap count once, a chimera is part right and part wrong, and completeness is of the
whole genome. Where a scoring joins several references into one genome, such as the strains of a
species, that genome is as complete as the most complete of them.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from binstore.metrics import quality, recovery
from binstore.metrics.arrays import (
    NONE,
    Array,
    Columns,
    best_by,
    divide,
    maxima_by,
    paired,
    ranges,
    starts_group,
    sums_by,
    take,
    where,
)
from binstore.metrics.contig_parts import contig_parts
from binstore.metrics.intervals import MAX_POSITION, added_in_order
from binstore.metrics.matches import Matches, grade

Table = Mapping[str, Array]
_BIN_SIZES = ("aligned_bp", "mapped_bp")


class Placed(NamedTuple):
    """What positions say about one run, as columns of bin_score, genome_score and reference_fit."""

    bins: Columns
    genomes: Columns
    fits: Columns


class Positions:
    """The alignments of one truth under one scoring, against which any run can be measured.

    Args:
        alignments: contig_id, length, n_labels (the contig's genomes in the truth), sequence (a
            row of ``sequences``), start, stop, contig_start and contig_stop.
        sequences: genome and reference, both numbered from 0 in rising order, and length. A
            length of NONE is unknown; that reference is as large as its contigs cover.
        min_length: Shorter contigs count as not assembled.
    """

    def __init__(self, alignments: Columns, sequences: Columns, min_length: int = 0) -> None:
        self._reference, self._genome = sequences["reference"], sequences["genome"]
        self._genome_of_reference = self._genome[starts_group(self._reference)]
        self._n_genomes = int(self._genome[-1]) + 1
        spans = {name: alignments[name] for name in ("sequence", "start", "stop")}
        order = np.argsort(spans["sequence"].astype(np.int64) * MAX_POSITION + spans["start"])

        self._is_whole = bool((sequences["length"] != NONE).all())
        whole = sums_by(self._reference, sequences["length"], len(self._genome_of_reference))
        self._reference_bp = whole if self._is_whole else self._covered_bp(where(spans, order))

        order = order[alignments["length"][order] >= min_length]
        self._spans = where(spans, order)
        self._assembled_bp = self._covered_bp(self._spans)
        self._index_contigs(alignments, order)

    def _index_contigs(self, alignments: Columns, order: Array) -> None:
        """Number the contigs from 1, and list their alignments. Contig 0 stands for all others."""
        self._first_id = int(alignments["contig_id"].min(initial=2**31 - 1)) - 1
        contig = alignments["contig_id"] - self._first_id
        genome = self._genome[alignments["sequence"]]
        parts = contig_parts(alignments | {"contig": contig, "genome": genome})
        self._parts = where(parts, order)
        self._contig = contig = contig[order]
        n_alignments = np.bincount(contig, minlength=1)
        self._n_labels = maxima_by(contig, alignments["n_labels"][order], len(n_alignments))
        self._by_contig = np.sort(paired(contig, np.arange(len(contig)))).astype(np.uint32)
        self._bounds = np.append(0, np.cumsum(n_alignments)).astype(np.int32)
        """Where each contig starts in ``_by_contig``, and so where the one before it stops."""

    def measure(self, contig_id: Array, bin_id: Array, bins: Table, genomes: Table) -> Placed:
        """Measure the memberships of a run, whose bins and genomes ``match`` gave.

        Memberships in other bins are passed over.
        """
        n_bins = len(bins["bin_id"])
        contig, bin_row = self._members(contig_id, bin_id, bins["bin_id"])
        sizes, fits = self._fits(contig, bin_row, n_bins)
        counted, is_binned = fits, np.zeros(len(self._n_labels), dtype=bool)
        is_binned[contig] = True
        if np.count_nonzero(is_binned) < len(contig):
            bin_bp = sizes["aligned_bp"][bin_row]
            stays = recovery.stays(contig, bin_row, bin_bp, self._n_labels[contig])
            _, counted = self._fits(contig[stays], bin_row[stays], n_bins)
        binned_bp = self._covered_bp(where(self._spans, np.flatnonzero(is_binned[self._contig])))
        of_bins = sizes | _of_bins(fits, sizes["aligned_bp"], bins, genomes)
        return Placed(of_bins, self._of_genomes(fits, counted, binned_bp, of_bins), fits)

    def _members(self, contig_id: Array, bin_id: Array, bin_ids: Array) -> tuple[Array, Array]:
        """Return the contig and the bin's row, for the memberships that may have alignments."""
        contig = contig_id.astype(np.int64) - self._first_id
        rows = np.full(max(bin_id.max(initial=0), bin_ids.max(initial=0)) + 1, NONE)
        rows[bin_ids] = np.arange(len(bin_ids))
        bin_row = rows[bin_id]
        counts = (contig > 0) & (contig < len(self._n_labels)) & (bin_row != NONE)
        return (contig, bin_row) if counts.all() else (contig[counts], bin_row[counts])

    def _in_bins(self, contig: Array, bin_row: Array) -> tuple[Array, Array]:
        """List each bin with the rows of its contigs' alignments, along the references."""
        places: Array = self._bounds[contig]
        n = self._bounds[1:][contig] - places
        if (n != 1).any():
            places, bin_row = ranges(places, n), bin_row.repeat(n)
        keys = paired(bin_row, self._by_contig[places])
        keys.sort()
        return keys >> 32, keys & 0xFFFFFFFF

    def _fits(self, contig: Array, bin_row: Array, n_bins: int) -> tuple[Columns, Columns]:
        """Return the bins' sizes, and a row for each bin and genome that share an alignment."""
        bin_row, rows = self._in_bins(contig, bin_row)
        spans = where(self._spans, rows)
        is_first = starts_group(bin_row, spans["sequence"])
        covered = added_in_order(is_first, spans["start"], spans["stop"])

        # From here on there is a row for each bin and sequence, then reference, then genome.
        cells = _added_up(where(self._parts, rows) | {"covered_bp": covered}, is_first)
        bin_row, reference = bin_row[is_first], self._reference[spans["sequence"][is_first]]
        sizes = {name: sums_by(bin_row, cells.pop(name), n_bins) for name in _BIN_SIZES}

        is_first = starts_group(bin_row, reference)
        cells, bin_row, reference = (
            _added_up(cells, is_first),
            bin_row[is_first],
            reference[is_first],
        )
        covered, genome = cells.pop("covered_bp"), self._genome_of_reference[reference]
        completeness = covered / self._reference_bp[reference]

        is_first = starts_group(bin_row, genome)
        best = best_by(np.cumsum(is_first) - 1, completeness, int(is_first.sum()))
        cells, bin_row = _added_up(cells, is_first), bin_row[is_first]
        return sizes, cells | {
            "bin": bin_row,
            "genome": genome[is_first],
            "covered_bp": covered[best],
            "purity": divide(cells["part_bp"], sizes["aligned_bp"][bin_row], undefined=0),
            "completeness": completeness[best],
            "assembly_completeness": covered[best] / self._assembled_bp[reference[best]],
        }

    def _covered_bp(self, spans: Columns) -> Array:
        """Count the positions of each reference that some of the spans cover."""
        is_first = starts_group(spans["sequence"])
        covered = added_in_order(is_first, spans["start"], spans["stop"])
        reference = self._reference[spans["sequence"][is_first]]
        of_sequences = np.add.reduceat(covered, np.flatnonzero(is_first))
        return sums_by(reference, of_sequences, len(self._genome_of_reference))

    def _share(self, bp_of_references: Array) -> Array:
        shares = divide(bp_of_references, self._reference_bp, undefined=0)
        return maxima_by(self._genome_of_reference, shares, self._n_genomes)

    def _of_genomes(
        self, fits: Columns, counted: Columns, binned_bp: Array, bins: Columns
    ) -> Columns:
        """``counted`` is the fits without the surplus memberships, which recovery leaves out."""
        n, owner = self._n_genomes, self._genome_of_reference
        size = sums_by(owner, self._reference_bp, n) // np.bincount(owner)
        binned, assembled = self._share(binned_bp), self._share(self._assembled_bp)
        best = best_by(fits["genome"], fits["completeness"], n)
        shares = {
            "assembled": assembled,
            "binned": binned,
            "held": take(fits["completeness"], best),
        }
        leading = where(bins, bins["reference_genome"] != NONE)
        return {
            **recovery.recover(counted, binned, assembled),
            **{f"{name}_bp": np.rint(share * size).astype(int) for name, share in shares.items()},
            "grade": maxima_by(leading["reference_genome"], leading["grade"], n),
            "max_grade": grade(assembled, np.zeros(n)),
            "weight_bp": size,
            "reference_bp": size if self._is_whole else np.full(n, np.nan),
            "reference_bin": take(fits["bin"], best, NONE),
            **_measures(fits, best),
        }


def _added_up(table: Columns, is_first: Array) -> Columns:
    firsts = np.flatnonzero(is_first)
    return {name: np.add.reduceat(bp, firsts, dtype=np.int64) for name, bp in table.items()}


def _of_bins(fits: Columns, aligned_bp: Array, bins: Table, genomes: Table) -> Columns:
    """Give each bin the genome of its highest purity, then completeness, and grade it by that."""
    is_purest = (
        fits["part_bp"] == maxima_by(fits["bin"], fits["part_bp"], len(aligned_bp))[fits["bin"]]
    )
    best = best_by(fits["bin"], is_purest * (1 + fits["completeness"]), len(aligned_bp))
    genome, part_bp = take(fits["genome"], best, NONE), take(fits["part_bp"], best)
    grades = grade(take(fits["completeness"], best), divide(aligned_bp - part_bp, aligned_bp))
    is_left_out = take(genomes["excluded"], genome, False) | bins["dropped"]
    return {
        "reference_genome": genome,
        "part_bp": part_bp,
        "grade": np.where(is_left_out, quality.UNGRADED, grades),
        **_measures(fits, best),
    }


def _measures(fits: Columns, rows: Array) -> Columns:
    return {
        "reference_purity": take(fits["purity"], rows, np.nan),
        "reference_completeness": take(fits["completeness"], rows, np.nan),
        "assembly_completeness": take(fits["assembly_completeness"], rows, np.nan),
    }


def of_run(table: Table, run: int) -> Columns:
    """Return the rows of one run from the bins or the genomes of some matches."""
    first, last = np.searchsorted(table["run"], [run, run + 1])
    return {name: column[first:last] for name, column in table.items()}


def with_positions(matches: Matches, runs: Iterable[Placed]) -> Matches:
    """Put what positions say about each run, in order, in place of what the labels said."""
    runs = [*runs]
    bins, genomes, fits = (
        {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}
        for tables in zip(*runs, strict=True)
    )
    fits["run"] = np.repeat(np.arange(len(runs)), [len(run.fits["bin"]) for run in runs])

    def among_all(rows: Array, of_runs: Array, table: Table) -> Array:
        first_rows = np.searchsorted(table["run"], np.arange(len(runs)))
        return np.where(rows == NONE, NONE, rows + first_rows[of_runs])

    for name in ("recovery_bin", "reference_bin"):
        genomes[name] = among_all(genomes[name], matches.genomes["run"], matches.bins)
    genome = among_all(bins["reference_genome"], matches.bins["run"], matches.genomes)
    fits["bin"] = among_all(fits["bin"], fits["run"], matches.bins)
    fits["genome"] = among_all(fits["genome"], fits["run"], matches.genomes)
    return replace(
        matches,
        bins={**matches.bins, **bins, "reference_genome": genome},
        genomes={**matches.genomes, **genomes},
        fits=fits,
    )
