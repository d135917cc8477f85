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
        -- Runs that tie share the mean of their places.
        estimated_rank + (count(*) OVER (PARTITION BY dataset, scoring, high_quality_mags / n_samples) - 1) / 2 AS x,
        true_rank + (count(*) OVER (PARTITION BY dataset, scoring, high_quality_genomes / n_samples) - 1) / 2 AS y
    FROM total
    WINDOW
        by_estimate AS (PARTITION BY dataset, scoring ORDER BY high_quality_mags / n_samples DESC),
        by_truth AS (PARTITION BY dataset, scoring ORDER BY high_quality_genomes / n_samples DESC)
)

SELECT * EXCLUDE (x, y), nullif(corr(x, y) OVER (PARTITION BY dataset, scoring), 'nan'::DOUBLE) AS spearman
FROM placed
ORDER BY dataset, scoring, true_rank, entry;

COMMENT ON VIEW estimate_ranks IS 'One row per scoring and run that has both a truth and estimates: its place by each, over the samples that have both.';
COMMENT ON COLUMN estimate_ranks.n_samples IS 'Samples in which the run has both a truth and estimates.';
COMMENT ON COLUMN estimate_ranks.estimated_rank IS 'Place by high_quality_mags per sample, from 1.';
COMMENT ON COLUMN estimate_ranks.true_rank IS 'Place by high_quality_genomes per sample, from 1.';
COMMENT ON COLUMN estimate_ranks.spearman IS 'Spearman''s correlation of the two rankings, the same in each row; NULL if all runs tie in one.';
