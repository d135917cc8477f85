CREATE OR REPLACE VIEW contig_values AS
SELECT dataset, sample, assembly, contig, variable, value
FROM _store.contig_value
JOIN _store.contig USING (contig_id)
JOIN _store.sample USING (sample_id);

COMMENT ON VIEW contig_values IS 'One row per contig and variable from `binstore refine` or `binstore clame`.';
