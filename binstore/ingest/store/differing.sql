-- Find the rows that add to what is stored about a contig, or dispute it. List their binnings.
-- Reads entry, label, repeated_row and pending. Creates contig_update.

CREATE OR REPLACE TEMP TABLE contig_update AS
WITH detail AS NOT MATERIALIZED (
    SELECT binning_id, contig_id, length, coverage, gc FROM entry WHERE contig_id IS NOT NULL
    UNION ALL
    SELECT binning_id, contig_id, length, coverage, gc FROM repeated_row
    UNION ALL
    -- Unbinned rows count too: a plasmid binner's chromosome has the lengths that others lack.
    SELECT binning_id, contig.contig_id, entry.length, entry.coverage, entry.gc
    FROM entry
    JOIN (SELECT binning_id, sample_id, bin FROM label WHERE NOT is_bin) AS label USING (binning_id, bin)
    JOIN _store.contig ON contig.sample_id = label.sample_id AND contig = new_name
)

FROM detail
WHERE contig_id IN (
    SELECT contig_id
    FROM detail
    JOIN _store.contig AS old USING (contig_id)
    WHERE detail.length != coalesce(old.length, -1)
        OR detail.coverage != coalesce(old.coverage, -1)
        OR detail.gc != coalesce(old.gc, -1)
) AND coalesce(length, coverage, gc) IS NOT NULL;

SELECT DISTINCT binning_id FROM contig_update;
