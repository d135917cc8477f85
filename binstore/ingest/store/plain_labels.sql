-- Label the contigs of the truth $binning whose alignments each cover $min_part percent of them.
-- That is most, and they need no unions. Returns the alignments of the others.
-- Reads given_alignment. Creates partly_aligned.

CREATE OR REPLACE TEMP TABLE partly_aligned AS
SELECT contig_id FROM given_alignment WHERE 100 * (contig_stop - contig_start) < $min_part * length;

INSERT INTO _store.membership BY NAME
WITH plain AS NOT MATERIALIZED (
    FROM given_alignment ANTI JOIN partly_aligned USING (contig_id) WHERE bin_id IS NOT NULL
),

several AS (SELECT contig_id, min(bin_id) AS first_id FROM plain GROUP BY ALL HAVING count(*) > 1)

SELECT *, $binning AS binning_id, 1 AS copies
FROM (
    SELECT contig_id, bin_id, true AS is_first FROM plain ANTI JOIN several USING (contig_id)
    UNION ALL
    SELECT DISTINCT contig_id, bin_id, bin_id = first_id FROM plain JOIN several USING (contig_id)
);

SELECT contig_id, bin_id AS genome, length, contig_start, contig_stop
FROM given_alignment
SEMI JOIN partly_aligned USING (contig_id)
WHERE bin_id IS NOT NULL;
