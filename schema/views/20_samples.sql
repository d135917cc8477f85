CREATE OR REPLACE VIEW samples AS
WITH totals AS (
    SELECT sample_id, count(*) AS n_contigs, sum(length)::BIGINT AS total_bp
    FROM _store.contig
    GROUP BY sample_id
),

truth AS (
    SELECT sample_id, source_path, source_sha256, count(bin_id) AS n_genomes
    FROM _store.binning
    LEFT JOIN _store.bin USING (binning_id)
    WHERE role = 'truth'
    GROUP BY ALL
)

SELECT
    dataset, sample, assembly, kind, coalesce(n_contigs, 0) AS n_contigs, total_bp, n_genomes,
    metadata, source_path AS truth_path, source_sha256 AS truth_sha256
FROM _store.sample
JOIN _store.dataset USING (dataset)
LEFT JOIN totals USING (sample_id)
LEFT JOIN truth USING (sample_id)
ORDER BY dataset, sample, assembly;

COMMENT ON VIEW samples IS 'One row per sample, or per assembly where a sample has several.';
COMMENT ON COLUMN samples.n_contigs IS 'Contigs that any file of the sample names.';
COMMENT ON COLUMN samples.total_bp IS 'Sum of their known lengths.';
COMMENT ON COLUMN samples.n_genomes IS 'Genomes, plasmids or taxonomic labels in the truth; NULL without a truth.';
COMMENT ON COLUMN samples.truth_path IS 'The file that the truth was read from.';
COMMENT ON COLUMN samples.truth_sha256 IS 'SHA-256 of that file.';
