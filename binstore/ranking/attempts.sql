-- The runs on the samples that a leaderboard covers: those that have what its metric $needs.
-- A run that lacks its own part of that, its memberships or its report, is missing.

WITH attempt AS (
    SELECT
        *,
        CASE $needs
            WHEN 'truth' THEN truth_id IS NOT NULL AND has_memberships
            ELSE binning_id IN (SELECT binning_id FROM _store.mag_score WHERE scoring = $scoring)
        END AS is_judged
    FROM _store.named_binning
    WHERE dataset = $dataset AND role = 'run' AND ($needs != 'truth' OR truth_id IS NOT NULL)
        AND ($taxon_rank IS NULL OR truth_id IN (
            SELECT binning_id FROM _store.bin
            JOIN _store.taxon ON label = bin AND taxon.dataset = $dataset
            WHERE list_contains([step.rank FOR step IN lineage], $taxon_rank)
        ))
)

SELECT
    binning_id, sample, assembly, run, entry, tool, version, parameters, parent,
    wall_seconds, cpu_seconds, memory_mib,
    CASE
        WHEN failed THEN 'failed'
        WHEN NOT is_judged THEN 'missing'
        WHEN has_memberships AND binning_id NOT IN (SELECT binning_id FROM _store.bin) THEN 'empty'
        ELSE 'ok'
    END AS status
FROM attempt
QUALIFY bool_or(is_judged OR failed) OVER (PARTITION BY sample)
ORDER BY sample, entry;
