CREATE OR REPLACE VIEW bins AS
SELECT
    scored_bin.* EXCLUDE (binning_id, bin_id, excluded, dropped),
    estimated_completeness, estimated_contamination, excluded, dropped
FROM _store.scored_bin
LEFT JOIN _store.rated_bin USING (scoring, binning_id, bin)

UNION ALL BY NAME

-- Runs that are known by their reports alone.
SELECT
    dataset, sample, assembly, run, entry, scoring, bin,
    reported_seq AS size_seq, reported_bp AS size_bp,
    estimated_completeness, estimated_contamination, false AS excluded, false AS dropped
FROM _store.rated_bin
JOIN _store.named_binning USING (binning_id)
ANTI JOIN _store.bin USING (binning_id);

COMMENT ON VIEW bins IS 'One row per bin of a run and scoring, with its lead genome.';
COMMENT ON COLUMN bins.genome IS 'The lead genome or plasmid, which gives the bin most bp; NULL if the truth has none of its contigs.';
COMMENT ON COLUMN bins.purity_bp IS 'shared_bp over judged_bp, 0 to 1.';
COMMENT ON COLUMN bins.completeness_bp IS 'shared_bp over the size of the genome, 0 to 1.';
COMMENT ON COLUMN bins.purity_seq IS 'shared_seq over judged_seq, 0 to 1.';
COMMENT ON COLUMN bins.completeness_seq IS 'shared_seq over the contigs of the genome, 0 to 1.';
