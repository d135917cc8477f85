SELECT
    binning_id, bin_id, sample, entry, bin, size_bp, size_seq, judged_bp, genome, quality,
    round(purity_bp, 3) AS purity, round(completeness_bp, 3) AS completeness
FROM _store.scored_bin
WHERE {{ detailed }}
ORDER BY binning_id, bin_id
