-- From the table `arriving`, make `described`, and list the binnings that must leave.

-- A changed file keeps the tool, version and parameters of its run, unless it brings new ones.
CREATE OR REPLACE TEMP TABLE described AS
SELECT new.* REPLACE (
    coalesce(new.tool, old.tool) AS tool,
    coalesce(new.version, old.version) AS version,
    coalesce(new.parameters, old.parameters, MAP {}) AS parameters
)
FROM arriving AS new
LEFT JOIN _store.binning AS old USING (sample_id, role, run)
ORDER BY new.binning_id;

WITH replaced AS (
    SELECT binning_id, role FROM _store.binning SEMI JOIN arriving USING (sample_id, role, run)
),

-- Sections that a file of several samples had, and has no longer.
dropped AS (
    SELECT binning_id
    FROM _store.named_binning
    SEMI JOIN (FROM arriving WHERE binning_id IN (SELECT unnest($whole_files::INTEGER[])))
        USING (role, run, source_path)
    WHERE dataset = $dataset AND n_siblings > 1
)

SELECT binning_id, coalesce(role = 'run', false) FROM replaced FULL JOIN dropped USING (binning_id);
