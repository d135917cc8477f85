{# The samples whose details all fit on the page, or else the best runs of the first sample. #}
WITH sizes AS (
    SELECT binning_id, count(*) AS n_rows
    FROM (
        {% for table in ("overlap", "bin_score", "genome_score") %}
        SELECT binning_id FROM _store.{{ table }} WHERE scoring = $scoring UNION ALL
        {% endfor %}
        SELECT binning_id FROM _store.taxon_match WHERE scoring = $scoring AND rank = $taxon_rank
    )
    GROUP BY binning_id
),

running AS (
    SELECT
        sample, entry,
        sum(n_rows) OVER (ORDER BY sample, list_position($entries, entry)) <= {{ max_rows }} AS fits
    FROM sizes
    JOIN _store.named_binning USING (binning_id)
    WHERE {{ shown_runs }}
)

SELECT sample, bool_and(fits) AS fits, coalesce(max(list_position($entries, entry)) FILTER (fits), 0) AS n_entries
FROM running
GROUP BY sample
ORDER BY sample
