SELECT
    sample, entry, genome, {{ genome_bp }} AS size_bp, genome_group, quality, {{ best_bin }} AS bin, main_loss,
    round(recovery, 3) AS recovery, round({{ purity }}, 3) AS purity, round(coalesce({{ completeness }}, 0), 3) AS completeness,
    round(COLUMNS('^lost_'), 3)
FROM genomes
WHERE {{ detailed }} AND NOT excluded
ORDER BY sample, entry, genome
