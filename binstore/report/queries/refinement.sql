WITH board AS (
    UNPIVOT (
        SELECT run, parent, proven, {columns}
        FROM leaderboard
        WHERE dataset = $dataset AND scoring = $scoring AND taxon_rank IS NOT DISTINCT FROM $taxon_rank
    )
    ON {columns} INTO NAME metric VALUE value
)

SELECT
    child.run, child.parent, label AS metric, parent.value AS before, child.value AS after,
    child.value - parent.value AS change,
    CASE
        WHEN abs(change) < 1e-9 THEN 'same'
        WHEN (change > 0) = (better = 'higher') THEN 'gained'
        ELSE 'lost'
    END || if(child.proven AND parent.proven OR child.proven IS NULL, '', ' (unproven)') AS outcome
FROM board AS child
JOIN board AS parent ON (parent.run, parent.metric) = (child.parent, child.metric)
JOIN _store.metric ON _store.metric.metric = child.metric
WHERE child.run IN $runs
ORDER BY child.run, position
