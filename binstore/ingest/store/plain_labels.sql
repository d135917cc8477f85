-- Label the contigs of the truth $binning that have one alignment, over $min_part percent of them.
-- That is most, and they need no unions. Returns the alignments of the others.
-- Reads given_alignment. Creates unsettled.

CREATE OR REPLACE TEMP TABLE unsettled AS
SELECT contig_id FROM given_alignment GROUP BY ALL HAVING count(*) > 1
UNION
SELECT contig_id FROM given_alignment WHERE 100 * (contig_stop - contig_start) < $min_part * length;

INSERT INTO _store.membership BY NAME
SELECT $binning AS binning_id, contig_id, bin_id, 1 AS copies, true AS is_first
FROM given_alignment
ANTI JOIN unsettled USING (contig_id)
WHERE bin_id IS NOT NULL;

SELECT contig_id, bin_id AS genome, length, contig_start, contig_stop
FROM given_alignment
SEMI JOIN unsettled USING (contig_id)
WHERE bin_id IS NOT NULL;
