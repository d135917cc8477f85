CREATE OR REPLACE VIEW contingency AS
SELECT dataset, sample, assembly, run, entry, scoring, bin, genome, overlap.shared_seq, overlap.shared_bp
FROM _store.overlap
JOIN _store.named_binning USING (binning_id)
JOIN _store.bin USING (binning_id, bin_id)
JOIN _store.genome_score USING (scoring, binning_id, genome_id);

COMMENT ON VIEW contingency IS 'One row per bin and genome that share a contig, by run and scoring.';
