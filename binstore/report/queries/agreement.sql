WITH best AS (
    SELECT run
    FROM (SELECT unnest($runs) AS run)
    LEFT JOIN (FROM leaderboard WHERE dataset = $dataset AND scoring = $scoring) USING (run)
    ORDER BY rank, run
    LIMIT 30
),

pairs AS (
    SELECT
        run_a, run_b, round(favg({value}), 9) AS value, count(*) AS n_samples,
        '{value}' != 'dissimilarity' OR bool_and(proven) AS proven
    FROM comparisons
    WHERE dataset = $dataset AND scoring = $scoring AND {value} IS NOT NULL
        AND run_a IN (FROM best) AND run_b IN (FROM best)
    GROUP BY run_a, run_b
)

SELECT
    unnest([run_a, run_b]) AS run, unnest([run_b, run_a]) AS other_run,
    '{value}' AS metric, value, proven, n_samples,
    nullif(concat_ws(' ',
        if(len($runs) > 30, 'Shows the first 30 runs.', NULL),
        if(EXISTS (FROM best WHERE run NOT IN (SELECT unnest([run_a, run_b]) FROM pairs)),
            'Runs that are not compared yet, or share nothing with another, are left out.', NULL)
    ), '') AS note
FROM pairs
ORDER BY run, other_run
