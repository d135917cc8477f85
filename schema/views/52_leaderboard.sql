CREATE OR REPLACE VIEW leaderboard AS
SELECT ranking.* EXCLUDE (basis), summary.* EXCLUDE (dataset, scoring, taxon_rank, run)
FROM _store.ranking
JOIN _store.run_summary AS summary USING (dataset, scoring, run)
LEFT JOIN (SELECT rank AS name, min(depth) AS depth FROM _store.taxon_score GROUP BY ALL)
    ON name = ranking.taxon_rank
WHERE ranking.taxon_rank IS NOT DISTINCT FROM summary.taxon_rank
ORDER BY dataset, scoring != 'default', scoring, depth, ranking.taxon_rank, rank, run;

COMMENT ON VIEW leaderboard IS 'One row per run, scoring and taxonomic rank, best first. A metric or a time is the mean over the samples that have it, and the memory is the peak.';
