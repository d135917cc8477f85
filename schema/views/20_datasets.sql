CREATE OR REPLACE VIEW datasets AS
SELECT
    dataset, kind,
    count(DISTINCT sample) AS n_samples,
    count(DISTINCT sample) FILTER (role = 'truth') AS n_truths,
    count(DISTINCT run) FILTER (role = 'run') AS n_runs
FROM _store.dataset
LEFT JOIN _store.sample USING (dataset)
LEFT JOIN _store.binning USING (sample_id)
GROUP BY ALL
ORDER BY dataset;

COMMENT ON VIEW datasets IS 'One row per dataset.';
COMMENT ON COLUMN datasets.n_samples IS 'Samples in the dataset.';
COMMENT ON COLUMN datasets.n_truths IS 'Samples that have a truth.';
COMMENT ON COLUMN datasets.n_runs IS 'Distinct run labels.';
