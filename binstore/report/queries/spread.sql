WITH spread AS (
    SELECT
        entry, count(*) AS n_values, {{ proven | default("true") }} AS proven,
        quantile_cont({{ value }}, [0.05, 0.25, 0.5, 0.75, 0.95]) AS q
    FROM {{ source }}
    WHERE {{ shown }} AND {{ condition | default(at_rank) }} AND {{ value }} IS NOT NULL
    GROUP BY entry
)

SELECT entry, n_values, q[1] AS p5, q[2] AS p25, q[3] AS median, q[4] AS p75, q[5] AS p95, proven
FROM spread
ORDER BY entry
