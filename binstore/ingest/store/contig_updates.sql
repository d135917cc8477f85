-- Update contigs. A length stands as long as a binning that gave it is stored.
-- Reads contig_update and new_contig. Creates length_source.

CREATE OR REPLACE TEMP TABLE length_source AS
SELECT contig_id, min(source_path) AS source_path
FROM _store.membership
JOIN _store.binning USING (binning_id)
SEMI JOIN contig_update USING (contig_id)
WHERE has_lengths
GROUP BY contig_id;

CREATE OR REPLACE TEMP TABLE revised AS
SELECT
    contig_id,
    if(
        old.length IS NOT NULL
        AND contig_id IN (SELECT contig_id FROM length_source UNION SELECT contig_id FROM new_contig),
        old.length,
        coalesce(new.length, old.length)
    ) AS length,
    coalesce(new.coverage, old.coverage) AS coverage,
    coalesce(new.gc, old.gc) AS gc,
    new.length != coalesce(old.length, -1) AS is_resized
FROM (
    SELECT
        contig_id, min(length) AS length,
        arg_max(coverage, binning_id) AS coverage, arg_max(gc, binning_id) AS gc
    FROM contig_update
    GROUP BY contig_id
) AS new
JOIN _store.contig AS old USING (contig_id);

UPDATE _store.contig SET length = revised.length, coverage = revised.coverage, gc = revised.gc
FROM revised
WHERE contig.contig_id = revised.contig_id;

-- The runs whose scores rest on a length that changed.
SELECT binning_id
FROM _store.binning
WHERE sample_id IN (SELECT sample_id FROM _store.contig JOIN revised USING (contig_id) WHERE is_resized);
