CREATE OR REPLACE VIEW bins AS
SELECT
    dataset, sample, assembly, run, entry, scoring, bin, b.size_seq, b.size_bp, genome,
    ['low', 'medium', 'high'][b.grade] AS quality,
    b.shared_bp / nullif(judged_bp, 0) AS purity_bp,
    b.shared_bp / nullif(g.size_bp, 0) AS completeness_bp,
    (judged_bp - b.shared_bp) / nullif(judged_bp, 0) AS contamination_bp,
    b.shared_seq / nullif(judged_seq, 0) AS purity_seq,
    b.shared_seq / nullif(g.size_seq, 0) AS completeness_seq,
    b.shared_seq, b.shared_bp, judged_seq, judged_bp, n_genomes,
    estimated_completeness, estimated_contamination, b.excluded, dropped
FROM _store.bin_score AS b
JOIN _store.named_binning USING (binning_id)
JOIN _store.bin USING (binning_id, bin_id)
LEFT JOIN _store.genome_score AS g USING (scoring, binning_id, genome_id)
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
COMMENT ON COLUMN bins.quality IS 'high, medium or low, with the limits of high_quality_genomes and medium_quality_genomes; NULL if the bin does not count.';
COMMENT ON COLUMN bins.purity_bp IS 'shared_bp over judged_bp, 0 to 1.';
COMMENT ON COLUMN bins.completeness_bp IS 'shared_bp over the size of the genome, 0 to 1.';
COMMENT ON COLUMN bins.contamination_bp IS '1 - purity_bp.';
COMMENT ON COLUMN bins.purity_seq IS 'shared_seq over judged_seq, 0 to 1.';
COMMENT ON COLUMN bins.completeness_seq IS 'shared_seq over the contigs of the genome, 0 to 1.';
