WITH found AS (
    SELECT sample, genome, run, coalesce(tool, run) AS tool, min(quality) AS quality
    FROM bins
    JOIN runs USING (dataset, sample, run)
    WHERE dataset = $dataset AND scoring = $scoring AND run IN $runs AND quality IN ('high', 'medium')
    GROUP BY ALL
),

placed AS (
    SELECT
        sample, genome, count(DISTINCT tool) AS n_tools, count(*) OVER () AS n_genomes,
        row_number() OVER (
            ORDER BY count(*) DESC, count_if(quality = 'high') DESC, min(run), sample, genome
        ) AS place,
        ceil(n_genomes / least(400, 10000 // len($runs)))::INTEGER AS stride
    FROM found
    GROUP BY sample, genome
)

SELECT
    if(count(DISTINCT sample) OVER () > 1, sample || ' / ' || genome, genome) AS genome, place, run,
    quality || if(n_tools = 1 AND count(DISTINCT tool) OVER () > 1, ', one tool', '') AS found,
    format('{:,} genomes were recovered by some run.', n_genomes)
        || if(stride > 1, format(' One in every {} is shown.', stride), '') AS note
FROM found
JOIN placed USING (sample, genome)
WHERE (place - 1) % stride = 0
ORDER BY place, run
