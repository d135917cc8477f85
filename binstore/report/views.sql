-- Each dataset that has a run, with each of its scorings. Those with a truth come first.
WITH content AS (
    SELECT
        dataset, kind, count(truth_id) > 0 AS has_truth, bool_or(has_memberships) AS has_memberships,
        count(DISTINCT sample) AS n_samples,
        list_sort(list(DISTINCT {entry: entry, run: run})) AS entries
    FROM _store.named_binning
    WHERE role = 'run' AND (len($samples) = 0 OR list_contains($samples, sample))
    GROUP BY dataset, kind
),

truth_labels AS (
    SELECT dataset, string_agg(DISTINCT label_rank, ', ' ORDER BY label_rank) AS label_rank
    FROM _store.named_binning
    WHERE role = 'truth'
    GROUP BY dataset
),

reported AS (SELECT dataset, list(DISTINCT program) AS programs FROM reports GROUP BY dataset)

SELECT
    content.*, scoring, struct_insert(scorings, label_rank := label_rank) AS settings, programs,
    (SELECT own FROM mag_criteria AS own WHERE (own.dataset, own.scoring) = (content.dataset, scorings.scoring)) AS criteria
FROM content
JOIN scorings USING (dataset)
LEFT JOIN truth_labels USING (dataset)
LEFT JOIN reported USING (dataset)
WHERE (len($datasets) = 0 OR list_contains($datasets, dataset)) AND coalesce(scoring = $scoring, true)
ORDER BY NOT has_truth, dataset, scoring != 'default', scoring
