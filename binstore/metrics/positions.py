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
    sums_by,
    take,
    where,
)
from binstore.metrics.contig_parts import contig_parts
from binstore.metrics.intervals import MAX_POSITION, added_in_order, starts_group
from binstore.metrics.matches import Matches, grade

Table = Mapping[str, Array]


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
        along = alignments["sequence"].astype(np.int64) * MAX_POSITION + alignments["start"]
        order = np.argsort(along)
        self._spans = {name: alignments[name][order] for name in ("sequence", "start", "stop")}

        self._is_whole = bool((sequences["length"] != NONE).all())
        n_references = len(self._genome_of_reference)
        whole = sums_by(self._reference, sequences["length"], n_references)
        self._reference_bp = whole if self._is_whole else self._covered_bp(self._spans)

        is_long = alignments["length"][order] >= min_length
        self._spans = where(self._spans, is_long)
        self._assembled_bp = self._covered_bp(self._spans)
        others = {name: column for name, column in alignments.items() if name not in self._spans}
        self._index_contigs(where(others, order[is_long]))

    def _index_contigs(self, alignments: Columns) -> None:
        """Number the contigs from 1, and list their alignments. Contig 0 stands for all others."""
        ids = alignments["contig_id"].astype(np.int64)
        self._first_id = int(ids.min()) - 1 if len(ids) else 0
        contig = ids - self._first_id
        parts = contig_parts(
            alignments | {"contig": contig, "genome": self._genome[self._spans["sequence"]]}
        )
        n_contigs = int(contig.max(initial=0)) + 1
        self._contigs = {
            "n_alignments": np.bincount(contig, minlength=n_contigs),
            "aligned_bp": sums_by(contig, parts.pop("aligned_bp"), n_contigs),
            "mapped_bp": maxima_by(contig, alignments["length"], n_contigs),
            "n_labels": maxima_by(contig, alignments["n_labels"], n_contigs),
        }
        self._parts, self._contig = parts, contig
        self._by_contig = np.sort(paired(contig, np.arange(len(contig)))).astype(np.uint32)
        self._first_row = np.cumsum(self._contigs["n_alignments"]) - self._contigs["n_alignments"]

    def measure(self, contig_id: Array, bin_id: Array, bins: Table, genomes: Table) -> Placed:
        """Measure the memberships of a run, whose bins and genomes ``match`` gave.

        Memberships in other bins are passed over.
        """
        n_bins = len(bins["bin_id"])
        contig, bin_row = self._members(contig_id, bin_id, bins["bin_id"])
        sizes = {
            name: sums_by(bin_row, self._contigs[name][contig], n_bins)
            for name in ("aligned_bp", "mapped_bp")
        }
        fits = counted = self._fits(contig, bin_row, sizes["aligned_bp"])
        n_bins_of_contig = np.bincount(contig, minlength=len(self._first_row))
        if n_bins_of_contig.max() > 1:
            bin_bp, n_labels = sizes["aligned_bp"][bin_row], self._contigs["n_labels"][contig]
            stays = recovery.stays(contig, bin_row, bin_bp, n_labels)
            contig, bin_row = contig[stays], bin_row[stays]
            aligned_bp = sums_by(bin_row, self._contigs["aligned_bp"][contig], n_bins)
            counted = self._fits(contig, bin_row, aligned_bp)
        binned_bp = self._covered_bp(where(self._spans, n_bins_of_contig[self._contig] > 0))
        of_bins = sizes | _of_bins(fits, sizes["aligned_bp"], bins, genomes)
        return Placed(of_bins, self._of_genomes(fits, counted, binned_bp, of_bins), fits)

    def _members(self, contig_id: Array, bin_id: Array, bin_ids: Array) -> tuple[Array, Array]:
        """Return the contig and the row of the bin, for the memberships that have an alignment."""
        contig = contig_id.astype(np.int64) - self._first_id
        contig[(contig < 0) | (contig >= len(self._first_row))] = 0
        rows = np.full(max(bin_id.max(initial=0), bin_ids.max(initial=0)) + 1, NONE)
        rows[bin_ids] = np.arange(len(bin_ids))
        bin_row = rows[bin_id]
        counts = (self._contigs["n_alignments"][contig] > 0) & (bin_row != NONE)
        return contig[counts], bin_row[counts]

    def _fits(self, contig: Array, bin_row: Array, aligned_bp: Array) -> Columns:
        """Return a row for each bin and genome that share an alignment, in that order."""
        n = self._contigs["n_alignments"][contig]
        places = np.repeat(self._first_row[contig] - (np.cumsum(n) - n), n)
        keys = paired(np.repeat(bin_row, n), self._by_contig[places + np.arange(len(places))])
        keys.sort()  # The alignments are numbered along the references, so this sorts by start.
        bin_row, rows = keys >> 32, keys & 0xFFFFFFFF
        spans = where(self._spans, rows)
        is_first = starts_group(bin_row, spans["sequence"])
        covered = added_in_order(is_first, spans["start"], spans["stop"])

        reference = self._reference[spans["sequence"]]
        firsts = np.flatnonzero(starts_group(bin_row, reference))
        sums = {name: np.add.reduceat(bp[rows], firsts) for name, bp in self._parts.items()}
        covered, bin_row, reference = (
            np.add.reduceat(covered, firsts),
            bin_row[firsts],
            reference[firsts],
        )

        genome = self._genome_of_reference[reference]
        is_first = starts_group(bin_row, genome)
        firsts = np.flatnonzero(is_first)
        completeness = covered / self._reference_bp[reference]
        best = best_by(np.cumsum(is_first) - 1, completeness, len(firsts))
        sums = {name: np.add.reduceat(bp, firsts) for name, bp in sums.items()}
        return sums | {
            "bin": bin_row[firsts],
            "genome": genome[firsts],
            "covered_bp": covered[best],
            "purity": divide(sums["part_bp"], aligned_bp[bin_row[firsts]], undefined=0),
            "completeness": completeness[best],
            "assembly_completeness": covered[best] / self._assembled_bp[reference[best]],
        }

    def _covered_bp(self, spans: Columns) -> Array:
        """Count the positions of each reference that some of the spans cover."""
        covered = added_in_order(starts_group(spans["sequence"]), spans["start"], spans["stop"])
        return sums_by(self._reference[spans["sequence"]], covered, len(self._genome_of_reference))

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
