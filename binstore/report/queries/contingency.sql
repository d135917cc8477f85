WITH sampled AS (
    SELECT sample, count(*) OVER () AS n_samples, greatest(1, 60 // len($runs)) AS n_shown
    FROM runs
    WHERE dataset = $dataset AND coalesce(sample = $sample, true)
    GROUP BY sample
    QUALIFY row_number() OVER (ORDER BY sample) <= n_shown
),

largest AS (
    SELECT
        dataset, sample, run, scoring, bin, genome AS lead_genome, judged_bp,
        row_number() OVER (PARTITION BY sample, run ORDER BY judged_bp DESC, bin) AS bin_place
    FROM bins
    SEMI JOIN sampled USING (sample)
    WHERE dataset = $dataset AND scoring = $scoring AND run IN $runs AND genome IS NOT NULL
    QUALIFY bin_place <= 25
),

cells AS (FROM contingency JOIN largest USING (dataset, sample, run, scoring, bin)),

-- The bins' lead genomes, then the largest of the others. Each stands by the bin that holds most of it.
kept AS (
    SELECT sample, run, genome, arg_max(bin_place, (shared_bp, -bin_place)) AS home, sum(shared_bp) AS bp
    FROM cells
    GROUP BY sample, run, genome
    QUALIFY row_number() OVER (
        PARTITION BY sample, run ORDER BY bool_or(genome = lead_genome) DESC, bp DESC, genome
    ) <= 45
),

placed AS (
    SELECT *, row_number() OVER (PARTITION BY sample, run ORDER BY home, bp DESC, genome) AS genome_place
    FROM kept
)

SELECT
    sample, run, bin, bin_place, coalesce(placed.genome, '(all others)') AS genome,
    coalesce(genome_place, 46) AS genome_place, sum(shared_bp) AS shared_bp,
    round(sum(shared_bp) / nullif(judged_bp, 0), 4) AS share_of_bin,
    'Shows up to 25 bins and 45 genomes'
        || if(n_samples > n_shown, format(', for {} of {:,} samples.', n_shown, n_samples), '.') AS note
FROM cells
JOIN sampled USING (sample)
LEFT JOIN placed USING (sample, run, genome)
GROUP BY sample, run, bin, bin_place, judged_bp, placed.genome, genome_place, n_samples, n_shown
ORDER BY sample, run, bin_place, genome_place
