SELECT
    entry, count_if(n_runs = 1 AND estimated_quality = 'high') AS high,
    count_if(n_runs = 1 AND estimated_quality = 'medium') AS medium
FROM mag_groups
WHERE {{ shown }}
GROUP BY entry
ORDER BY entry
