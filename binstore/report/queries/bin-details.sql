SELECT
    binning_id, bin_id, sample, entry, bin, size_bp, size_seq, judged_bp, genome, quality,
    round(purity_bp, 3) AS purity, round(completeness_bp, 3) AS completeness
FROM bins
JOIN (
    SELECT dataset, sample, entry, bin, binning_id, bin_id
    FROM _store.bin
    JOIN _store.named_binning USING (binning_id)
    WHERE role = 'run'
) USING (dataset, sample, entry, bin)
WHERE {{ detailed }}
ORDER BY binning_id, bin_id
