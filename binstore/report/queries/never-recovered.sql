WITH closest AS (
    SELECT
        sample, genome, entry, size_bp, bin, completeness_bp, purity_bp,
        bool_or(quality IN ('high', 'medium')) OVER (PARTITION BY sample, genome) AS is_recovered
    FROM genomes
    WHERE {{ shown }} AND NOT excluded
    QUALIFY row_number() OVER (
        PARTITION BY sample, genome ORDER BY recovery DESC, completeness_bp * purity_bp DESC, entry
    ) = 1
)

SELECT
    genome, sample, size_bp, if(bin IS NULL, NULL, entry) AS entry, bin,
    round(completeness_bp, 3) AS completeness, round(purity_bp, 3) AS purity,
    format(
        'No run recovers {:,} of the {:,} genomes{{ ", counted in each sample" if view.n_samples > 1 }}.',
        count(*) OVER (), (SELECT count(*) FROM closest)
    ) || if(count(*) OVER () > 2000, ' These are the 2,000 largest.', '') AS note
FROM closest
WHERE is_recovered IS NOT TRUE
ORDER BY size_bp DESC, sample, genome
LIMIT 2000
