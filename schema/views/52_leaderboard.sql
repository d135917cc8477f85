CREATE OR REPLACE VIEW leaderboard AS
SELECT * EXCLUDE (depth, position, basis)
FROM _store.ranking
ORDER BY dataset, scoring != 'default', scoring, depth, taxon_rank, position;

COMMENT ON VIEW leaderboard IS 'One row per run, scoring and taxonomic rank, best first. A metric or a time is the mean over the samples that have it, and the memory is the peak.';
