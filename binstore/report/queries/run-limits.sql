SELECT
    entry, round(avg(recovery_bp), 4) AS recovery_bp, round(avg(max_recovery_bp), 4) AS max_recovery_bp
FROM (FROM scores WHERE {{ shown }}) AS run
JOIN assembly_limits AS limits USING (dataset, sample, scoring)
WHERE run.assembly IS NOT DISTINCT FROM limits.assembly
GROUP BY entry
ORDER BY entry
