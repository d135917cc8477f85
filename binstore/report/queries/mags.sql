{% set columns = "high_quality_mags, medium_quality_mags" %}
WITH scored AS (
{% include "sample-scores.sql" +%}
)

{% if by_sample is defined %}
SELECT
    sample, entry, coalesce(high_quality_mags, 0) AS high,
    coalesce(medium_quality_mags - high_quality_mags, 0) AS medium,
    CASE WHEN status = 'failed' THEN 'failed' WHEN high_quality_mags IS NULL THEN 'no report' END AS gap
    {%- if view.n_samples > 100 %}, 'Has the first 100 of {{ view.n_samples }} samples.' AS note{% endif +%}
FROM scored
QUALIFY dense_rank() OVER (ORDER BY sample) <= 100
ORDER BY sample, entry
{% else %}
SELECT
    entry, coalesce(sum(high_quality_mags), 0) AS high,
    coalesce(sum(medium_quality_mags - high_quality_mags), 0) AS medium, gap
FROM scored
{% set columns = "high_quality_mags" %}
JOIN (
{% include "gaps.sql" +%}
) USING (entry)
GROUP BY entry, gap
ORDER BY entry
{% endif %}
