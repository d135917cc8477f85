CREATE OR REPLACE VIEW mags AS
SELECT
    dataset, sample, assembly, run, entry, scoring, bin, estimated_quality,
    estimated_completeness, estimated_contamination, quality_score, estimator,
    reported_bp, reported_seq, n50, gunc_pass, species, genus, gtdb_lineage
FROM _store.rated_bin
JOIN _store.named_binning USING (binning_id)
LEFT JOIN _store.classified_bin USING (binning_id, bin);

COMMENT ON VIEW mags IS 'One row per scoring and bin in a quality report, good or not, with its estimates and taxonomy.';
