-- What each bin of a run shares with each genome of its truth.
--
-- Reads labelled_contig, run_member and unshared_member (see runs.py). Creates cell, with a row
-- for each run, bin and genome. Where the truth lacks the contigs, genome_id is -1. A contig that
-- is in several bins or genomes has rows of its own, with its contig_id; in the others that is -1.
-- To count such a contig once, keep is_first_bin and is_first_genome.

CREATE OR REPLACE TEMP TABLE cell AS
WITH repeated AS MATERIALIZED (SELECT DISTINCT binning_id, contig_id FROM run_member WHERE NOT is_first),

single AS (
    FROM run_member
    JOIN (FROM labelled_contig WHERE is_shared OR contig_id IN (SELECT contig_id FROM repeated)) USING (contig_id)
    WHERE is_shared OR (binning_id, contig_id) IN (FROM repeated)
)

SELECT
    binning_id AS run_id, bin_id, genome_id, -1 AS contig_id, true AS is_first_bin, true AS is_first_genome,
    count(*) AS n_seq, coalesce(sum(length), 0)::BIGINT AS n_bp, count(*) - count(length) AS n_unmeasured
FROM unshared_member
ANTI JOIN repeated USING (binning_id, contig_id)
GROUP BY binning_id, bin_id, genome_id
UNION ALL
SELECT binning_id, bin_id, genome_id, contig_id, is_first, is_first_genome, 1, coalesce(length, 0), length IS NULL
FROM single;
