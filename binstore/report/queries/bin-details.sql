SELECT
    binning_id, bin_id, sample, entry, bin, size_bp, size_seq, judged_bp, {{ lead_genome }} AS genome, quality,
    round({{ purity }}, 3) AS purity, round({{ completeness }}, 3) AS completeness
FROM _store.scored_bin
WHERE {{ detailed }}
ORDER BY binning_id, bin_id
