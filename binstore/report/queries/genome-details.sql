SELECT
    sample, entry, genome, size_bp, genome_group, quality, bin, main_loss,
    round(recovery, 3) AS recovery, round(completeness_bp, 3) AS completeness, round(purity_bp, 3) AS purity,
    round(COLUMNS('^lost_'), 3)
FROM genomes
WHERE {{ detailed }} AND NOT excluded
ORDER BY sample, entry, genome
