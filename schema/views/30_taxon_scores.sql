CREATE OR REPLACE VIEW taxon_scores AS
SELECT dataset, sample, assembly, run, entry, scoring, taxon_score.* EXCLUDE (scoring, binning_id)
FROM _store.taxon_score
JOIN _store.named_binning USING (binning_id)
ORDER BY dataset, sample, entry, scoring, depth, rank;

COMMENT ON VIEW taxon_scores IS 'One row per run of a taxon dataset, sample, scoring and rank. Each assigned taxon is a bin, each true taxon a genome, and a taxon matches only itself. UniFrac spans all ranks, so it is the same in each.';
COMMENT ON COLUMN taxon_scores.rank IS 'The taxonomic rank.';
