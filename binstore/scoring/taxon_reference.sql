-- Make the genomes of `lifted_genome` the side to count against.

CREATE OR REPLACE TEMP TABLE lifted_membership AS
SELECT
    b, contig_id, genome_id AS bin_id,
    genome_id = min(genome_id) OVER (PARTITION BY b, contig_id) AS is_first
FROM reference
JOIN lifted_genome USING (b, bin_id)
GROUP BY b, contig_id, genome_id;

CREATE OR REPLACE TEMP VIEW reference AS FROM lifted_membership;

CREATE OR REPLACE TEMP VIEW reference_bin AS
SELECT DISTINCT b, genome_id AS bin_id, genome AS bin FROM lifted_genome;
