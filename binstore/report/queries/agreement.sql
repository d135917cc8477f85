WITH pairs AS (
    SELECT
        entry_a, entry_b, round(favg({{ value }}), 9) AS value, count(*) AS n_samples,
        bool_and(proven) AS proven
    FROM comparisons
    WHERE dataset = $dataset AND scoring = $scoring AND {{ value }} IS NOT NULL
        AND entry_a IN $leading_entries AND entry_b IN $leading_entries
        {% if view.samples %}
        AND sample IN $samples
        {% endif %}
    GROUP BY entry_a, entry_b
)

SELECT
    unnest([entry_a, entry_b]) AS entry, unnest([entry_b, entry_a]) AS other_entry,
    value, proven, n_samples
FROM pairs
ORDER BY entry, other_entry
