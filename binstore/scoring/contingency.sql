-- What each bin of a run shares with each genome of its truth.
--
-- Reads scored_run(run_id, truth_id, sample_id), and true_genome and true_member (see truths.py).
-- Creates:
--   genome_size, with a row for each genome of a truth. Its `own` contigs are those that have it
--     as their first genome.
--   cell, with a row for each run, bin and genome. Where the truth lacks the contigs, genome_id
--     is -1. A contig that is in several bins or genomes has rows of its own, with its contig_id;
--     in the others that is -1. To count such a contig once, keep is_first_bin and is_first_genome.

CREATE OR REPLACE TEMP TABLE labelled_contig AS
WITH shared AS (
    SELECT contig_id, arg_min(genome_id, (excluded, genome_id)) AS first_id
    FROM true_member
    JOIN true_genome USING (truth_id, genome_id)
    SEMI JOIN (FROM true_member WHERE NOT is_first) USING (contig_id)
    GROUP BY contig_id
)

SELECT
    truth_id, contig_id, length, coalesce(genome_id, -1) AS genome_id,
    first_id IS NOT NULL AS is_shared, coalesce(genome_id = first_id, true) AS is_first_genome
FROM _store.contig
LEFT JOIN true_member USING (contig_id)
LEFT JOIN shared USING (contig_id)
WHERE sample_id IN (SELECT sample_id FROM scored_run) AND (length >= $min_length OR length IS NULL);

CREATE OR REPLACE TEMP TABLE genome_size AS
SELECT
    truth_id, genome_id, count(*) AS size_seq, sum(length)::BIGINT AS size_bp,
    count_if(is_first_genome)::BIGINT AS own_seq,
    sum(length * is_first_genome::INTEGER)::BIGINT AS own_bp
FROM labelled_contig
WHERE truth_id IS NOT NULL
GROUP BY ALL;

-- A reference genome counts even if no contig is labelled with it.
INSERT INTO genome_size
SELECT truth_id, genome_id, 0, 0, 0, 0
FROM true_genome
ANTI JOIN genome_size USING (truth_id, genome_id)
WHERE truth_id IN (SELECT binning_id FROM _store.reference_sequence);

CREATE OR REPLACE TEMP TABLE cell AS
WITH member AS NOT MATERIALIZED (
    FROM _store.membership WHERE binning_id IN (SELECT run_id FROM scored_run)
),

repeated AS (SELECT DISTINCT binning_id, contig_id, true AS is_repeated FROM member WHERE NOT is_first)

SELECT
    binning_id AS run_id, bin_id, genome_id,
    if(is_shared OR is_repeated, member.contig_id, -1) AS contig_id,
    is_first AS is_first_bin, is_first_genome,
    count(*) AS n_seq, coalesce(sum(length), 0)::BIGINT AS n_bp,
    count(*) - count(length) AS n_unmeasured
FROM member
LEFT JOIN repeated USING (binning_id, contig_id)
JOIN labelled_contig USING (contig_id)
GROUP BY 1, 2, 3, 4, 5, 6;
