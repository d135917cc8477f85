CREATE OR REPLACE VIEW runs AS
SELECT
    dataset, sample, assembly, run, entry,
    CASE
        WHEN failed THEN 'failed'
        WHEN NOT has_memberships OR binning_id IN (SELECT binning_id FROM _store.bin) THEN 'ok'
        ELSE 'empty'
    END AS status,
    tool, version, parameters, parent, wall_seconds, cpu_seconds, memory_mib,
    format, source_path, source_sha256, ingested_at
FROM _store.named_binning
WHERE role = 'run'
ORDER BY dataset, sample, entry;

COMMENT ON VIEW runs IS 'One row per run and sample.';
COMMENT ON COLUMN runs.status IS 'ok, empty (it finished without a bin) or failed (it gave no result).';
