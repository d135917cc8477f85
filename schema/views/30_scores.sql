CREATE OR REPLACE VIEW scores AS
SELECT dataset, sample, assembly, run, entry, scoring, run_score.* EXCLUDE (scoring, binning_id)
FROM _store.run_score
JOIN _store.named_binning USING (binning_id)
ORDER BY dataset, sample, entry, scoring;

COMMENT ON VIEW scores IS 'One row per run, sample and scoring that has a truth or estimates. Undefined values and the metrics of other kinds are NULL.';
