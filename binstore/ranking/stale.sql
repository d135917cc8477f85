-- The rankings to make anew, and those to drop. `basis` is a hash of all that a ranking shows, and
-- NULL where there is nothing left to rank.

WITH current_basis AS (
    SELECT
        dataset, kind, scoring, bool_or(truth_id IS NOT NULL AND has_memberships) AS has_truth,
        bit_xor(hash(
            sample, entry, binning_id, truth_id, tool, version, parent, wall_seconds, cpu_seconds,
            memory_mib, settings, score, mag_score
        )) AS basis
    FROM _store.named_binning
    JOIN scorings AS settings USING (dataset)
    LEFT JOIN _store.score USING (scoring, binning_id)
    LEFT JOIN _store.mag_score USING (scoring, binning_id)
    WHERE role = 'run'
    GROUP BY dataset, kind, scoring
    HAVING has_truth OR count(estimated_bins) > 0
)

SELECT DISTINCT dataset, scoring, kind, has_truth, current_basis.basis
FROM current_basis
FULL JOIN (SELECT DISTINCT dataset, scoring, basis FROM _store.ranking) AS ranked USING (dataset, scoring)
WHERE current_basis.basis IS DISTINCT FROM ranked.basis
ORDER BY ALL;
