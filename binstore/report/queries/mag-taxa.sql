{% set columns = "medium_quality_species" %}
WITH found AS (
    SELECT
        taxon_rank, entry, taxon, sum(high_quality_mags) AS n_high, sum(medium_quality_mags) AS n_good
    FROM mag_taxa
    WHERE {{ shown }} AND taxon_rank <> 'domain'
    GROUP BY ALL
)

{% if view.criteria %}
SELECT
    taxon_rank AS level, entry, count(*) FILTER (n_high > 0) AS high,
    count(*) FILTER (n_high = 0 AND n_good > 0) AS medium, gap
FROM (
{% include "gaps.sql" +%}
)
CROSS JOIN (SELECT DISTINCT taxon_rank FROM found)
LEFT JOIN found USING (entry, taxon_rank)
GROUP BY taxon_rank, entry, gap
{% else %}
SELECT taxon_rank AS level, entry, count(*) AS n_taxa
FROM found
GROUP BY taxon_rank, entry
{% endif %}
ORDER BY list_position(['species', 'genus', 'family', 'order', 'class', 'phylum'], taxon_rank), entry
