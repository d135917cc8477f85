-- The summary of nf-core/mag gives the sample gut1 with the assembly MEGAHIT, and its map the sample
-- MEGAHIT-gut1. Hand the former's runs to the latter, and list each with its namesake there, if any.

CREATE OR REPLACE TEMP TABLE moving AS
SELECT old.binning_id AS old_id, new.binning_id AS new_id, mapped.sample_id
FROM _store.named_binning AS old
JOIN _store.sample AS mapped
    ON mapped.dataset = old.dataset AND mapped.sample = old.assembly || '-' || old.sample
LEFT JOIN _store.binning AS new
    ON new.sample_id = mapped.sample_id AND new.role = 'run' AND new.run = old.run
WHERE old.dataset = $dataset AND NOT old.has_memberships
    AND NOT EXISTS (FROM _store.bin_report WHERE binning_id = new.binning_id);

UPDATE _store.bin_report SET binning_id = new_id FROM moving WHERE binning_id = old_id AND new_id IS NOT NULL;
UPDATE _store.bin_estimate SET binning_id = new_id FROM moving WHERE binning_id = old_id AND new_id IS NOT NULL;
UPDATE _store.binning SET sample_id = moving.sample_id FROM moving WHERE binning_id = old_id AND new_id IS NULL;

UPDATE _store.binning AS new
SET wall_seconds = old.wall_seconds, cpu_seconds = old.cpu_seconds, memory_mib = old.memory_mib
FROM _store.binning AS old
JOIN moving ON old.binning_id = old_id
WHERE new.binning_id = new_id AND new.wall_seconds IS NULL;

SELECT old_id, new_id FROM moving;
