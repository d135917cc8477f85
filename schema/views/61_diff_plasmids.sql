CREATE OR REPLACE MACRO diff_plasmids(old_run, new_run, samples := []::VARCHAR[]) AS TABLE
WITH pair AS (FROM _store.diff_pair(old_run, new_run, samples) WHERE default_metric = 'dissimilarity'),

fault AS (
    SELECT
        dataset, scoring, old_entry, new_entry, sample, n_samples, entry = old_entry AS is_old,
        coalesce(other_bin, '(chromosome)') AS plasmid, sum(cost ORDER BY cost) AS cost,
        CASE error
            WHEN 'split' THEN 'mixed with another plasmid in ' || string_agg(DISTINCT bin, ', ' ORDER BY bin)
            WHEN 'join' THEN 'split, with parts in ' || string_agg(DISTINCT bin, ', ' ORDER BY bin)
            WHEN 'missing' THEN 'lacking ' || sum(size_bp) || ' bp'
            ELSE 'binned as plasmid with ' || sum(size_bp) || ' bp'
        END AS words, error
    FROM pair
    JOIN main.errors USING (dataset, scoring, sample)
    WHERE other_run IS NULL AND entry IN (old_entry, new_entry)
        AND (run IN (old_run, new_run) OR entry IN (old_run, new_run))
    GROUP BY dataset, scoring, old_entry, new_entry, sample, n_samples, is_old, plasmid, error
),

-- How much more each kind of error costs in the new run.
rise AS (
    SELECT
        * EXCLUDE (is_old, cost, words),
        coalesce(sum(cost) FILTER (is_old), 0) AS was, coalesce(sum(cost) FILTER (NOT is_old), 0) AS now,
        arg_max(words, cost) AS words
    FROM fault
    GROUP BY ALL
),

changed AS (
    SELECT
        dataset, scoring, old_entry, new_entry, sample, n_samples, plasmid,
        sum(was) AS old, sum(now) AS new,
        arg_max(words, now - was) AS most_risen, arg_min(words, now - was) AS most_fallen
    FROM rise
    GROUP BY ALL
)

SELECT
    dataset, scoring, old_entry, new_entry, sample, plasmid AS genome,
    CASE WHEN new < old THEN 'gained' ELSE 'lost' END AS change,
    old, new, (new - old) / n_samples AS contribution,
    CASE WHEN new < old THEN 'was ' || most_fallen ELSE 'now ' || most_risen END AS reason
FROM changed
WHERE abs(new - old) > 1e-13
ORDER BY dataset, scoring, old_entry, abs(contribution) DESC, sample, genome;

COMMENT ON MACRO TABLE diff_plasmids IS 'One row per scoring, sample and plasmid whose errors cost more or less in the new run. The contributions add up to the difference in dissimilarity.';
