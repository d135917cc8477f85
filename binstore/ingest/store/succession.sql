-- Compare the binnings $new with their predecessors $old, and list the new ones with the same bins.
-- For those the old binning takes over the new one's source. The caller deletes the other of each.

CREATE OR REPLACE TEMP TABLE succession AS
WITH pair AS (SELECT unnest($new::INTEGER[]) AS new_id, unnest($old::INTEGER[]) AS old_id),

digest AS (
    SELECT binning_id, sum(hash(bin, taxon, contig_id, copies)::HUGEINT) AS digest
    FROM _store.membership
    JOIN _store.bin USING (binning_id, bin_id)
    WHERE binning_id IN (SELECT unnest([new_id, old_id]) FROM pair)
    GROUP BY binning_id
),

placed AS (FROM _store.position_digest WHERE binning_id IN (SELECT unnest([new_id, old_id]) FROM pair)),

content AS (
    SELECT binning_id, source_sha256, (digest, positions, failed, has_memberships, label_rank) AS content
    FROM _store.binning
    LEFT JOIN digest USING (binning_id)
    LEFT JOIN placed USING (binning_id)
)

SELECT
    new_id, old_id, new.content IS NOT DISTINCT FROM old.content AS is_same,
    new.source_sha256 = old.source_sha256 AS is_same_file
FROM pair
JOIN content AS new ON new.binning_id = new_id
JOIN content AS old ON old.binning_id = old_id;

UPDATE _store.binning AS old
SET tool = new.tool, version = new.version, parameters = new.parameters, parent = new.parent,
    is_joint = new.is_joint, has_lengths = new.has_lengths, format = new.format,
    source_path = new.source_path, source_sha256 = new.source_sha256,
    fingerprint = new.fingerprint, options = new.options, had_reference = new.had_reference,
    n_siblings = new.n_siblings
FROM _store.binning AS new
JOIN succession ON new.binning_id = new_id
WHERE old.binning_id = old_id AND is_same;

-- A cost is that of making the file, however it is read.
UPDATE _store.binning AS new
SET wall_seconds = old.wall_seconds, cpu_seconds = old.cpu_seconds, memory_mib = old.memory_mib
FROM _store.binning AS old
JOIN succession ON old.binning_id = old_id
WHERE new.binning_id = new_id AND NOT is_same AND (is_same_file OR NOT old.has_memberships);

SELECT new_id FROM succession WHERE is_same;
