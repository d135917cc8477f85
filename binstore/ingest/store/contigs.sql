-- Store the contigs that their sample does not have yet.
-- Reads binned. Creates new_row, repeated_row and the view new_contig.

CREATE OR REPLACE TEMP TABLE new_row AS
SELECT binning_id, sample_id, bin_id, new_name AS contig, length, coverage, gc
FROM binned
WHERE new_name IS NOT NULL;

-- Row ids give keys that cost nothing, where row_number() would run on one core.
CREATE OR REPLACE TEMP TABLE key_offset AS
SELECT (SELECT coalesce(max(contig_id), 0) FROM _store.contig) + 1 - min(rowid) FROM new_row;

-- The later rows of a name. Hashes narrow them down faster than grouping all names would.
CREATE OR REPLACE TEMP TABLE repeated_row AS
WITH suspect AS (
    SELECT rowid AS position, *
    FROM new_row
    WHERE hash(sample_id, contig) IN (
        SELECT hash(sample_id, contig) FROM new_row GROUP BY ALL HAVING count(*) > 1
    )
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
