SELECT binning_id, genome_id, sample, entry, genome, size_bp
FROM _store.genome_score
JOIN _store.named_binning USING (binning_id)
WHERE {{ detailed }}
ORDER BY binning_id, genome_id
