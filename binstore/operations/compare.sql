-- The pairs to work on: runs not compared yet, and whatever is unproven under a smaller budget.

WITH finished AS (
    SELECT dataset, sample_id, binning_id, run FROM _store.named_binning
    WHERE role = 'run' AND NOT failed AND has_memberships AND dataset = $dataset
),

stored AS (
    SELECT
        binning_a AS run_id, binning_b AS reference_id,
        NOT proven AND budget < $budget AS may_improve
    FROM _store.comparison
    WHERE scoring = $scoring
),

every_pair AS (
    SELECT earlier.binning_id AS run_id, later.binning_id AS reference_id, sample_id
    FROM finished AS earlier
    JOIN finished AS later USING (sample_id)
    WHERE earlier.run < later.run
)

SELECT run_id, reference_id, sample_id, true AS is_new
FROM every_pair
ANTI JOIN stored USING (run_id, reference_id)
UNION ALL
SELECT run_id, reference_id, sample_id, false
FROM stored
JOIN finished ON binning_id = run_id
WHERE may_improve
ORDER BY sample_id, run_id, reference_id;
