CREATE OR REPLACE VIEW _store.ranked_score AS
SELECT NULL::VARCHAR AS taxon_rank, * FROM main.scores
UNION ALL BY NAME
SELECT rank AS taxon_rank, * EXCLUDE (rank, depth, n_unknown) FROM main.taxon_scores;

COMMENT ON VIEW _store.ranked_score IS 'One row per run, sample, scoring and taxonomic rank: all that can be ranked.';
