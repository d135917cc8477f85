-- Find the runs that share no contig with any other, in samples with neither truth nor assembly.
-- Reads checked. If no two runs agree, the first stands.

WITH member AS NOT MATERIALIZED (
    SELECT binning_id, contig_id
    FROM _store.membership
    SEMI JOIN (
        FROM checked WHERE authority IS NULL QUALIFY count(*) OVER (PARTITION BY sample_id) > 1
    ) USING (binning_id)
),

run AS (
    SELECT binning_id, bool_or(is_shared) AS shares
    FROM member
    JOIN (SELECT contig_id, min(binning_id) < max(binning_id) AS is_shared FROM member GROUP BY ALL)
        USING (contig_id)
    GROUP BY binning_id
),

isolated AS (
    FROM run
    JOIN checked USING (binning_id)
    QUALIFY NOT shares AND is_affected
        AND row_number() OVER (PARTITION BY sample_id ORDER BY NOT shares, is_affected, binning_id) > 1
)

SELECT binning_id, 'unknown' AS fault, count(*) AS n, min(contig, 200) AS names
FROM _store.membership
SEMI JOIN isolated USING (binning_id)
JOIN _store.contig USING (contig_id)
WHERE is_first
GROUP BY binning_id
ORDER BY binning_id;
