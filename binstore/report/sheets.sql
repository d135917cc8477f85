-- Each dataset that has a run, with each of its scorings. Those that can be ranked come first.
WITH content AS (
    SELECT
        dataset, kind, count(DISTINCT sample_id) AS n_samples, list_sort(list(DISTINCT run)) AS runs,
        count(truth_id) > 0 AS has_truth
    FROM _store.named_binning
    WHERE role = 'run' AND coalesce(dataset = $dataset, true)
    GROUP BY dataset, kind
),

truth_labels AS (
    SELECT dataset, string_agg(DISTINCT label_rank, ', ' ORDER BY label_rank) AS label_rank
    FROM _store.named_binning
    WHERE role = 'truth'
    GROUP BY dataset
)

SELECT
    dataset, kind, scoring, n_samples, runs,
    struct_insert(scorings, label_rank := label_rank) AS settings
FROM content
JOIN scorings USING (dataset)
LEFT JOIN truth_labels USING (dataset)
WHERE coalesce(scoring = $scoring, true)
ORDER BY NOT has_truth, dataset, scoring != 'default', scoring
