-- Store the contigs that their sample does not have yet.
-- Reads new_row and repeated_hash. Creates repeated_row and the view new_contig.

-- Row ids give keys that cost nothing, where row_number() would run on one core.
CREATE OR REPLACE TEMP TABLE key_offset AS
SELECT (SELECT coalesce(max(contig_id), 0) FROM _store.contig) + 1 - min(rowid) FROM new_row;

-- The later rows of a name.
CREATE OR REPLACE TEMP TABLE repeated_row AS
WITH suspect AS (
    SELECT rowid AS position, * FROM new_row WHERE hash(sample_id, contig) IN (FROM repeated_hash)
)

SELECT
    position, binning_id, bin_id, (first_position + (FROM key_offset))::INTEGER AS contig_id,
    length, coverage, gc
FROM suspect
JOIN (SELECT sample_id, contig, min(position) AS first_position FROM suspect GROUP BY ALL)
    USING (sample_id, contig)
WHERE position != first_position;

CREATE OR REPLACE TEMP VIEW new_contig AS
SELECT (position + (FROM key_offset))::INTEGER AS contig_id, *
FROM (SELECT rowid AS position, * FROM new_row)
ANTI JOIN repeated_row USING (position);

INSERT INTO _store.contig BY NAME
SELECT sample_id, contig_id, contig, length, coverage, gc FROM new_contig;
