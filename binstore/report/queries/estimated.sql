SELECT
    run, count_if(estimated_completeness > 0.9 AND estimated_contamination < 0.05) AS high,
    count_if(estimated_completeness > 0.5 AND estimated_contamination < 0.1) - high AS medium,
    high + medium AS total
FROM bins
WHERE dataset = $dataset AND scoring = $scoring AND run IN $runs AND estimated_completeness IS NOT NULL
GROUP BY run
ORDER BY run
