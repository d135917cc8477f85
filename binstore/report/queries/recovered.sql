SELECT
    run, sum(high_quality_genomes) AS high,
    sum(medium_quality_genomes - high_quality_genomes) AS medium,
    sum(medium_quality_genomes) AS total
FROM scores
WHERE dataset = $dataset AND scoring = $scoring AND run IN $runs
GROUP BY run
ORDER BY run
