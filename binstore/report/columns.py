"""What a column of a table or a tooltip is called, and how its numbers are written."""

from typing import NamedTuple

from binstore.display.values import decimals
from binstore.metrics.catalog import METRICS

_COUNT, _SHARE, _PERCENT = ",d", ".3f", ".1%"


class Column(NamedTuple):
    label: str
    format: str | None = None
    """As for D3's ``format``. Without one, text is expected."""
    has_bar: bool = False
    """Its values lie between 0 and 1, and are drawn as bars too."""


_COLUMNS = {
    "entry": Column("Run"),
    "other_entry": Column("Other run"),
    "rank": Column("Rank", _COUNT),
    "taxon_rank": Column("Rank"),
    "genome_group": Column("Group"),
    "main_loss": Column("Mainly lost as"),
    "min_length": Column("Minimum length (bp)", _COUNT),
    "alpha": Column("Alpha", "~g"),
    "drop_smallest": Column("Smallest bins dropped (%)", "~g"),
    "taxid": Column("NCBI id"),
    "difference": Column("Difference in the ranking's metric", "+,.3~f"),
    "difference_low": Column("95% interval from", "+,.3~f"),
    "difference_high": Column("to", "+,.3~f"),
    "p": Column("Paired test, p", ".2~g"),
    "is_significant": Column("Significant at 5%, for this pair alone"),
    "proven": Column("Proven optimal"),
    "sha256": Column("SHA-256"),
    "wall_seconds": Column("Time (s)", ",.1f"),
    "cpu_seconds": Column("CPU time (s)", ",.1f"),
    "memory_mib": Column("Memory (MiB)", ",.0f"),
    "size_bp": Column("Size (bp)", _COUNT),
    "size_mbp": Column("Genome size (Mbp)", ",.2f"),
    "size_seq": Column("Contigs", _COUNT),
    "coverage": Column("Genome coverage", ",.1f"),
    "total_bp": Column("Binned (bp)", _COUNT),
    "median_bin_bp": Column("Median bin (bp)", _COUNT),
    "shared_bp": Column("Shared (bp)", _COUNT),
    "true_bp": Column("True (bp)", _COUNT),
    "assigned_bp": Column("Assigned (bp)", _COUNT),
    "correct_bp": Column("Correct (bp)", _COUNT),
    "share_of_bin": Column("Share of the bin", _PERCENT, True),
    "share_of_genome": Column("Share of the genome", _PERCENT, True),
    "recovery": Column("Recovery", _SHARE, True),
    "best_recovery": Column("Best recovery", _SHARE, True),
    "max_recovery_bp": Column("Limit of recovery", _SHARE, True),
    "assembled_share": Column("Assembled", _PERCENT),
    "max_high_quality_genomes": Column("Limit of high quality", _COUNT),
    "most_high_quality_genomes": Column("Most of high quality", _COUNT),
    "in_best_bin": Column("In its best bin", _PERCENT),
    "in_other_bins": Column("In other bins", _PERCENT),
    "in_no_bin": Column("Assembled, but unbinned", _PERCENT),
    "never_assembled": Column("Never assembled", _PERCENT),
    "min_bin_size": Column("Minimum bin (bp)", _COUNT),
    "min_bin_contigs": Column("Minimum bin (contigs)", _COUNT),
    "purity": Column("Purity", _SHARE),
    "completeness": Column("Completeness", _SHARE),
    "correct": Column("Right taxon", _PERCENT),
    "wrong": Column("Wrong taxon", _PERCENT),
    "unassigned": Column("Unassigned", _PERCENT),
    "before": Column("Before", ",.3f"),
    "after": Column("After", ",.3f"),
    "change": Column("Change", "+,.3f"),
    "cost": Column("Cost", ".4f"),
    "high": Column("High quality", _COUNT),
    "medium": Column("Medium quality", _COUNT),
    "mag": Column("MAG"),
    "n_mags": Column("MAGs", _COUNT),
    "gtdb_taxon": Column("GTDB taxon"),
    "true_rank": Column("Rank by the truth", _COUNT),
    "estimated_rank": Column("Rank by the estimates", _COUNT),
    "true_completeness": Column("True completeness", _PERCENT),
    "true_contamination": Column("True contamination", _PERCENT),
    "estimated_completeness": Column("Estimated completeness", _PERCENT),
    "estimated_contamination": Column("Estimated contamination", _PERCENT),
    "n_values": Column("Values", _COUNT),
    "n_before": Column("Before the filter", _COUNT),
    "n_after": Column("After the filter", _COUNT),
    "n_recovered": Column("Runs that recover it", _COUNT),
    "n_elsewhere": Column("Samples where others recover it", _COUNT),
    "bar_low": Column("From", ",.4~r"),
    "bar_high": Column("To", ",.4~r"),
    "p5": Column("5th percentile", _SHARE),
    "p25": Column("25th percentile", _SHARE),
    "median": Column("Median", _SHARE),
    "p75": Column("75th percentile", _SHARE),
    "p95": Column("95th percentile", _SHARE),
}


def column(name: str) -> Column:
    """Describe a column by its name.

    >>> column("purity_bp").label, column("n_genomes")[:2], column("refined_from")[:2]
    ('Purity (bp)', ('Genomes', ',d'), ('Refined from', None))
    """
    if known := _COLUMNS.get(name):
        return known
    if metric := METRICS.get(name):
        # A count may be a mean over samples, and only then shows its decimal.
        return Column(metric.label, f",.{decimals(name, True)}{'~' if metric.is_count else ''}f")
    words = name.removeprefix("n_").replace("_", " ")
    return Column(words[:1].upper() + words[1:], _COUNT if name.startswith("n_") else None)
