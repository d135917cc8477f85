-- Find the binnings whose contigs do not fit their sample, in the samples of the binnings $arrived.
-- Creates checked and misfit, and returns a row for each binning in misfit.
--
-- A sample's contigs are those of its assembly (--contigs), else of its truth. Without either, a
-- run can only be held against the other runs.

CREATE OR REPLACE TEMP TABLE checked AS
WITH arrived AS (FROM _store.binning WHERE binning_id IN (FROM unnest($arrived::INTEGER[])))

SELECT
    binning_id, sample_id, dataset, kind, sample, assembly, role, run, source_path, truth_id,
    CASE
        WHEN bool_or(role = 'contigs') OVER (PARTITION BY sample_id) THEN 'contigs'
        WHEN truth_id IS NOT NULL THEN 'truth'
    END AS authority,
    binning_id IN (SELECT binning_id FROM arrived)
    OR sample_id IN (SELECT sample_id FROM arrived WHERE role != 'run') AS is_affected
FROM _store.named_binning
SEMI JOIN arrived USING (sample_id);

CREATE OR REPLACE TEMP TABLE misfit AS
WITH doubtful AS MATERIALIZED (
    SELECT contig_id, contig, 'unknown' AS fault
    FROM _store.contig
    SEMI JOIN (FROM checked WHERE authority IS NOT NULL) USING (sample_id)
    ANTI JOIN (
        FROM _store.membership SEMI JOIN (FROM checked WHERE role = authority) USING (binning_id)
    ) USING (contig_id)
    UNION ALL
    SELECT contig_id, contig, 'no length'
    FROM _store.contig
    SEMI JOIN (FROM checked WHERE role = 'truth' OR kind = 'plasmid') USING (sample_id)
    WHERE length IS NULL
)

SELECT binning_id, contig_id, contig, fault
FROM _store.membership
JOIN doubtful USING (contig_id)
JOIN checked USING (binning_id)
WHERE is_first AND is_affected
    AND (fault = 'unknown' OR role = 'truth' OR (role = 'run' AND kind = 'plasmid'));

SELECT binning_id, fault, count(*) AS n, min(contig, 200) AS names
FROM misfit
GROUP BY binning_id, fault
ORDER BY binning_id, fault DESC;
