CREATE OR REPLACE VIEW _store.run_score AS
SELECT * REPLACE (coalesce(n_bins, estimated_bins) AS n_bins)
FROM _store.score
FULL JOIN _store.mag_score USING (scoring, binning_id)
WHERE estimated_bins IS NOT NULL OR binning_id IN (
    SELECT binning_id FROM _store.named_binning WHERE truth_id IS NOT NULL AND kind != 'taxon'
);

COMMENT ON VIEW _store.run_score IS 'One row per scoring and run of a genome or plasmid dataset that has a truth or estimates.';
