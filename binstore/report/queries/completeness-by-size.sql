WITH classed AS (
    SELECT
        entry, {{ genome_bp }} AS size_bp, {{ completeness }} AS completeness_bp,
        ntile(6) OVER (PARTITION BY entry ORDER BY {{ genome_bp }}, sample, genome) AS class
    FROM genomes
    WHERE {{ shown }} AND NOT excluded AND {{ genome_bp }} > 0
)

SELECT
    entry, median(size_bp) / 1e6 AS size_mbp, round(favg(completeness_bp), 6) AS completeness_bp,
    count(*) AS n_genomes
FROM classed
GROUP BY entry, class
ORDER BY entry, class
