-- The contigs that a scoring counts, with their genomes. Lists the slices that their ids fall in.
--
-- Reads scored_run(run_id, truth_id, sample_id), and true_genome and true_member (see truths.py).
-- Creates:
--   labelled_contig, with a row for each contig and genome. Without a genome, genome_id is -1.
--   genome_size, with a row for each genome of a truth. Its `own` contigs are those that have it
--     as their first genome.

CREATE OR REPLACE TEMP TABLE labelled_contig AS
WITH shared AS (
    SELECT contig_id, arg_min(genome_id, (excluded, genome_id)) AS first_id
    FROM true_member
    SEMI JOIN (FROM true_member WHERE NOT is_first) USING (contig_id)
    JOIN true_genome USING (truth_id, genome_id)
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

SELECT DISTINCT contig_id >> $slice_bits FROM labelled_contig ORDER BY ALL;
