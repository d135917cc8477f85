CREATE OR REPLACE VIEW _store.attempt AS
SELECT dataset, count(*) AS n_tried, count_if(all_failed)::BIGINT AS n_lost
FROM (
    SELECT dataset, bool_and(failed) AS all_failed
    FROM _store.named_binning
    WHERE role = 'run' AND truth_id IS NOT NULL
    GROUP BY dataset, sample_id
)
GROUP BY dataset;

COMMENT ON VIEW _store.attempt IS 'One row per dataset: the samples that its ranking rests on.';
COMMENT ON COLUMN _store.attempt.n_tried IS 'Samples that have a truth and a run.';
COMMENT ON COLUMN _store.attempt.n_lost IS 'Those of them in which every run failed.';
