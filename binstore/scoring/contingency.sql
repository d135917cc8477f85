-- What each bin of a run shares with each genome of its truth.
--
-- Reads run_member and labelled_member (see runs.py). Creates cell, with a row for each run, bin
-- and genome. Where the truth lacks the contigs, genome_id is -1. A contig that is in several bins
-- or genomes has rows of its own, with its contig_id; in the others that is -1. To count such a
-- contig once, keep is_first_bin and is_first_genome.

CREATE OR REPLACE TEMP TABLE cell AS
WITH repeated AS (
    SELECT DISTINCT binning_id, contig_id, true AS is_repeated FROM run_member WHERE NOT is_first
)

SELECT
    binning_id AS run_id, bin_id, genome_id,
    if(is_shared OR is_repeated, member.contig_id, -1) AS contig_id,
    is_first AS is_first_bin, is_first_genome,
    count(*) AS n_seq, coalesce(sum(length), 0)::BIGINT AS n_bp,
    count(*) - count(length) AS n_unmeasured
FROM labelled_member AS member
LEFT JOIN repeated USING (binning_id, contig_id)
GROUP BY 1, 2, 3, 4, 5, 6;
