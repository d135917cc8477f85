{# The contingency table by keys, which is a tenth of its size by names. #}
SELECT binning_id, bin_id, genome_id, shared_bp
FROM _store.overlap
WHERE scoring = $scoring AND binning_id IN (SELECT binning_id FROM _store.named_binning WHERE {{ detailed_runs }})
ORDER BY binning_id, bin_id, genome_id
