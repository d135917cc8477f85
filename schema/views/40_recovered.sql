CREATE OR REPLACE MACRO recovered(min_completeness, max_contamination) AS TABLE
WITH found AS (
    SELECT dataset, sample, entry, scoring, count(DISTINCT coalesce(reference_genome, genome)) AS n_genomes
    FROM bins
    WHERE quality IS NOT NULL
        AND coalesce(reference_completeness, completeness_bp) > min_completeness
        AND coalesce(reference_contamination, contamination_bp) < max_contamination
    GROUP BY ALL
)

SELECT dataset, sample, assembly, run, scoring, coalesce(n_genomes, 0) AS n_genomes
FROM scores
LEFT JOIN found USING (dataset, sample, entry, scoring)
WHERE coalesce(binned_seq, dissimilarity) IS NOT NULL AND CASE
    WHEN greatest(min_completeness, max_contamination) <= 1 THEN true
    ELSE error('recovered() takes fractions, such as recovered(0.7, 0.1), not percentages')
END
ORDER BY ALL;

COMMENT ON MACRO TABLE recovered IS 'One row per run, sample and scoring: the distinct genomes that lead a bin over min_completeness and under max_contamination, by bp, or by positions if the truth has them.';
