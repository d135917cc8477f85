{# For each sample, hardest first: whether its details fit on the page, or of how many runs they do. #}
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

placed AS (
    {% if view.n_samples > 1 %}
    SELECT sample, row_number() OVER (ORDER BY round(favg({{ metric }}), 9) {{ worst_first }}, sample) AS place
    FROM _store.ranked_score
    WHERE {{ shown }} AND {{ at_rank }}
    GROUP BY sample
    {% else %}
    SELECT NULL::VARCHAR AS sample, 1 AS place
    {% endif %}
),

running AS (
    SELECT
        sample, place, entry,
        sum(n_rows) OVER (ORDER BY place, sample, list_position($entries, entry)) <= {{ max_rows }} AS fits
    FROM sizes
    JOIN _store.named_binning USING (binning_id)
    LEFT JOIN placed USING (sample)
    WHERE {{ shown_runs }}
)

SELECT sample, bool_and(fits) AS fits, coalesce(max(list_position($entries, entry)) FILTER (fits), 0) AS n_entries
FROM running
GROUP BY sample, place
ORDER BY place, sample
