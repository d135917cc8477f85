WITH setting AS (
    SELECT
        sample, entry, concat_ws('/', runs.assembly, coalesce(tool, run)) AS tool,
        unnest(map_entries(map_concat(metadata, parameters)), recursive := true)
    FROM runs
    JOIN _store.sample AS described USING (dataset, sample)
    WHERE {{ shown_runs }} AND runs.assembly IS NOT DISTINCT FROM described.assembly
),

-- Replicates make the spread, and paths, with a slash or a backslash, are private.
points AS (
    SELECT
        key AS parameter, value, tool, entry, round(favg({{ metric }}), 9) AS score,
        min({{ metric }}) AS low, max({{ metric }}) AS high, bool_and(proven) AS proven
    FROM setting
    JOIN _store.ranked_score USING (sample, entry)
    WHERE {{ shown }} AND {{ at_rank }} AND {{ metric }} IS NOT NULL
        AND NOT contains(value, '/') AND NOT contains(value, chr(92))
        AND lower(key) NOT IN ('rep', 'repeat', 'replicate', 'seed')
    GROUP BY key, value, tool, entry
),

-- What a tool varies: numbers, or a few named choices.
varied AS (
    FROM points
    QUALIFY count(DISTINCT value) OVER (PARTITION BY parameter, tool) BETWEEN 2 AND 40
        AND (
            bool_and(try_cast(value AS DOUBLE) IS NOT NULL) OVER (PARTITION BY parameter)
            OR count(DISTINCT value) OVER (PARTITION BY parameter) <= 6
        )
)

SELECT
    parameter, value,
    dense_rank() OVER (PARTITION BY parameter ORDER BY try_cast(value AS DOUBLE), value) AS place,
    tool, entry, min(entry) OVER (PARTITION BY parameter, tool) AS first_of_tool, score, proven,
    round(favg(score) OVER replicates, 9) AS mean,
    min(low) OVER replicates AS lowest, max(high) OVER replicates AS highest
FROM varied
WINDOW replicates AS (PARTITION BY parameter, value, tool)
ORDER BY try_cast(value AS DOUBLE) IS NULL, parameter, place, entry
