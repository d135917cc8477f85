CREATE OR REPLACE VIEW _store.rated_bin AS
WITH gunc AS (SELECT binning_id, bin, gunc_pass FROM _store.bin_estimate WHERE program = 'gunc')

SELECT
    scoring, binning_id, bin, program AS estimator, estimated_completeness, estimated_contamination,
    CASE
        WHEN estimated_completeness IS NULL OR estimated_contamination IS NULL THEN NULL
        WHEN is_unbinned OR (require_gunc AND gunc.gunc_pass IS NOT TRUE) THEN 'low'
        WHEN estimated_completeness > high.completeness_over
            AND estimated_contamination < high.contamination_under THEN 'high'
        WHEN estimated_completeness > medium.completeness_over
            AND estimated_contamination < medium.contamination_under THEN 'medium'
        ELSE 'low'
    END AS estimated_quality,
    round(estimated_completeness - 5 * estimated_contamination, 12) AS quality_score,
    reported_bp, reported_seq, n50, gunc.gunc_pass
FROM _store.bin_estimate
JOIN _store.rated_run USING (binning_id, program)
LEFT JOIN gunc USING (binning_id, bin);

COMMENT ON VIEW _store.rated_bin IS 'One row per scoring and bin in the report of the scoring''s estimator.';
COMMENT ON COLUMN _store.rated_bin.estimator IS 'The program that made the estimates.';
COMMENT ON COLUMN _store.rated_bin.estimated_quality IS 'high, medium or low, by the estimates and the limits in mag_criteria; NULL without an estimate.';
COMMENT ON COLUMN _store.rated_bin.quality_score IS 'Estimated completeness less five times the estimated contamination.';
