CREATE OR REPLACE VIEW _store.named_binning AS
SELECT
    dataset, kind, sample, assembly, binning.*, truth.binning_id AS truth_id,
    coalesce(assembly || '/', '') || binning.run AS entry
FROM _store.binning
JOIN _store.sample USING (sample_id)
JOIN _store.dataset USING (dataset)
LEFT JOIN _store.binning AS truth ON truth.sample_id = binning.sample_id AND truth.role = 'truth';

COMMENT ON VIEW _store.named_binning IS 'One row per binning, with the names that the views show.';
COMMENT ON COLUMN _store.named_binning.truth_id IS 'Key of the sample''s truth; NULL if it has none.';
