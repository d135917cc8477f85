CREATE OR REPLACE VIEW bins AS
SELECT
    dataset, sample, run, scoring, bin, b.size_seq, b.size_bp, genome, quality,
    purity_bp, completeness_bp, contamination_bp, purity_seq, completeness_seq,
    b.shared_seq, b.shared_bp, judged_seq, judged_bp,
    estimated_completeness, estimated_contamination, b.excluded, dropped
FROM _store.bin_score AS b
JOIN _store.named_binning USING (binning_id)
JOIN _store.bin USING (binning_id, bin_id)
LEFT JOIN _store.genome_score USING (scoring, binning_id, genome_id)
LEFT JOIN _store.rated_bin USING (scoring, binning_id, bin)

UNION ALL BY NAME

-- Runs that are known by their reports alone.
SELECT
    dataset, sample, run, scoring, bin, reported_seq AS size_seq, reported_bp AS size_bp,
    estimated_completeness, estimated_contamination, false AS excluded, false AS dropped
FROM _store.rated_bin
JOIN _store.named_binning USING (binning_id)
ANTI JOIN _store.bin USING (binning_id);

COMMENT ON VIEW bins IS 'One row per bin of a run and scoring, with its lead genome.';
COMMENT ON COLUMN bins.genome IS 'The lead genome or plasmid, which gives the bin most bp; NULL if the truth has none of its contigs.';
