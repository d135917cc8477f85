"""The sections of the page and the parts of the details, in order."""

from binstore.report.figures import Listing, Section
from binstore.report.sections import (
    common,
    genomes,
    mags,
    overall,
    plasmids,
    references,
    taxa,
    tradeoffs,
)

SECTIONS: list[Section] = [
    Section("Recovery", genomes.RECOVERY),
    Section("Where genomes are lost", references.LOSSES),
    Section("MAGs", mags.COUNTS),
    Section("Errors", plasmids.ERRORS),
    Section("Taxa", taxa.TAXA),
    Section("Across ranks", taxa.RANKS),
    Section("Trade-offs", [*tradeoffs.FIGURES, *plasmids.TRADE_OFFS, *common.OTHER_RANKINGS]),
    Section("Samples", [*common.SAMPLES, *plasmids.SAMPLES]),
    Section("Genomes", genomes.GENOMES),
    Section("Bins", genomes.BINS),
    Section("Estimates against the truth", mags.AGAINST_TRUTH),
    Section("What each run adds", mags.ADDITIONS),
    Section("Filtering", common.FILTERING),
    Section("Agreement", common.AGREEMENT),
    Section("Parameters and cost", common.COSTS),
]

PROVENANCE = Section("Provenance", [*common.PROVENANCE, *mags.PROVENANCE])
"""It comes last, after the user's own sections and the definitions."""

LISTINGS: list[Listing] = [
    *common.LISTINGS,
    *genomes.LISTINGS,
    *mags.LISTINGS,
    *plasmids.LISTINGS,
    *taxa.LISTINGS,
]

OVERALL_SECTIONS = [Section("Datasets", overall.FIGURES)]
OVERALL_LISTINGS = overall.LISTINGS
"""A ranking over several datasets has only these."""
