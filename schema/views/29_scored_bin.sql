CREATE OR REPLACE VIEW _store.scored_bin AS
SELECT
    binning_id, bin_id, dataset, sample, assembly, run, entry, scoring, bin, b.size_seq, b.size_bp, g.genome,
    ['low', 'medium', 'high'][b.grade] AS quality,
    b.shared_bp / nullif(judged_bp, 0) AS purity_bp,
    b.shared_bp / nullif(g.size_bp, 0) AS completeness_bp,
    (judged_bp - b.shared_bp) / nullif(judged_bp, 0) AS contamination_bp,
    b.shared_seq / nullif(judged_seq, 0) AS purity_seq,
    b.shared_seq / nullif(g.size_seq, 0) AS completeness_seq,
    b.shared_seq, b.shared_bp, judged_seq, judged_bp, n_genomes,
    reference.genome AS reference_genome, b.reference_purity, b.reference_completeness,
    (aligned_bp - part_bp) / aligned_bp AS reference_contamination, b.assembly_completeness, aligned_bp,
    b.excluded, dropped
FROM _store.bin_score AS b
JOIN _store.named_binning USING (binning_id)
JOIN _store.bin USING (binning_id, bin_id)
LEFT JOIN _store.genome_score AS g USING (scoring, binning_id, genome_id)
LEFT JOIN (
    SELECT scoring, binning_id, genome_id AS reference_genome_id, genome
    FROM _store.genome_score WHERE max_grade IS NOT NULL
) AS reference USING (scoring, binning_id, reference_genome_id);

COMMENT ON VIEW _store.scored_bin IS 'The view bins with keys, and without the estimates, which take longer to plan than all the rest.';
COMMENT ON COLUMN _store.scored_bin.quality IS 'high, medium or low, with the limits of high_quality_genomes and medium_quality_genomes; NULL if the bin does not count.';
COMMENT ON COLUMN _store.scored_bin.reference_genome IS 'If the truth has positions, the genome of the highest reference_purity, and of those the most complete. The quality is then by the reference columns.';
COMMENT ON COLUMN _store.scored_bin.reference_contamination IS '1 - reference_purity.';
COMMENT ON COLUMN _store.scored_bin.contamination_bp IS '1 - purity_bp.';
