WITH closest AS (
    SELECT
        sample, genome, max({{ genome_bp }}) AS size_bp, bool_or(quality IN ('high', 'medium')) AS is_recovered,
        unnest(arg_max(
            {entry: entry, bin: {{ best_bin }}, completeness_bp: {{ completeness }}, purity_bp: {{ purity }} },
            (recovery, coalesce({{ completeness }} * {{ purity }}, 0), -list_position($entries, entry))
        ))
    FROM genomes
    WHERE {{ shown }} AND NOT excluded
    GROUP BY sample, genome
)

SELECT
    genome, sample, size_bp, if(bin IS NULL, NULL, entry) AS entry, bin,
    round(coalesce(completeness_bp, 0), 3) AS completeness, round(purity_bp, 3) AS purity,
    format(
        'There are {:,} such genomes among {:,}{{ ", counted in each sample" if view.n_samples > 1 }}.',
        count(*) OVER (), (SELECT count(*) FROM closest)
    ) || if(count(*) OVER () > 2000, ' These are the 2,000 largest.', '') AS note
FROM closest
WHERE is_recovered IS NOT TRUE
ORDER BY size_bp DESC, sample, genome
LIMIT 2000
