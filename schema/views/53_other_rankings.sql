CREATE OR REPLACE VIEW other_rankings AS
SELECT
    dataset, scoring, taxon_rank, assembly, run, entry,
    unnest(map_keys(other_ranks)) AS metric, unnest(map_values(other_ranks)) AS rank
FROM leaderboard;

COMMENT ON VIEW other_rankings IS 'One row per row of the leaderboard and other metric that the field usually ranks by.';
COMMENT ON COLUMN other_rankings.rank IS 'Place by that metric, from 1.';
