SELECT
    entry, sum(high_quality_genomes) AS high,
    sum(medium_quality_genomes - high_quality_genomes) AS medium
FROM scores
WHERE {{ shown }}
GROUP BY entry
ORDER BY entry
