CREATE OR REPLACE MACRO diff_samples(old_run, new_run, samples := []::VARCHAR[], rank_by := NULL) AS TABLE
WITH pair AS (
    SELECT *, coalesce(rank_by::VARCHAR, default_metric) AS metric
    FROM _store.diff_pair(old_run, new_run, samples)
),

value AS (
    SELECT
        dataset, scoring, taxon_rank, old_entry, new_entry, pair.sample, metric,
        binning_id = old_id AS is_old, json_extract(to_json(result), metric)::DOUBLE AS value
    FROM pair
    JOIN _store.ranked_score AS result USING (dataset, scoring, sample)
    WHERE binning_id IN (old_id, new_id)
),

both_values AS (
    SELECT
        * EXCLUDE (is_old, value),
        max(value) FILTER (is_old) AS old, max(value) FILTER (NOT is_old) AS new
    FROM value
    GROUP BY ALL
)

SELECT *, new - old AS difference
FROM both_values
WHERE round(old, 12) IS DISTINCT FROM round(new, 12)
ORDER BY dataset, scoring, taxon_rank, old_entry, abs(difference) DESC NULLS FIRST, sample;

COMMENT ON MACRO TABLE diff_samples IS 'One row per scoring and sample that two runs both finished, and score differently on. A value is NULL where the metric is undefined.';
