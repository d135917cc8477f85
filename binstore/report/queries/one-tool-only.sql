WITH tools AS (SELECT sample, run, coalesce(tool, run) AS tool FROM runs WHERE dataset = $dataset),

alone AS (
    SELECT sample, genome, min(tool) AS tool, min(quality) AS quality
    FROM bins
    JOIN tools USING (sample, run)
    WHERE dataset = $dataset AND scoring = $scoring AND quality IN ('high', 'medium')
    GROUP BY sample, genome
    HAVING count(DISTINCT tool) = 1
)

SELECT
    tool, count(*) AS genomes, count_if(quality = 'high') AS high_quality,
    list(genome ORDER BY quality, genome)[:6] AS examples
FROM alone
WHERE (SELECT count(DISTINCT tool) FROM tools) > 1
GROUP BY tool
ORDER BY genomes DESC, tool
