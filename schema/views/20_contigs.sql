CREATE OR REPLACE VIEW contigs AS
SELECT dataset, sample, assembly, contig, length, coverage, gc
FROM _store.contig
JOIN _store.sample USING (sample_id);

COMMENT ON VIEW contigs IS 'One row per contig that any file of a sample names.';
