-- One row per run with a truth: the counts behind its scores, in one unit.

WITH bins AS (
    SELECT
        a,
        list(judged_{unit}) FILTER (judged_{unit} > 0) AS bin_totals,
        sum(largest_{unit}) AS largest_of_bins,
        if(count(size_{unit}) = count(*), sum(size_{unit}), NULL) AS run_size,
        list(shared_{unit}) FILTER (counts) AS bin_shared,
        list(judged_{unit}) FILTER (counts) AS bin_sizes,
        list(shared_{unit}) FILTER (counts AND NOT dropped) AS kept_shared,
        list(judged_{unit}) FILTER (counts AND NOT dropped) AS kept_sizes,
        list(coalesce(completeness_{unit}, 0)) FILTER (counts) AS bin_completeness,
        count(DISTINCT genome_id) FILTER (counts) AS n_leading
    FROM (SELECT *, genome_id IS NOT NULL AND NOT excluded AS counts FROM bin_match)
    GROUP BY a
),

genomes AS (
    SELECT
        a,
        list(binned_{unit}) FILTER (binned_{unit} > 0) AS genome_totals,
        sum(largest_{unit}) AS largest_of_genomes,
        list(shared_{unit}) FILTER (NOT excluded) AS genome_shared,
        list(size_{unit}) FILTER (NOT excluded) AS genome_sizes
    FROM genome_match
    GROUP BY a
),

binned AS (
    SELECT a, sum(n_{unit}) AS binned
    FROM cell
    WHERE first_a AND first_b AND bin_b IS NOT NULL
    GROUP BY a
),

truth AS (SELECT b, sum(size_{unit}) AS truth_size FROM true_size WHERE is_first GROUP BY b)

SELECT * EXCLUDE (b, sample_id)
FROM pair
LEFT JOIN bins USING (a)
LEFT JOIN genomes USING (a)
LEFT JOIN binned USING (a)
LEFT JOIN truth USING (b)
WHERE b != 0;
