CREATE OR REPLACE VIEW _store.run_summary AS
WITH attempts AS (
    SELECT
        dataset, run,
        string_agg(DISTINCT tool, ', ' ORDER BY tool) AS tool,
        string_agg(DISTINCT version, ', ' ORDER BY version) AS version,
        count(*) AS n_attempted,
        count_if(status = 'empty')::BIGINT AS n_empty,
        count_if(status = 'failed')::BIGINT AS n_failed,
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

at_rank AS (
    SELECT dataset, scoring, rank AS taxon_rank, count(DISTINCT sample) AS n_samples
    FROM main.taxon_scores
    GROUP BY dataset, scoring, rank
)

SELECT
    ranked.*, kind, tool, version,
    coalesce(at_rank.n_samples + n_lost, n_tried) AS n_samples,
    n_empty, n_failed, n_tried - n_attempted AS n_missing,
    parent, wall_seconds, cpu_seconds, memory_mib,
    means.* EXCLUDE (dataset, scoring, taxon_rank, run)
FROM (SELECT DISTINCT dataset, scoring, taxon_rank, run FROM _store.ranking) AS ranked
JOIN _store.dataset USING (dataset)
JOIN _store.attempt USING (dataset)
JOIN attempts USING (dataset, run)
LEFT JOIN at_rank USING (dataset, scoring, taxon_rank)
LEFT JOIN means
    ON (means.dataset, means.scoring, means.run) = (ranked.dataset, ranked.scoring, ranked.run)
    AND means.taxon_rank IS NOT DISTINCT FROM ranked.taxon_rank;

COMMENT ON VIEW _store.run_summary IS 'One row per row of the leaderboard: all that does not depend on the order.';
COMMENT ON COLUMN _store.run_summary.n_samples IS 'Samples of the dataset that have a truth and any run, less those whose truth lacks the taxonomic rank.';
COMMENT ON COLUMN _store.run_summary.n_empty IS 'Samples in which the run finished without a bin.';
COMMENT ON COLUMN _store.run_summary.n_failed IS 'Samples in which the run failed.';
COMMENT ON COLUMN _store.run_summary.n_missing IS 'Samples for which the run was not ingested.';
