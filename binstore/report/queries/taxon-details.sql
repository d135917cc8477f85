SELECT
    sample, entry, name AS taxon, taxid::VARCHAR AS taxid, true_bp, assigned_bp, correct_bp,
    round(purity_bp, 3) AS purity, round(completeness_bp, 3) AS completeness,
    true_seq > 0 AS is_true, true_seq = 0 AS is_false
FROM taxa
WHERE {{ detailed }} AND rank = $taxon_rank
ORDER BY sample, entry, name, taxid
