CREATE OR REPLACE VIEW run_sets AS
WITH RECURSIVE grouped AS MATERIALIZED (
    SELECT *, dense_rank() OVER (ORDER BY dataset, scoring, assembly) AS contest
    FROM (
        -- MAGs of different assemblies are not matched, so each assembly has its own sets.
        SELECT
            dataset, scoring, assembly, sample, mag_group, run,
            bool_or(estimated_quality = 'high') AS is_high
        FROM mag_groups
        GROUP BY ALL
    )
),

-- A set of runs is a number with a bit for each, so at most the 64 best runs take part.
candidate AS MATERIALIZED (
    SELECT contest, run, 1::UBIGINT << (place - 1)::UBIGINT AS bit
    FROM (
        SELECT
            contest, run,
            row_number() OVER (PARTITION BY contest ORDER BY count_if(is_high) DESC, count(*) DESC, run) AS place
        FROM grouped
        GROUP BY contest, run
    )
    WHERE place <= 64
),

pattern AS MATERIALIZED (
    SELECT contest, high_in, good_in, count(*) AS n_groups
    FROM (
        SELECT contest, coalesce(bit_or(bit) FILTER (is_high), 0) AS high_in, bit_or(bit) AS good_in
        FROM grouped
        JOIN candidate USING (contest, run)
        GROUP BY contest, sample, mag_group
    )
    GROUP BY ALL
),

-- Each size's 64 best sets grow by one run. That tries all pairs, and every set if there are at most 7 runs.
tried AS (
    SELECT DISTINCT contest, 0 AS n_runs, 0::UBIGINT AS bits, 0::BIGINT AS n_high, 0::BIGINT AS n_good, 1::BIGINT AS place
    FROM candidate

    UNION ALL

    SELECT *, row_number() OVER (PARTITION BY contest ORDER BY n_high DESC, n_good DESC, bits) AS place
    FROM (
        SELECT
            contest, n_runs, bits,
            coalesce(sum(n_groups) FILTER (high_in & bits != 0), 0)::BIGINT AS n_high,
            sum(n_groups) FILTER (good_in & bits != 0)::BIGINT AS n_good
        FROM (
            SELECT DISTINCT contest, n_runs + 1 AS n_runs, bits | bit AS bits
            FROM tried
            JOIN candidate USING (contest)
            WHERE bits & bit = 0 AND place <= 64 AND tried.n_runs < 5
        )
        JOIN pattern USING (contest)
        GROUP BY ALL
    )
)

SELECT
    dataset, scoring, assembly, n_runs, place, list(run ORDER BY run) AS runs,
    n_high AS high_quality_mags, n_good AS medium_quality_mags
FROM tried
JOIN candidate USING (contest)
JOIN (SELECT DISTINCT contest, dataset, scoring, assembly FROM grouped) USING (contest)
WHERE bits & bit != 0 AND place <= 64
GROUP BY ALL
ORDER BY dataset, scoring, assembly, n_runs, place;

COMMENT ON VIEW run_sets IS 'One row per scoring and set of one to five runs, for the 64 best sets of each size: the good MAGs that the runs would give together, each group of mag_groups counted once. The best pair is exact; larger sets grow from the best smaller ones.';
COMMENT ON COLUMN run_sets.n_runs IS 'Runs in the set.';
COMMENT ON COLUMN run_sets.place IS 'Place among the sets of this size, from 1: by high-quality MAGs, and then by medium-quality ones.';
COMMENT ON COLUMN run_sets.runs IS 'The runs of the set.';
COMMENT ON COLUMN run_sets.high_quality_mags IS 'Groups, in all samples, of which the set has a high-quality version.';
COMMENT ON COLUMN run_sets.medium_quality_mags IS 'Groups of which the set has a version of medium quality or better.';
