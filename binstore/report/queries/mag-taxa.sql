WITH found AS (
    SELECT
        taxon_rank, entry, taxon, sum(high_quality_mags) AS n_high, sum(medium_quality_mags) AS n_good
    FROM mag_taxa
    WHERE {{ shown }} AND taxon_rank <> 'domain'
    GROUP BY ALL
)

SELECT
    taxon_rank AS level, entry,
    {% if view.criteria %}
    count_if(n_high > 0) AS high, count_if(n_high = 0 AND n_good > 0) AS medium
    {% else %}
    count(*) AS n_taxa
    {% endif %}
FROM found
GROUP BY taxon_rank, entry
ORDER BY list_position(['species', 'genus', 'family', 'order', 'class', 'phylum'], taxon_rank), entry
