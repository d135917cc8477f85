WITH classed AS (
    SELECT *, ntile(6) OVER (PARTITION BY run ORDER BY size_bp, sample, genome) AS class
    FROM genomes
    WHERE dataset = $dataset AND scoring = $scoring AND run IN $runs AND NOT excluded AND size_bp > 0
)

SELECT
    run, median(size_bp) / 1e6 AS size_mbp, round(favg(completeness_bp), 6) AS completeness_bp,
    count(*) AS n_genomes
FROM classed
GROUP BY run, class
ORDER BY run, class
