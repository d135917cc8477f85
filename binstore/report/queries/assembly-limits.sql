SELECT
    sample, limits.assembly, round(assembled_share, 4) AS assembled_share,
    round(max_recovery_bp, 4) AS max_recovery_bp, round(max(recovery_bp), 4) AS best_recovery,
    arg_max(entry, (recovery_bp, -list_position($entries, entry))) AS entry,
    max_high_quality_genomes, max(high_quality_genomes) AS most_high_quality_genomes,
    if(count(*) OVER () > 2000, format('These are the first 2,000 of {:,}.', count(*) OVER ()), NULL) AS note
FROM (FROM scores WHERE {{ shown }}) AS run
JOIN assembly_limits AS limits USING (dataset, sample, scoring)
WHERE run.assembly IS NOT DISTINCT FROM limits.assembly
GROUP BY sample, limits.assembly, assembled_share, max_recovery_bp, max_high_quality_genomes
ORDER BY sample, limits.assembly
LIMIT 2000
