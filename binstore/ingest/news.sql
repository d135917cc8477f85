-- Update contigs from `news`. A length stands as long as a binning that gave it is stored.

CREATE OR REPLACE TEMP TABLE vouched AS
SELECT contig_id, min(source_path) AS source_path
FROM _store.membership
JOIN _store.binning USING (binning_id)
SEMI JOIN news USING (contig_id)
WHERE has_lengths
GROUP BY contig_id;

CREATE OR REPLACE TEMP TABLE revised AS
SELECT
    contig_id,
    if(
        old.length IS NOT NULL
        AND contig_id IN (SELECT contig_id FROM vouched UNION SELECT contig_id FROM newcomer),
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
    FROM news
    GROUP BY contig_id
) AS new
JOIN known AS old USING (contig_id);

UPDATE _store.contig SET length = revised.length, coverage = revised.coverage, gc = revised.gc
FROM revised
WHERE contig.contig_id = revised.contig_id;

-- The runs whose scores rest on a length that changed.
SELECT binning_id
FROM _store.binning
WHERE sample_id IN (SELECT sample_id FROM known JOIN revised USING (contig_id) WHERE is_resized);
