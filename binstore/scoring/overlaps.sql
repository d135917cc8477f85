-- From `cell`: what each bin shares with each genome, and how large the genomes are.

CREATE OR REPLACE TEMP TABLE overlap AS
SELECT
    a, bin_a AS bin_id, bin_b AS genome_id,
    sum(n_seq)::BIGINT AS shared_seq, sum(n_bp)::BIGINT AS shared_bp
FROM cell
WHERE bin_b IS NOT NULL
GROUP BY ALL;

CREATE OR REPLACE TEMP TABLE true_size AS
SELECT
    b, bin_b AS genome_id, first_b AS is_first,
    count(*) AS size_seq, sum(length)::BIGINT AS size_bp
FROM side_b
WHERE bin_b IS NOT NULL
GROUP BY ALL;

CREATE OR REPLACE TEMP TABLE genome_size AS
SELECT a, genome_id, sum(size_seq) AS size_seq, sum(size_bp) AS size_bp
FROM pair
JOIN true_size USING (b)
GROUP BY ALL;
