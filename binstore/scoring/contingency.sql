-- The one contingency query, for a run against its truth and against another run alike.
--
-- Takes pair(a, b, sample_id), with b = 0 for none, and reference(b, contig_id, bin_id, is_first),
-- the memberships of each b. Gives the cells of each pair; bin_b is NULL for contigs that b lacks.
-- A cell has a row for each value of first_a and first_b, which mark a contig's first bin on each
-- side, so that sums can count a contig once. Contigs without a length have a row with NULL bp.

CREATE OR REPLACE TEMP TABLE side_b AS
SELECT b, contig_id, length, bin_id AS bin_b, coalesce(is_first, true) AS first_b
FROM (SELECT DISTINCT b, sample_id FROM pair)
JOIN _store.contig USING (sample_id)
LEFT JOIN reference USING (b, contig_id)
WHERE length >= $min_length OR length IS NULL;

CREATE OR REPLACE TEMP TABLE cell AS
WITH side_a AS (
    SELECT a, b, contig_id, bin_id AS bin_a, is_first AS first_a
    FROM _store.membership
    JOIN pair ON a = binning_id
)

SELECT a, b, bin_a, bin_b, first_a, first_b, count(*) AS n_seq, sum(length)::BIGINT AS n_bp
FROM side_a
JOIN side_b USING (b, contig_id)
GROUP BY a, b, bin_a, bin_b, first_a, first_b, length IS NULL;
