CREATE OR REPLACE VIEW memberships AS
SELECT dataset, sample, assembly, run, entry, bin, contig, length, copies
FROM _store.named_binning
JOIN _store.membership USING (binning_id)
JOIN _store.bin USING (binning_id, bin_id)
JOIN _store.contig USING (contig_id)
WHERE role = 'run';

COMMENT ON VIEW memberships IS 'One row per contig in a run''s bin.';
