CREATE OR REPLACE VIEW overall_leaderboard AS
SELECT * EXCLUDE (position) FROM _store.overall_ranking ORDER BY position;

COMMENT ON VIEW overall_leaderboard IS 'One row per run, kind of dataset, scoring, taxonomic rank and default metric, best first, where several datasets have that metric. Each dataset weighs alike.';
COMMENT ON COLUMN overall_leaderboard.rank IS 'Place by score, from 1. Equal scores share the better place.';
COMMENT ON COLUMN overall_leaderboard.score IS 'Mean of the run''s scores in the datasets.';
COMMENT ON COLUMN overall_leaderboard.score_sd IS 'Their standard deviation.';
