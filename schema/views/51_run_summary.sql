CREATE OR REPLACE VIEW _store.run_summary AS
WITH attempts AS (
    SELECT
        dataset, run,
        string_agg(DISTINCT tool, ', ' ORDER BY tool) AS tool,
        string_agg(DISTINCT version, ', ' ORDER BY version) AS version,
        min(parent) AS parent,
        favg(wall_seconds) AS wall_seconds,
        favg(cpu_seconds) AS cpu_seconds,
        max(memory_mib) AS memory_mib
    FROM main.runs
    SEMI JOIN (FROM _store.named_binning WHERE role = 'truth') USING (dataset, sample)
    GROUP BY dataset, run
),

means AS (
    SELECT
        dataset, scoring, taxon_rank, run, bool_and(proven) AS proven,
        favg(COLUMNS(* EXCLUDE (dataset, sample, run, scoring, taxon_rank, proven)))
    FROM _store.ranked_score
    GROUP BY dataset, scoring, taxon_rank, run
),

sizes AS (SELECT dataset, taxon_rank, count(*) AS n_samples FROM _store.ranked_sample GROUP BY ALL),

statuses AS (
    SELECT
        dataset, taxon_rank, run, count(*) AS n_attempted,
        count_if(status = 'empty')::BIGINT AS n_empty,
        count_if(status = 'failed')::BIGINT AS n_failed
    FROM main.runs
    JOIN _store.ranked_sample USING (dataset, sample)
    GROUP BY dataset, taxon_rank, run
)

SELECT
    ranked.*, kind, tool, version, n_samples,
    coalesce(n_empty, 0) AS n_empty, coalesce(n_failed, 0) AS n_failed,
    n_samples - coalesce(n_attempted, 0) AS n_missing,
    parent, wall_seconds, cpu_seconds, memory_mib,
    means.* EXCLUDE (dataset, scoring, taxon_rank, run)
FROM (SELECT DISTINCT dataset, scoring, taxon_rank, run FROM _store.ranking) AS ranked
JOIN _store.dataset USING (dataset)
JOIN attempts USING (dataset, run)
JOIN sizes
    ON sizes.dataset = ranked.dataset AND sizes.taxon_rank IS NOT DISTINCT FROM ranked.taxon_rank
LEFT JOIN statuses
    ON (statuses.dataset, statuses.run) = (ranked.dataset, ranked.run)
    AND statuses.taxon_rank IS NOT DISTINCT FROM ranked.taxon_rank
LEFT JOIN means
    ON (means.dataset, means.scoring, means.run) = (ranked.dataset, ranked.scoring, ranked.run)
    AND means.taxon_rank IS NOT DISTINCT FROM ranked.taxon_rank;

COMMENT ON VIEW _store.run_summary IS 'One row per row of the leaderboard: all that does not depend on the order.';
COMMENT ON COLUMN _store.run_summary.n_samples IS 'Samples of the dataset that have a truth and any run, less those whose truth lacks the taxonomic rank.';
COMMENT ON COLUMN _store.run_summary.n_empty IS 'Samples in which the run finished without a bin.';
COMMENT ON COLUMN _store.run_summary.n_failed IS 'Samples in which the run failed.';
COMMENT ON COLUMN _store.run_summary.n_missing IS 'Samples for which the run was not ingested.';
