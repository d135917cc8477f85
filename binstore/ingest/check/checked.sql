-- List the samples of the binnings $arrived. Creates checked, with all binnings of those samples.
--
-- The authority on a sample's contigs is its assembly (--contigs), else its truth. Without either, a
-- run can only be held against the other runs.

CREATE OR REPLACE TEMP TABLE checked AS
WITH arrived AS (FROM _store.binning WHERE binning_id IN (FROM unnest($arrived::INTEGER[])))

SELECT
    binning_id, sample_id, dataset, kind, sample, assembly, role, run, source_path, truth_id,
    CASE
        WHEN bool_or(role = 'contigs') OVER (PARTITION BY sample_id) THEN 'contigs'
        WHEN truth_id IS NOT NULL THEN 'truth'
    END AS authority,
    role = 'truth' OR (role = 'run' AND list_contains($judging_unlabelled, kind)) AS needs_lengths,
    binning_id IN (SELECT binning_id FROM arrived)
    OR sample_id IN (SELECT sample_id FROM arrived WHERE role != 'run') AS is_affected
FROM _store.named_binning
SEMI JOIN arrived USING (sample_id);

SELECT DISTINCT sample_id FROM checked;
