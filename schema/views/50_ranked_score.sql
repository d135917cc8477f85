CREATE OR REPLACE VIEW _store.ranked_score AS
SELECT dataset, sample, assembly, run, entry, result.*
FROM (
    SELECT NULL::VARCHAR AS taxon_rank, * FROM _store.run_score
    UNION ALL BY NAME
    SELECT rank AS taxon_rank, * EXCLUDE (rank, depth, n_unknown) FROM _store.taxon_score
) AS result
JOIN _store.named_binning USING (binning_id);

COMMENT ON VIEW _store.ranked_score IS 'One row per run, sample, scoring and taxonomic rank: all that can be ranked.';
