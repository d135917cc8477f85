CREATE OR REPLACE VIEW _store.rated_run AS
SELECT scoring, binning_id, min(program) AS program, high, medium, require_gunc
FROM main.mag_criteria
JOIN _store.sample USING (dataset)
JOIN _store.binning USING (sample_id)
JOIN _store.bin_report USING (binning_id)
-- Where a run has both, min prefers the estimator, since other comes last by name.
WHERE program = estimator OR (program = 'other' AND takes_other)
GROUP BY ALL;

COMMENT ON VIEW _store.rated_run IS 'One row per scoring and run that has estimates which count, with their program and the limits.';
COMMENT ON COLUMN _store.rated_run.high IS 'As in mag_criteria.';
COMMENT ON COLUMN _store.rated_run.medium IS 'As in mag_criteria.';
