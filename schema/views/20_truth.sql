CREATE OR REPLACE VIEW truth AS
SELECT dataset, sample, bin AS genome, contig, length, copies, taxon
FROM _store.named_binning
JOIN _store.membership USING (binning_id)
JOIN _store.bin USING (binning_id, bin_id)
JOIN _store.contig USING (contig_id)
WHERE role = 'truth';

COMMENT ON VIEW truth IS 'One row per contig in a true genome or plasmid.';
