-- Rewrite `overlap` and `genome_size` for contigs that the truth gives to several genomes.
--
-- As in AMBER, such a contig counts for its bin's lead genome if that is one of them, and else for
-- the first. Once a run bins any of them, each adds only to the size of the genomes it counts for.

CREATE OR REPLACE TEMP TABLE claim AS
WITH shared AS (
    SELECT b, contig_id, length, list(bin_b) AS genome_ids, min(bin_b) AS first_id
    FROM side_b
    WHERE contig_id IN (SELECT contig_id FROM side_b WHERE NOT first_b)
    GROUP BY ALL
),

lead AS (
    SELECT a, bin_id, arg_max(genome_id, (shared_bp, -genome_id)) AS lead_id
    FROM overlap
    GROUP BY ALL
)

SELECT
    a, bin_id, contig_id, length, first_id,
    if(list_contains(genome_ids, lead_id), lead_id, first_id) AS genome_id
FROM (SELECT a, b, bin_id, contig_id FROM _store.membership JOIN pair ON a = binning_id)
JOIN shared USING (b, contig_id)
JOIN lead USING (a, bin_id);

CREATE OR REPLACE TEMP TABLE overlap AS
SELECT a, bin_id, genome_id, sum(n_seq)::BIGINT AS shared_seq, sum(n_bp)::BIGINT AS shared_bp
FROM (
    SELECT a, bin_a, bin_b, n_seq, n_bp FROM cell WHERE first_b AND bin_b IS NOT NULL
    UNION ALL SELECT a, bin_id, first_id, -1, -length FROM claim
    UNION ALL SELECT a, bin_id, genome_id, 1, length FROM claim
) AS change (a, bin_id, genome_id, n_seq, n_bp)
GROUP BY a, bin_id, genome_id
HAVING shared_seq > 0;

CREATE OR REPLACE TEMP TABLE genome_size AS
SELECT a, genome_id, sum(n_seq) AS size_seq, sum(n_bp) AS size_bp
FROM (
    SELECT a, genome_id, size_seq, size_bp
    FROM pair
    JOIN true_size USING (b)
    WHERE is_first OR a NOT IN (SELECT a FROM claim)
    UNION ALL
    SELECT a, first_id, -1, -length FROM (SELECT DISTINCT a, contig_id, first_id, length FROM claim)
    UNION ALL
    SELECT a, genome_id, 1, length FROM (SELECT DISTINCT a, contig_id, genome_id, length FROM claim)
) AS change (a, genome_id, n_seq, n_bp)
GROUP BY a, genome_id
HAVING size_seq > 0;
