-- Match each genome with its best bin and each bin with its lead genome, by bp, and store both.

-- Orders by bp and then by name, which ids follow. It is much faster than a pair of keys.
CREATE OR REPLACE TEMP MACRO precedence(bp, id) AS (bp::HUGEINT << 32) - id;

CREATE OR REPLACE TEMP TABLE genome_match AS
WITH best AS (
    SELECT
        a, genome_id,
        arg_max(bin_id, precedence(shared_bp, bin_id)) AS bin_id,
        arg_max(shared_seq, precedence(shared_bp, overlap.bin_id)) AS best_seq,
        max(shared_seq) AS largest_seq, max(shared_bp) AS largest_bp,
        sum(shared_seq)::BIGINT AS binned_seq, sum(shared_bp)::BIGINT AS binned_bp,
        count(*) AS n_bins
    FROM overlap
    GROUP BY a, genome_id
)

SELECT
    a, genome_id, genome, size_seq::BIGINT AS size_seq, size_bp::BIGINT AS size_bp, bin_id,
    coalesce(best_seq, 0) AS shared_seq, coalesce(largest_bp, 0) AS shared_bp,
    largest_seq, largest_bp, binned_seq, binned_bp, coalesce(n_bins, 0) AS n_bins, excluded
FROM genome_size
JOIN pair USING (a)
JOIN (
    SELECT
        b, bin_id AS genome_id, bin AS genome,
        bin IN (SELECT unnest($excluded_genomes::VARCHAR[])) OR (
            $selected_genomes::VARCHAR[] IS NOT NULL
            AND bin NOT IN (SELECT unnest($selected_genomes::VARCHAR[]))
        ) AS excluded
    FROM reference_bin
) USING (b, genome_id)
LEFT JOIN best USING (a, genome_id);

CREATE OR REPLACE TEMP TABLE bin_match AS
WITH size AS (
    SELECT
        a, b, bin_a AS bin_id, sum(n_seq)::BIGINT AS size_seq,
        if(count(n_bp) = count(*), sum(n_bp), NULL)::BIGINT AS size_bp
    FROM cell
    WHERE first_b
    GROUP BY a, b, bin_a
),

lead AS (
    SELECT
        a, bin_id,
        arg_max(genome_id, precedence(shared_bp, genome_id)) AS genome_id,
        arg_max(shared_seq, precedence(shared_bp, overlap.genome_id)) AS lead_seq,
        max(shared_seq) AS largest_seq, max(shared_bp) AS largest_bp,
        sum(shared_seq)::BIGINT AS labelled_seq, sum(shared_bp)::BIGINT AS labelled_bp
    FROM overlap
    GROUP BY a, bin_id
),

judged AS (
    SELECT
        *, coalesce(lead_seq, 0) AS shared_seq, coalesce(largest_bp, 0) AS shared_bp,
        -- A contig that a plasmid truth lacks is chromosomal; in other truths it is unknown.
        if($is_plasmid AND b != 0, size_seq, coalesce(labelled_seq, 0)) AS judged_seq,
        if($is_plasmid AND b != 0, size_bp, coalesce(labelled_bp, 0)) AS judged_bp
    FROM size
    LEFT JOIN lead USING (a, bin_id)
)

SELECT
    a, bin.bin_id, bin.size_seq, bin.size_bp, judged_seq, judged_bp, genome_id,
    bin.shared_seq, bin.shared_bp,
    bin.shared_seq / nullif(judged_seq, 0) AS purity_seq,
    bin.shared_bp / nullif(judged_bp, 0) AS purity_bp,
    bin.shared_seq / genome.size_seq AS completeness_seq,
    bin.shared_bp / nullif(genome.size_bp, 0) AS completeness_bp,
    (judged_bp - bin.shared_bp) / nullif(judged_bp, 0) AS contamination_bp,
    coalesce(excluded, false) AS excluded,
    NOT $is_plasmid AND judged_bp > 0
        AND 100 * sum(judged_bp) OVER (PARTITION BY a ORDER BY judged_bp, bin.bin_id)
            <= $drop_smallest * sum(judged_bp) OVER (PARTITION BY a) AS dropped,
    CASE
        WHEN excluded OR dropped THEN NULL
        WHEN completeness_bp > 0.9 AND contamination_bp < 0.05 THEN 'high'
        WHEN completeness_bp > 0.5 AND contamination_bp < 0.1 THEN 'medium'
        WHEN purity_bp IS NOT NULL THEN 'low'
    END AS quality,
    bin.largest_seq, bin.largest_bp
FROM judged AS bin
LEFT JOIN genome_match AS genome USING (a, genome_id);

INSERT INTO _store.overlap SELECT $scoring, * FROM overlap ORDER BY a;

INSERT INTO _store.genome_score
SELECT $scoring, * EXCLUDE (largest_seq, largest_bp, binned_seq, binned_bp)
FROM genome_match
ORDER BY a, genome_id;

INSERT INTO _store.bin_score
SELECT $scoring, * EXCLUDE (largest_seq, largest_bp) FROM bin_match ORDER BY a, bin_id;
