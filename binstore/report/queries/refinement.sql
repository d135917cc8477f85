{% set columns = view.headline | join(", ") %}
WITH measured AS (
    UNPIVOT (
        SELECT sample, assembly, run, entry, parent, proven, {{ columns }}
        FROM scores
        JOIN (SELECT dataset, sample, entry, parent FROM runs) USING (dataset, sample, entry)
        WHERE dataset = $dataset AND scoring = $scoring{% if view.samples %} AND sample IN $samples{% endif +%}
    )
    ON {{ columns }} INTO NAME metric VALUE value
),

paired AS (
    SELECT
        child.entry, child.parent, child.metric,
        round(favg(origin.value), 9) AS before, round(favg(child.value), 9) AS after,
        bool_and(child.proven AND origin.proven) AS proven
    FROM measured AS child
    JOIN measured AS origin
        ON (origin.sample, origin.run, origin.metric) = (child.sample, child.parent, child.metric)
        AND origin.assembly IS NOT DISTINCT FROM child.assembly
    WHERE child.entry IN $entries
    GROUP BY ALL
)

SELECT
    entry, parent, label AS metric, before, after, after - before AS change,
    CASE
        WHEN abs(change) < 1e-9 THEN 'same'
        WHEN (change > 0) = (better = 'higher') THEN 'gained'
        ELSE 'lost'
    END || if(NOT proven, ' (unproven)', '') AS outcome
FROM paired
JOIN _store.metric USING (metric)
ORDER BY entry, parent, position
