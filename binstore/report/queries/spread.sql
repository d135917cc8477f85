WITH spread AS (
    SELECT run, count(*) AS n, quantile_cont({value}, [0.05, 0.25, 0.5, 0.75, 0.95]) AS q
    FROM {source}
    WHERE dataset = $dataset AND scoring = $scoring AND run IN $runs
        AND {condition} AND {value} IS NOT NULL
    GROUP BY run
)

SELECT run, n, q[1] AS p5, q[2] AS p25, q[3] AS median, q[4] AS p75, q[5] AS p95
FROM spread
ORDER BY run
