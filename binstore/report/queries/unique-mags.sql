{% set columns = "high_quality_mags" %}
WITH gaps AS (
{% include "gaps.sql" +%}
)

SELECT
    entry, count(*) FILTER (n_runs = 1 AND estimated_quality = 'high') AS high,
    count(*) FILTER (n_runs = 1 AND estimated_quality = 'medium') AS medium, gap
FROM gaps
JOIN (FROM mag_groups WHERE {{ shown }}) USING (entry)
GROUP BY entry, gap
ORDER BY entry
