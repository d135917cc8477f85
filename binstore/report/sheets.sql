-- Each dataset that has a run, with each of its scorings. Those that can be ranked come first.
WITH content AS (
    SELECT
        dataset, kind, count(DISTINCT sample_id) AS n_samples, list_sort(list(DISTINCT run)) AS runs,
        count(truth_id) > 0 AS has_truth
    FROM _store.named_binning
    WHERE role = 'run' AND coalesce(dataset = $dataset, true)
    GROUP BY dataset, kind
)

SELECT dataset, kind, scoring, n_samples, runs, scorings AS settings
FROM content
JOIN scorings USING (dataset)
WHERE coalesce(scoring = $scoring, true)
ORDER BY NOT has_truth, dataset, scoring != 'default', scoring
