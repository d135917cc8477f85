WITH classed AS (
    SELECT
        entry, {{ genome_bp }} AS size_bp, coalesce({{ completeness }}, 0) AS completeness_bp,
        floor(5.999 * percent_rank() OVER (PARTITION BY entry ORDER BY {{ genome_bp }})) AS class
    FROM genomes
    WHERE {{ shown }} AND NOT excluded AND {{ genome_bp }} > 0
)

SELECT
    entry, median(size_bp) / 1e6 AS size_mbp, round(favg(completeness_bp), 6) AS completeness_bp,
    count(*) AS n_genomes
FROM classed
GROUP BY entry, class
ORDER BY entry, class
