-- Find the contigs that lack a needed length, or that the authority of a sample in $suspect lacks.
-- Reads checked. Creates misfit, and returns a row for each binning and fault.

CREATE OR REPLACE TEMP TABLE misfit AS
WITH authority AS (
    FROM checked WHERE role = authority AND sample_id IN (FROM unnest($suspect::INTEGER[]))
),

doubtful AS MATERIALIZED (
    SELECT contig_id, contig, 'unknown' AS fault
    FROM _store.contig
    SEMI JOIN authority USING (sample_id)
    ANTI JOIN (FROM _store.named_contig SEMI JOIN authority USING (binning_id)) USING (contig_id)
    UNION ALL
    SELECT contig_id, contig, 'no length'
    FROM _store.contig
    SEMI JOIN (FROM checked WHERE needs_lengths) USING (sample_id)
    WHERE length IS NULL
)

SELECT binning_id, contig_id, contig, fault
FROM _store.membership
JOIN doubtful USING (contig_id)
JOIN checked USING (binning_id)
WHERE is_first AND is_affected
    AND (fault = 'unknown' OR needs_lengths);

SELECT binning_id, fault, count(*) AS n, min(contig, 200) AS names
FROM misfit
GROUP BY binning_id, fault
ORDER BY binning_id, fault DESC;
