CREATE OR REPLACE VIEW scorings AS
SELECT dataset.dataset, scoring.* EXCLUDE (dataset)
FROM _store.dataset
JOIN _store.scoring ON coalesce(scoring.dataset, dataset.dataset) = dataset.dataset
-- A dataset's own settings beat those for all datasets.
QUALIFY row_number() OVER (PARTITION BY dataset.dataset, scoring ORDER BY scoring.dataset IS NULL) = 1
ORDER BY dataset.dataset, scoring != 'default', scoring;

COMMENT ON VIEW scorings IS 'One row per dataset and scoring, with its settings.';
