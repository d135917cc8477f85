-- From the table `arriving`, make `described`, and list the binnings that must leave.

-- A run keeps its tool, version and parameters unless the source brings new ones, and what was
-- measured about it as long as the content is the same.
CREATE OR REPLACE TEMP TABLE described AS
SELECT new.* REPLACE (
    nullif(coalesce(new.tool, old.tool), '') AS tool,
    nullif(coalesce(new.version, old.version), '') AS version,
    coalesce(new.parameters, old.parameters, MAP {}) AS parameters,
    same.wall_seconds AS wall_seconds,
    same.cpu_seconds AS cpu_seconds,
    same.memory_mib AS memory_mib
)
FROM arriving AS new
LEFT JOIN (FROM _store.binning WHERE parent IS NULL) AS old USING (sample_id, role, run)
LEFT JOIN _store.binning AS same
    ON same.binning_id = old.binning_id AND same.source_sha256 = new.source_sha256
ORDER BY new.binning_id;

WITH replaced AS (FROM _store.binning SEMI JOIN arriving USING (sample_id, role, run)),

-- What was read from one file in one way shares a fingerprint.
reread AS (
    SELECT role, source_path, fingerprint
    FROM _store.binning AS old
    SEMI JOIN (FROM arriving WHERE binning_id IN (SELECT unnest($whole_files::INTEGER[]))) AS new
        ON old.role = new.role AND old.source_path = new.source_path AND (
            old.run = new.run
            OR (old.format IN ('long-table', 'nf-core') AND old.source_sha256 != new.source_sha256)
        )
),

-- Samples and runs that a file of several had, and has no longer.
dropped AS (
    FROM _store.named_binning
    SEMI JOIN reread USING (role, source_path, fingerprint)
    ANTI JOIN replaced USING (binning_id)
    WHERE dataset = $dataset AND n_siblings > 1
)

SELECT binning_id, role, run, sample, source_path, true AS is_dropped FROM dropped
UNION ALL BY NAME
SELECT binning_id, role, false AS is_dropped FROM replaced
ORDER BY binning_id;
