-- The runs on the samples that a leaderboard covers: those that have what its metric $needs.
-- A run that lacks its own part of that, its memberships or its report, is missing.
-- With any $taxon_rank, true_ranks lists the ranks that the sample's truth reaches.

WITH attempt AS (
    SELECT
        *,
        CASE $needs
            WHEN 'truth' THEN truth_id IS NOT NULL AND has_memberships
            ELSE binning_id IN (SELECT binning_id FROM _store.mag_score WHERE scoring = $scoring)
        END AS is_judged
    FROM _store.named_binning
    WHERE dataset = $dataset AND role = 'run' AND ($needs != 'truth' OR truth_id IS NOT NULL)
),

ranks AS (
    SELECT binning_id AS truth_id, list(DISTINCT rank) AS true_ranks
    FROM _store.bin
    JOIN (
        SELECT label AS bin, unnest([step.rank FOR step IN lineage]) AS rank
        FROM _store.taxon WHERE dataset = $dataset
    ) USING (bin)
    WHERE $taxon_rank IS NOT NULL AND binning_id IN (SELECT truth_id FROM attempt)
    GROUP BY binning_id
)

SELECT
    binning_id, sample, assembly, run, entry, tool, version, parameters, parent,
    wall_seconds, cpu_seconds, memory_mib, true_ranks,
    CASE
        WHEN failed THEN 'failed'
        WHEN NOT is_judged THEN 'missing'
        WHEN has_memberships AND binning_id NOT IN (SELECT binning_id FROM _store.bin) THEN 'empty'
        ELSE 'ok'
    END AS status
FROM attempt
LEFT JOIN ranks USING (truth_id)
QUALIFY bool_or(is_judged OR failed) OVER (PARTITION BY sample)
ORDER BY sample, entry;
