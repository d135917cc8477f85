CREATE OR REPLACE VIEW _store.ranked_sample AS
WITH tried AS (
    SELECT dataset, kind, sample, truth_id, bool_and(failed) AS all_failed
    FROM _store.named_binning
    WHERE role = 'run' AND truth_id IS NOT NULL
    GROUP BY dataset, kind, sample, truth_id
)

SELECT dataset, sample, NULL::VARCHAR AS taxon_rank, all_failed FROM tried
UNION
SELECT dataset, sample, step.rank, all_failed
FROM tried
JOIN _store.bin ON binning_id = truth_id
JOIN (SELECT dataset, label AS bin, unnest(lineage) AS step FROM _store.taxon) USING (dataset, bin)
WHERE kind = 'taxon';

COMMENT ON VIEW _store.ranked_sample IS 'One row per sample with a truth and a run, and one more per taxonomic rank of its truth.';
COMMENT ON COLUMN _store.ranked_sample.all_failed IS 'Every run of the sample failed.';
