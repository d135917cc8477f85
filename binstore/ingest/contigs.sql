-- Make contigs of the strangers, and take over what the rows say about contigs already known.

CREATE OR REPLACE TEMP TABLE newcomer AS
SELECT
    sample_id,
    ((SELECT coalesce(max(contig_id), 0) FROM _store.contig) + row_number() OVER ())::INTEGER
        AS contig_id,
    * EXCLUDE (sample_id)
FROM (
    SELECT
        sample_id, contig, min(length) AS length, max(length) AS longest,
        arg_max(coverage, binning_id) AS coverage, arg_max(gc, binning_id) AS gc
    FROM stranger
    GROUP BY sample_id, contig
);

-- Unbinned rows count too: a plasmid binner's chromosome has the lengths that others lack.
CREATE OR REPLACE TEMP TABLE news AS
SELECT binning_id, contig_id, entry.length, entry.coverage, entry.gc
FROM entry
JOIN part USING (binning_id)
JOIN (
    FROM known
    UNION ALL
    SELECT * EXCLUDE (longest) FROM newcomer
    WHERE length != longest OR length IS NULL
) AS old USING (sample_id, contig)
WHERE entry.length != coalesce(old.length, 0)
    OR entry.coverage != coalesce(old.coverage, -1)
    OR entry.gc != coalesce(old.gc, -1);

INSERT INTO _store.contig SELECT * EXCLUDE (longest) FROM newcomer;

INSERT INTO linked
SELECT binning_id, bin_id, contig_id FROM stranger JOIN newcomer USING (sample_id, contig);
