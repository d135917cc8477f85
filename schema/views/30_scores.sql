CREATE OR REPLACE VIEW scores AS
SELECT dataset, sample, run, scoring, score.* EXCLUDE (scoring, binning_id)
FROM _store.score
JOIN _store.named_binning USING (binning_id)
WHERE truth_id IS NOT NULL AND kind != 'taxon'
ORDER BY dataset, sample, run, scoring;

COMMENT ON VIEW scores IS 'One row per run, sample with a truth, and scoring. Undefined values and the metrics of other kinds are NULL.';
