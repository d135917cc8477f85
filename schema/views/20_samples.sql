CREATE OR REPLACE VIEW samples AS
WITH totals AS (
    SELECT sample_id, count(*) AS n_contigs, sum(length)::BIGINT AS total_bp
    FROM _store.contig
    GROUP BY sample_id
),

truth AS (
    SELECT
        sample_id, source_path, source_sha256, tool, version, parameters, count(bin_id) AS n_genomes,
        has_sizes IS NOT NULL AS has_positions,
        CASE WHEN has_sizes THEN 'genome' ELSE 'assembly' END AS completeness_of
    FROM _store.binning
    LEFT JOIN _store.bin USING (binning_id)
    LEFT JOIN (
        SELECT binning_id, count(length) > 0 AS has_sizes FROM _store.reference_sequence GROUP BY ALL
    ) USING (binning_id)
    WHERE role = 'truth'
    GROUP BY ALL
)

SELECT
    dataset, sample, assembly, kind, coalesce(n_contigs, 0) AS n_contigs, total_bp, n_genomes,
    has_positions, completeness_of, metadata, source_path AS truth_path, source_sha256 AS truth_sha256,
    tool AS truth_tool, version AS truth_version, parameters AS truth_parameters
FROM _store.sample
JOIN _store.dataset USING (dataset)
LEFT JOIN totals USING (sample_id)
LEFT JOIN truth USING (sample_id)
ORDER BY dataset, sample, assembly;

COMMENT ON VIEW samples IS 'One row per sample, or per assembly where a sample has several.';
COMMENT ON COLUMN samples.n_contigs IS 'Contigs that any file of the sample names.';
COMMENT ON COLUMN samples.total_bp IS 'Sum of their known lengths.';
COMMENT ON COLUMN samples.n_genomes IS 'Genomes, plasmids or taxonomic labels in the truth; NULL without a truth.';
COMMENT ON COLUMN samples.has_positions IS 'The truth says where the contigs lie on their genomes; NULL without a truth.';
COMMENT ON COLUMN samples.completeness_of IS 'What quality and recovery are measured against: genome if the truth has whole genomes, and assembly if only their assembled part.';
COMMENT ON COLUMN samples.truth_tool IS 'The aligner that binstore ran to make the truth.';
COMMENT ON COLUMN samples.truth_version IS 'Its version.';
COMMENT ON COLUMN samples.truth_parameters IS 'Its arguments, and the thresholds by which hits became a truth of genomes.';
COMMENT ON COLUMN samples.truth_path IS 'The file that the truth was read from.';
COMMENT ON COLUMN samples.truth_sha256 IS 'SHA-256 of that file.';
