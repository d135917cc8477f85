-- Make contigs of the strangers, and list as `news` what other rows add to a contig or dispute.

-- The later rows of a name. Hashes narrow them down faster than grouping all names would.
CREATE OR REPLACE TEMP TABLE twin AS
WITH suspect AS (
    FROM stranger
    WHERE hash(sample_id, contig) IN (
        SELECT hash(sample_id, contig) FROM stranger GROUP BY ALL HAVING count(*) > 1
    )
)

SELECT position, binning_id, bin_id, first_position
FROM suspect
JOIN (SELECT sample_id, contig, min(position) AS first_position FROM suspect GROUP BY ALL)
    USING (sample_id, contig)
WHERE position != first_position;

CREATE OR REPLACE TEMP TABLE key_offset AS
SELECT (SELECT coalesce(max(contig_id), 0) FROM _store.contig) + 1 - min(rowid) FROM stranger;

-- Row ids are keys that cost nothing, where row_number() would run on one core.
CREATE OR REPLACE TEMP VIEW newcomer AS
SELECT (rowid + (FROM key_offset))::INTEGER AS contig_id, *
FROM stranger
ANTI JOIN twin USING (position);

INSERT INTO _store.contig SELECT sample_id, contig_id, contig, length, coverage, gc FROM newcomer;

INSERT INTO linked
SELECT binning_id, bin_id, contig_id FROM newcomer
UNION ALL
SELECT twin.binning_id, twin.bin_id, contig_id
FROM twin
JOIN newcomer ON newcomer.position = first_position;

-- Unbinned rows count too: a plasmid binner's chromosome has the lengths that others lack.
CREATE OR REPLACE TEMP TABLE remark AS
WITH not_all_new AS (
    SELECT binning_id, sample_id
    FROM (SELECT binning_id, sample_id, sum(n_sound) AS n_rows FROM label GROUP BY ALL)
    LEFT JOIN (SELECT binning_id, count(*) AS n_new FROM newcomer GROUP BY ALL) USING (binning_id)
    WHERE n_rows IS DISTINCT FROM n_new
)

SELECT binning_id, sample_id, contig, length, coverage, gc
FROM entry
JOIN not_all_new USING (binning_id)
ANTI JOIN (FROM newcomer SEMI JOIN not_all_new USING (binning_id)) USING (position)
WHERE length IS NOT NULL OR coverage IS NOT NULL OR gc IS NOT NULL;

CREATE OR REPLACE TEMP TABLE news AS
SELECT binning_id, contig_id, remark.length, remark.coverage, remark.gc
FROM remark
JOIN (
    SELECT DISTINCT sample_id, contig, contig_id
    FROM remark
    JOIN known AS old USING (sample_id, contig)
    WHERE remark.length != coalesce(old.length, -1)
        OR remark.coverage != coalesce(old.coverage, -1)
        OR remark.gc != coalesce(old.gc, -1)
) USING (sample_id, contig);
