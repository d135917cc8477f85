-- Split the bins of the run $binning by the text before $separator in their contigs' names.
-- A part is named by that text and then its bin. The separator goes between them only if two
-- parts would else have one name, as bin 11 of S1 and bin 1 of S11. Creates prefixed and part.

CREATE OR REPLACE TEMP TABLE prefixed AS
SELECT
    bin_id, contig_id, is_first,
    if(contains(contig, $separator), split_part(contig, $separator, 1), '') AS prefix
FROM _store.membership
JOIN _store.contig USING (contig_id)
WHERE binning_id = $binning;

CREATE OR REPLACE TEMP TABLE part AS
WITH found AS (
    FROM (SELECT DISTINCT bin_id, prefix FROM prefixed)
    JOIN (FROM _store.bin WHERE binning_id = $binning) USING (bin_id)
)

SELECT bin_id, prefix, prefix || joint || bin AS name, row_number() OVER (ORDER BY name) AS part_id
FROM found, (SELECT if(count(DISTINCT prefix || bin) < count(*), $separator, '') AS joint FROM found);

DELETE FROM _store.membership WHERE binning_id = $binning;

DELETE FROM _store.bin WHERE binning_id = $binning;

INSERT INTO _store.bin BY NAME
SELECT $binning AS binning_id, part_id AS bin_id, name AS bin FROM part ORDER BY part_id;

INSERT INTO _store.membership BY NAME
SELECT $binning AS binning_id, part_id AS bin_id, contig_id, 1 AS copies, is_first
FROM prefixed
JOIN part USING (bin_id, prefix);
