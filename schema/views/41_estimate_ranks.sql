CREATE OR REPLACE VIEW estimate_ranks AS
WITH total AS (
    SELECT
        dataset, scoring, run, entry, count(*) AS n_samples,
        sum(estimated.high_quality_mags)::BIGINT AS high_quality_mags,
        sum(actual.high_quality_genomes)::BIGINT AS high_quality_genomes
    FROM _store.mag_score AS estimated
    JOIN _store.score AS actual USING (scoring, binning_id)
    JOIN _store.named_binning USING (binning_id)
    WHERE actual.high_quality_genomes IS NOT NULL
    GROUP BY ALL
),

placed AS (
    SELECT
        *, rank() OVER by_estimate AS estimated_rank, rank() OVER by_truth AS true_rank,
        -- Each place less the mean place. Runs that tie share the mean of their places.
        estimated_rank + (count(*) OVER same_estimate - count(*) OVER board) / 2 - 1 AS x,
        true_rank + (count(*) OVER same_truth - count(*) OVER board) / 2 - 1 AS y
    FROM total
    WINDOW
        board AS (PARTITION BY dataset, scoring),
        same_estimate AS (PARTITION BY dataset, scoring, high_quality_mags / n_samples),
        same_truth AS (PARTITION BY dataset, scoring, high_quality_genomes / n_samples),
        by_estimate AS (PARTITION BY dataset, scoring ORDER BY high_quality_mags / n_samples DESC),
        by_truth AS (PARTITION BY dataset, scoring ORDER BY high_quality_genomes / n_samples DESC)
)

-- Sums of quarters are exact, whereas the last digits of corr() depend on the order of the rows.
SELECT
    * EXCLUDE (x, y),
    sum(x * y) OVER ranking / nullif(sqrt(sum(x * x) OVER ranking * sum(y * y) OVER ranking), 0) AS spearman
FROM placed
WINDOW ranking AS (PARTITION BY dataset, scoring)
ORDER BY dataset, scoring, true_rank, entry;

COMMENT ON VIEW estimate_ranks IS 'One row per scoring and run that has both a truth and estimates: its place by each, over the samples that have both.';
COMMENT ON COLUMN estimate_ranks.n_samples IS 'Samples in which the run has both a truth and estimates.';
COMMENT ON COLUMN estimate_ranks.estimated_rank IS 'Place by high_quality_mags per sample, from 1.';
COMMENT ON COLUMN estimate_ranks.true_rank IS 'Place by high_quality_genomes per sample, from 1.';
COMMENT ON COLUMN estimate_ranks.spearman IS 'Spearman''s correlation of the two rankings, the same in each row; NULL if all runs tie in one.';
