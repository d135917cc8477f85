CREATE OR REPLACE VIEW genomes AS
SELECT
    dataset, sample, assembly, run, entry, scoring, g.genome, g.size_seq, g.size_bp, best.bin,
    g.shared_bp / nullif(g.size_bp, 0) AS completeness_bp,
    g.shared_seq / nullif(g.size_seq, 0) AS completeness_seq,
    g.shared_bp / nullif(b.judged_bp, 0) AS purity_bp,
    g.shared_seq / b.judged_seq AS purity_seq,
    g.shared_seq, g.shared_bp, n_bins, g.excluded,
    recovery, recovering.bin AS recovery_bin, ['low', 'medium', 'high'][g.grade] AS quality,
    lost_mixed AS lost_mixed_bp, lost_split AS lost_split_bp,
    lost_unbinned AS lost_unbinned_bp, lost_unassembled AS lost_unassembled_bp,
    CASE greatest(lost_mixed, lost_split, lost_unbinned, lost_unassembled)
        WHEN 0 THEN NULL
        WHEN lost_mixed THEN 'mixed'
        WHEN lost_split THEN 'split'
        WHEN lost_unbinned THEN 'unbinned'
        ELSE 'unassembled'
    END AS main_loss,
    reference_bp, assembled_bp, covering.bin AS reference_bin,
    g.reference_purity, g.reference_completeness, g.assembly_completeness,
    weight_bp - assembled_bp AS never_assembled_bp, assembled_bp - binned_bp AS in_no_bin_bp,
    binned_bp - held_bp AS in_other_bins_bp, held_bp AS in_best_bin_bp,
    genome_group, coalesce(attributes, MAP {}) AS attributes
FROM _store.genome_score AS g
JOIN _store.named_binning USING (binning_id)
LEFT JOIN _store.bin AS best USING (binning_id, bin_id)
LEFT JOIN _store.bin_score AS b USING (scoring, binning_id, bin_id)
LEFT JOIN _store.genome_info USING (dataset, genome)
LEFT JOIN _store.bin AS recovering
    ON recovering.binning_id = g.binning_id AND recovering.bin_id = recovery_bin_id
LEFT JOIN _store.bin AS covering
    ON covering.binning_id = g.binning_id AND covering.bin_id = reference_bin_id;

COMMENT ON VIEW genomes IS 'One row per true genome or plasmid, run and scoring, with its best bin and its recovery.';
COMMENT ON COLUMN genomes.size_seq IS 'Contigs of the genome.';
COMMENT ON COLUMN genomes.size_bp IS 'Base pairs of the genome''s contigs.';
COMMENT ON COLUMN genomes.bin IS 'The best bin, which holds most of the genome''s bp; NULL if it is unbinned.';
COMMENT ON COLUMN genomes.completeness_bp IS 'Share of the genome''s bp that is in the best bin.';
COMMENT ON COLUMN genomes.completeness_seq IS 'Share of the genome''s contigs that are in the best bin.';
COMMENT ON COLUMN genomes.purity_bp IS 'Share of the best bin''s judged bp that is this genome.';
COMMENT ON COLUMN genomes.purity_seq IS 'Share of the best bin''s judged contigs that are this genome''s.';
COMMENT ON COLUMN genomes.n_bins IS 'Bins that hold a part of the genome.';
COMMENT ON COLUMN genomes.recovery_bin IS 'The bin that gives the recovery; NULL if that is 0.';
COMMENT ON COLUMN genomes.quality IS 'The best quality among the bins that count for the genome; NULL if there is none.';
COMMENT ON COLUMN genomes.lost_mixed_bp IS 'The part of 1 - recovery that is due to other genomes in its bin.';
COMMENT ON COLUMN genomes.lost_split_bp IS 'The part that is due to its contigs in other bins.';
COMMENT ON COLUMN genomes.lost_unbinned_bp IS 'The part that is due to its contigs in no bin.';
COMMENT ON COLUMN genomes.lost_unassembled_bp IS 'The part that is due to stretches of its reference that are in no contig.';
COMMENT ON COLUMN genomes.reference_bin IS 'The bin that covers most positions of the genome, which the next three columns describe.';
COMMENT ON COLUMN genomes.never_assembled_bp IS 'Positions of the genome that no contig covers. With the next three columns it adds up to the genome.';
COMMENT ON COLUMN genomes.in_no_bin_bp IS 'Positions that only unbinned contigs cover.';
COMMENT ON COLUMN genomes.in_other_bins_bp IS 'Positions that only bins other than its best cover.';
COMMENT ON COLUMN genomes.in_best_bin_bp IS 'Positions that the bin with most of them covers.';
COMMENT ON COLUMN genomes.main_loss IS 'The largest of those parts: mixed, split, unbinned or unassembled. NULL if nothing is lost.';
