CREATE OR REPLACE VIEW genomes AS
SELECT
    dataset, sample, run, scoring, g.genome, g.size_seq, g.size_bp, best.bin,
    g.shared_bp / nullif(g.size_bp, 0) AS completeness_bp,
    g.shared_seq / g.size_seq AS completeness_seq,
    g.shared_bp / nullif(b.judged_bp, 0) AS purity_bp,
    g.shared_seq / b.judged_seq AS purity_seq,
    g.shared_seq, g.shared_bp, n_bins, g.excluded,
    genome_group, coalesce(attributes, MAP {}) AS attributes
FROM _store.genome_score AS g
JOIN _store.named_binning USING (binning_id)
LEFT JOIN _store.bin AS best USING (binning_id, bin_id)
LEFT JOIN _store.bin_score AS b USING (scoring, binning_id, bin_id)
LEFT JOIN _store.genome_info USING (dataset, genome);

COMMENT ON VIEW genomes IS 'One row per true genome or plasmid, run and scoring, with its best bin.';
COMMENT ON COLUMN genomes.size_seq IS 'Contigs of the genome.';
COMMENT ON COLUMN genomes.size_bp IS 'Base pairs of the genome.';
COMMENT ON COLUMN genomes.bin IS 'The best bin, which holds most of the genome''s bp; NULL if it is unbinned.';
COMMENT ON COLUMN genomes.purity_bp IS 'Share of the best bin''s judged bp that is this genome.';
COMMENT ON COLUMN genomes.purity_seq IS 'Share of the best bin''s judged contigs that are this genome''s.';
