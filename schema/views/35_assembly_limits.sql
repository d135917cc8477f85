CREATE OR REPLACE VIEW assembly_limits AS
WITH genome AS (
    SELECT DISTINCT dataset, sample, assembly, scoring, genome, reference_bp, assembled_bp, max_grade
    FROM _store.genome_score
    JOIN _store.named_binning USING (binning_id)
    WHERE reference_bp > 0 AND NOT excluded
)

SELECT
    dataset, sample, assembly, scoring, count(*) AS n_genomes,
    sum(assembled_bp) / sum(reference_bp) AS assembled_share,
    sum(greatest(0, 2 * assembled_bp - reference_bp)) / sum(reference_bp) AS max_recovery_bp,
    count(*) FILTER (max_grade >= 3) AS max_high_quality_genomes,
    count(*) FILTER (max_grade >= 2) AS max_medium_quality_genomes
FROM genome
GROUP BY ALL
ORDER BY ALL;

COMMENT ON VIEW assembly_limits IS 'One row per scoring and assembly that has runs and reference genomes: what no binner can exceed on it.';
COMMENT ON COLUMN assembly_limits.n_genomes IS 'Reference genomes of the sample that the scoring does not exclude.';
COMMENT ON COLUMN assembly_limits.assembled_share IS 'Share of their positions that some contig covers.';
COMMENT ON COLUMN assembly_limits.max_recovery_bp IS 'The recovery_bp of pure bins that each hold all that is assembled of a genome.';
COMMENT ON COLUMN assembly_limits.max_high_quality_genomes IS 'Genomes of which enough is assembled for a bin of high quality.';
COMMENT ON COLUMN assembly_limits.max_medium_quality_genomes IS 'The same for medium quality.';
